// The types that every page and card shares. Only the type checker reads a .d.ts file.

/** A date and time in ISO 8601, with its offset. */
export type Timestamp = string;
export type Role = "adult" | "guardian" | "child" | "helper";
export type WakeMode = "wake_word" | "follow_up" | "always";
/** How sure the hub is of who is speaking. */
export type SpeakerState = "confirmed" | "tentative" | "unknown";

// Building elements

/** A falsy child is left out, so that `condition && element` can be written in place. */
export type Child = Node | string | false | 0 | null | undefined;
/** `el` flattens one level of arrays, and no more. */
export type Children = Child | Child[];
/** An event, as it is seen by a listener on this kind of element. */
export type EventOn<Target, Kind = Event> = Kind & { currentTarget: Target };
/** A function listens for the event of that name, and a name such as `--share` sets a CSS variable. */
export type Attributes<Target = HTMLElement> = {
  [Name in keyof HTMLElementEventMap]?: (event: EventOn<Target, HTMLElementEventMap[Name]>) => unknown;
} & Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>;
/** One option of a menu. */
export type Choice = [value: string, label: string];

// MCP tools

export type Arguments = Record<string, unknown>;

export interface ToolCall {
  name: string;
  arguments: Arguments;
  /** These two are set when a call is repeated with the answer to its question. */
  inputResponses?: { confirm: { action: Action; content?: { confirm: true } } };
  requestState?: string;
}

/** The structured content of any tool's result. Each skill's own types extend it. */
export interface Content {
  /** What the hub says aloud. */
  text: string;
}

export interface ToolResult {
  content?: { type: string; text?: string }[];
  structuredContent?: Content;
  isError?: boolean;
  resultType?: "complete" | "input_required";
  /** These two are set when the tool asks a person to confirm before it acts. */
  inputRequests?: { confirm: { params: { message: string } } };
  requestState?: string;
}

/** What a tool asks a person to confirm. */
export interface Question {
  message: string;
  /** The time that is left to answer. */
  seconds?: number;
}

/** A person's answer to a question. */
export type Action = "accept" | "decline" | "cancel";

/** Settles the promise of a request whose answer has not come yet. */
export interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** The body of an HTTP error from the server. */
export interface Refusal {
  error?: string;
}

// The shared controls

export interface ReportOptions {
  hasFailed?: boolean;
  /** Offers an Undo button, where there is room for one. */
  undo?: () => unknown;
}

/** The phone app, or a card. */
export interface Surface {
  isApp: boolean;
  canCallTools(): boolean;
  /**
   * Gives the result once the page shows its effect, or reports why there is none and gives null. If the app had to ask
   * twice, the result has only `text`. A quiet call is one that nobody asked for, so its failure is not reported.
   */
  call(name: string, args: Arguments, options?: { isQuiet?: boolean }): Promise<Content | null>;
  /** A card is told of each change that one of its controls has made, since nothing else brings it up to date. */
  changed?(result: Content): unknown;
  /** Shows a line about what just happened. */
  report(text: string, options?: ReportOptions): void;
  redraw(): void;
  link(url: string): Child;
  /** How times are written. By default, as the house's language or the device writes them. */
  formats(): { locale?: string; timeZone?: string };
}
