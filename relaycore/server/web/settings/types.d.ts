// What `relaycore/server/pages/settings.py` sends to the settings page.
import type { DevicesState } from "../devices/types.js";
import type { Role, WakeMode } from "../types.js";

export type Controller = Role | "unknown";

export interface Person {
  id: string;
  /** Their name, then any others that they are called. */
  names: string[];
  /** The names that they had before, and that still mean them. */
  still_called: string[];
  /** How their name sounds, if an adult has respelt it. */
  said_as: string | null;
  /** The mishearings that are taken for their name. */
  heard_as: string[];
  role: Role | null;
  /** Null for the household's. */
  wake_mode: WakeMode | null;
  voiceprints: number;
  opted_out: boolean;
  contacts: { channel: string; address: string; is_chosen: boolean; fault: string | null }[];
  /** False for a name that has only been mentioned. */
  has_pin: boolean;
  is_claimed: boolean;
}

export interface Provider {
  kind: "vad" | "stt" | "wake" | "end_of_turn" | "speaker" | "overlap" | "llm" | "tts" | "channel" | "telephone";
  name: string;
  cloud: boolean;
  /** Why it is unavailable, if it is. */
  reason: string | null;
}

export interface State extends DevicesState {
  /** Both are null for the installer. */
  viewer: string | null;
  viewer_id: string | null;
  /** The id of this browser's sign-in. */
  sign_in: string;
  /** Whether this browser is also a paired display. */
  is_display: boolean;
  has_app: boolean;
  profile: string;
  consent: boolean | null;
  wake_word: string;
  wake_mode: WakeMode;
  cloud_overhearing: boolean;
  /** Whether the hub can work this household's lights and the like. */
  controls_home: boolean;
  home_controllers: Controller[];
  people: Person[];
  providers: Provider[];
}

/** A name as the house says it. */
export interface Sample {
  text: string;
  /** A WAV file in base 64. Null if the house has no voice of its own. */
  audio: string | null;
}

/** What a change sends. Each uses a few of the fields. */
export interface Fields {
  id?: string;
  name?: string;
  other?: string;
  role?: string;
  controller?: Controller;
  wake_mode?: string | null;
  on?: boolean | null;
  channel?: string;
  address?: string;
  is_new?: boolean;
}

/** A change that is on its way to the hub. */
export interface Change {
  /** The id of the control that asked for it. */
  control: string;
  name: string;
  fields: Fields;
  /** The same for each try, so that the hub makes it once. */
  key: string;
  /** Whether it was accepted. */
  outcome: Promise<boolean>;
}
