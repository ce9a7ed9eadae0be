// Decodes a reply's pieces so that they join into one sound. A browser resamples each by itself, which blurs its two
// ends, and end to end they would click. With silence added around each, the blurs overlap and add up to the true wave.
import { context } from "./sound.js";

// The hub's WAVs are 16-bit and mono, with a plain header. These are offsets in it.
const [FILE_SIZE_AT, RATE_AT, DATA_SIZE_AT, DATA_AT] = [4, 24, 40, 44];
// How many samples a resampler may blur.
const BLUR = 64;

/** @type {(a: number, b: number) => number} */
const greatestDivisor = (a, b) => (b ? greatestDivisor(b, a % b) : a);

/** @param {string} base64 */
export const bytesOf = (base64) => Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));

/**
 * Gives the sound, when it starts, and when its speech ends, in seconds from the start of the first piece.
 * @param {Uint8Array} wav
 * @param {number} after The `end` of the piece before, or 0.
 */
export async function decodePiece(wav, after) {
  const rate = new DataView(wav.buffer).getUint32(RATE_AT, true);
  const position = Math.round(after * rate);
  // It must start where a sample of the piece's rate falls on one of the context's.
  const step = rate / greatestDivisor(rate, context.sampleRate);
  const start = Math.max(Math.floor((position - BLUR) / step) * step, 0);
  const padded = new Uint8Array(wav.length + 2 * (position - start + BLUR));
  padded.set(wav.subarray(0, DATA_AT));
  padded.set(wav.subarray(DATA_AT), DATA_AT + 2 * (position - start));
  const header = new DataView(padded.buffer);
  header.setUint32(FILE_SIZE_AT, padded.length - FILE_SIZE_AT - 4, true);
  header.setUint32(DATA_SIZE_AT, padded.length - DATA_AT, true);
  const buffer = await context.decodeAudioData(padded.buffer);
  return { buffer, start: start / rate, end: (position + (wav.length - DATA_AT) / 2) / rate };
}
