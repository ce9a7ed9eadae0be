// The result of `get_speaker_status`, and the board's voices panel. Each mirrors the Python dataclass of the same name.
import type { Content, SpeakerState, Timestamp } from "../../../server/web/types.js";

export interface VoiceStatus extends Content {
  state: SpeakerState;
  name: string | null;
  /** How many voiceprints are kept of each known person. */
  voiceprints: Record<string, number>;
  /** How often each voice that has no name yet has been heard. Null for an agent. */
  forming: number[] | null;
  /** How many of today's sounds were thrown away as noise. */
  discarded: number;
}

/** One answer to "Who was that?". */
export interface WhoChoice {
  /** Both are null for nobody from here. */
  member_id: string | null;
  name: string | null;
  /** The names of those whose voices this answer would erase. */
  relearns: string[];
}

export interface TurnView {
  sample_id: string;
  at: Timestamp;
  is_just_now: boolean;
  device: string;
  taken_for: string | null;
  resembles: string[];
  is_mixed: boolean;
  /** What an adult has said. */
  answer: WhoChoice | null;
  choices: WhoChoice[];
}

export interface RecentVoices {
  /** The latest first. */
  turns: TurnView[];
  is_agreed: boolean;
}
