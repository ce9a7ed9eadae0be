// The messages on the display's WebSocket. `relaycore/server/display/socket.py` and `page.py` are its other end.
import type { Reach } from "../connection.js";
import type { Action, Pending, Question, SpeakerState, Timestamp, ToolCall, ToolResult, WakeMode } from "../types.js";
import type { Link } from "./link.js";
import type { Scenario } from "./scenario.js";

/** "hearing" is talk in the room, and "listening" is talk that is meant for the hub. */
export type Activity = "resting" | "hearing" | "listening" | "thinking" | "speaking";
/** How this display shows cards. */
export type Mode = "inline" | "fullscreen" | "voice-only";
/** Why a request has no result: it was not done, it may have been, it was done long ago, or its audio never came. */
export type Miss = "too_late" | "unknown" | "faded" | "unheard";

export interface State {
  link: Link;
  /** "elsewhere" means that the same display was opened in another window. */
  reach: Reach | "elsewhere";
  setup: Setup | null;
  activity: Activity;
  scenario: Scenario | null;
  step: Step | null;
  notice: string;
}

/** The hub's own word for the present, by which it knows how old a request is. */
export interface Stamp {
  ledger: string;
  at: number;
}

/** A request that has had no answer. It is stamped when it is first sent. */
export interface Outgoing extends Pending {
  message: { type: keyof Requests; id: number };
  madeAt: number;
  stamp?: Stamp;
}

export interface OpenQuestion extends Question {
  id: string;
}

/** What the hub made of a request, less any messages that it would have passed on. */
export interface MissedTurn {
  transcript: string;
  name: string | null;
  answer: string;
}

export interface Setup {
  /** Changes when the server is upgraded. */
  build: string;
  demo: boolean;
  /** Whether the hub may listen and learn voices. Null until somebody has answered. */
  consent: boolean | null;
  /** The wake word as it is taught: "Hey Relay". */
  wake_phrase: string;
  wake_mode: WakeMode;
  /** The providers that are outside the house. */
  cloud: string[];
  cloud_overhearing: boolean;
  /** The adult who is signed in on this browser. */
  viewer: string | null;
  /** Empty except in the demo. */
  names: string[];
  /** Says which provider is missing, if one is. */
  lack: string | null;
  may_inspect: boolean;
  zone: string;
  fades_after_hours: number;
}

export interface FinishedCall {
  method: string;
  params: ToolCall;
  result: ToolResult;
}

/** A finished call, with the address of the card that shows its result. */
export interface CardCall extends FinishedCall {
  uri: string;
}

/** What the inspector shows of any speech. */
export interface Trace {
  timings_ms: Record<string, number>;
  speaker: { state: SpeakerState; name: string | null; reason: string | null };
  error: string | null;
}

/** What the inspector shows of a request. */
export interface TurnTrace extends Trace {
  answer: string | null;
  calls: string[];
  traffic: FinishedCall[];
}

/** One step of the scripted family scenario. */
export interface Step {
  number: number;
  now: Timestamp;
  who: string;
  says: string;
  note: string;
  overheard: boolean;
  /** Of the browser's voice, where there is no recording. */
  pitch: number;
}

/** What a skill keeps on the screen. */
export interface Tile {
  id: string;
  title: string;
  /** Words, or the seconds that were left when it was sent. */
  value: string | { seconds: number; is_running: boolean };
  tone: "quiet" | "plain" | "urgent";
  note: string;
  /** Their labels. */
  buttons: string[];
}

/** What the server sends unasked, by type. */
export interface ServerMessages {
  setup: Setup;
  /** The heartbeat. `thought_at` is when the hub last began on a request. */
  alive: { stamp: Stamp; thought_at: number };
  activity: { activity: Activity };
  turn: {
    turn_id: string;
    transcript: string;
    name: string | null;
    reply: string;
    error: string | null;
    /** Whether the reply delivers somebody's message. */
    passes_on: boolean;
    card: CardCall | null;
    question: OpenQuestion | null;
    trace: TurnTrace | null;
  };
  tiles: { tiles: Tile[] };
  overheard: { error: string | null; trace: Trace | null };
  /** With no audio, the browser's own voice says `spoken`. */
  play: { id: number; text: string } & ({ has_audio: true; spoken: null } | { has_audio: false; spoken: string });
  /** A WAV in base64, or null after the last. A long one comes in fragments, and all but the last go on. */
  piece: { audio: string | null; goes_on?: boolean };
  stop: object;
  /** The wake word has been heard. The sound is a WAV in base64. */
  chime: { audio: string };
  /** The words so far of a request that is being spoken. "" takes them back. */
  caption: { words: string };
  error: { reason: string };
  /** Counts the voice clips that have been `made` and, after that, the steps that are `done`. */
  scenario: { total: number; made?: number; done?: number };
  step: Step;
}

export type ServerMessage =
  | { [Type in keyof ServerMessages]: { type: Type } & ServerMessages[Type] }[keyof ServerMessages]
  | { type: "answer"; id: number; is_repeat: boolean; result?: unknown; error?: string; miss?: Miss };

export type MessageHandlers = { [Type in keyof ServerMessages]?: (message: ServerMessages[Type]) => unknown };

export interface Handlers extends MessageHandlers {
  reach?(reach: State["reach"]): void;
  beat?(beat: ServerMessages["alive"], isFirstOfConnection: boolean): void;
}

/** What the page sends without awaiting an answer: the fields of each type, if it has any. */
export interface Commands {
  microphone: [fields: { on: boolean; rate: number }];
  hold: [fields: { rate: number }];
  release: [fields: { on: false }];
  played: [fields: { id: number; on: boolean }];
  hush: [];
  consent: [];
  step: [];
  end: [];
  alive: [];
}

/** What the page sends and the server answers, by type. */
export interface Requests {
  read: { fields: { name: string }; result: { contents: { text: string }[] } };
  text: { fields: { text: string; speaker: string | null }; result: MissedTurn };
  /** Null if no audio had come. */
  release: { fields: { on: true }; result: MissedTurn | null };
  call: {
    fields: ToolCall & { turn_id: string };
    result: { result: ToolResult; question: OpenQuestion | null; caption: string | null };
  };
  /** The id of a tile, and the label of its button. */
  press: { fields: { name: string; text: string }; result: null };
  /** The id of a question. */
  verdict: { fields: { name: string; action: Action }; result: CardCall };
}

export type Direction = "host → card" | "card → host" | "host → server" | "server → host";

/** Any JSON-RPC message, as the inspector reads it. */
export interface Logged {
  jsonrpc?: string;
  method?: string;
  params?: object;
  result?: unknown;
  error?: unknown;
}
