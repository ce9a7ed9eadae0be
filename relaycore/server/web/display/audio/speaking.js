// Plays the hub's speech, one reply at a time. `play` and `readAloud` resolve to true only if it ran to its end.
import { bytesOf, decodePiece } from "./pieces.js";
import { context, Meter } from "./sound.js";

/**
 * The reply that is being played.
 * @typedef {object} Playing
 * @property {(played: boolean) => void} end
 * @property {() => void} [silence]
 * @property {() => number} [progress]
 * @property {(base64: string | null) => void} [add]
 * @property {string} [fragments] What has come so far of its next piece.
 */

// A context that a tap has just resumed takes a moment to run.
const RESUME_MS = 500;
// Seconds. A sound that is due at once may start a little late, and would then run into the next piece.
const LEAD = 0.01;
// For a guess at a reply's length, until all of it has come.
const CHARACTERS_A_SECOND = 15;

export const meter = new Meter();
meter.input.connect(context.destination);

/** @type {Playing | null} */
let current = null;

/**
 * Plays a short sound beside any reply. With the sound turned off it is dropped, since later it would mislead.
 * @param {string} base64
 */
export async function chime(base64) {
  const source = new AudioBufferSourceNode(context, { buffer: await context.decodeAudioData(bytesOf(base64).buffer) });
  if (context.state !== "running") return;
  source.connect(context.destination);
  source.start();
}

export function stop() {
  current?.end(false);
}

/** How much of it has been played, from 0 to 1. Null if nothing is playing, or that is not known. */
export const progress = () => current?.progress?.() ?? null;

/**
 * @param {(playing: Playing) => Promise<void>} start
 * @returns {Promise<boolean>}
 */
function begin(start) {
  stop();
  return new Promise((resolve) => {
    /** @type {Playing} */
    const playing = {
      end(played) {
        if (current !== playing) return;
        current = null;
        playing.silence?.();
        resolve(played);
      },
    };
    current = playing;
    start(playing).catch(() => playing.end(false));
  });
}

/**
 * Plays the pieces that `add` is given, one after another.
 * @param {string} text
 */
export function play(text) {
  return begin(async (playing) => {
    /** @type {AudioBufferSourceNode[]} */
    const sources = [];
    /** @type {number | null} */
    let began = null;
    // The seconds of speech that have been scheduled.
    let length = 0;
    let isWhole = false;
    // A phone call or a locked screen suspends the sound, and the listener may be gone when it comes back.
    const interrupted = () => playing.end(false);
    const endIfOver = () => isWhole && sources.length === 0 && playing.end(began !== null);

    /** @param {string | null} base64 */
    async function schedule(base64) {
      if (base64 === null) {
        isWhole = true;
        return endIfOver();
      }
      const { buffer, start, end } = await decodePiece(bytesOf(base64), length);
      if (current !== playing || context.state !== "running") return playing.end(false);
      const source = new AudioBufferSourceNode(context, { buffer });
      // A piece that comes late puts back all that follows.
      if (began === null || began + start < context.currentTime) began = context.currentTime + LEAD - start;
      length = end;
      sources.push(source);
      source.onended = () => {
        sources.shift();
        endIfOver();
      };
      source.connect(meter.input);
      source.start(began + start);
      context.addEventListener("statechange", interrupted);
    }

    // Decoding takes time, and the pieces must keep their order.
    /** @type {Promise<unknown>} */
    let queue = Promise.race([context.resume(), new Promise((resolve) => setTimeout(resolve, RESUME_MS))]);
    playing.add = (base64) => (queue = queue.then(() => schedule(base64)).catch(interrupted));
    playing.progress = () => {
      if (began === null) return 0;
      return (context.currentTime - began) / Math.max(length, isWhole ? 0 : text.length / CHARACTERS_A_SECOND);
    };
    playing.silence = () => {
      context.removeEventListener("statechange", interrupted);
      for (const source of sources) source.stop();
    };
  });
}

/**
 * The next piece, as a WAV in base64. Null says that there are no more.
 * @param {string | null} base64
 * @param {boolean} goesOn Whether this is only a fragment of the piece, and more of it follows.
 */
export function add(base64, goesOn = false) {
  if (!current) return;
  const piece = base64 === null ? null : (current.fragments ?? "") + base64;
  current.fragments = (goesOn && piece) || "";
  if (!goesOn) current.add?.(piece);
}

/**
 * Says it in the browser's own voice.
 * @param {string} text
 */
export function readAloud(text, pitch = 1) {
  return begin(async (playing) => {
    const utterance = Object.assign(new SpeechSynthesisUtterance(text), { pitch });
    utterance.onboundary = ({ charIndex }) => (playing.progress = () => charIndex / text.length);
    utterance.onend = () => playing.end(true);
    utterance.onerror = () => playing.end(false);
    playing.silence = () => speechSynthesis.cancel();
    speechSynthesis.speak(utterance);
  });
}
