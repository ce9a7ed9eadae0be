// The result of `get_speaker_status`. It mirrors the Python dataclass of the same name.
import type { Content, SpeakerState } from "../../../server/web/types.js";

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
