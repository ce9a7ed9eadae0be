// Plays one thing at a time. `play` and `readAloud` resolve to true only if it ran to its end.
import { Meter, context } from "./sound.js";

// A context that a tap has just resumed takes a moment to run.
const RESUME_MS = 500;

export const meter = new Meter();
meter.input.connect(context.destination);

let current = null;

export function stop() {
  current?.end(false);
}

/** How much of it has been played, from 0 to 1. Null if nothing is playing, or that is not known. */
export const progress = () => current?.progress?.() ?? null;

function begin(start) {
  stop();
  return new Promise((resolve) => {
    const playing = (current = {
      end(played) {
        if (current !== playing) return;
        current = null;
        playing.silence?.();
        resolve(played);
      },
    });
    start(playing).catch(() => playing.end(false));
  });
}

export function play(base64) {
  return begin(async (playing) => {
    const buffer = await context.decodeAudioData(Uint8Array.from(atob(base64), (each) => each.charCodeAt(0)).buffer);
    await Promise.race([context.resume(), new Promise((resolve) => setTimeout(resolve, RESUME_MS))]);
    if (current !== playing || context.state !== "running") return playing.end(false);
    const source = new AudioBufferSourceNode(context, { buffer });
    const began = context.currentTime;
    // A phone call or a locked screen suspends the sound, and the listener may be gone when it comes back.
    const interrupted = () => playing.end(false);
    context.addEventListener("statechange", interrupted);
    playing.progress = () => (context.currentTime - began) / buffer.duration;
    playing.silence = () => {
      context.removeEventListener("statechange", interrupted);
      source.stop();
    };
    source.onended = () => playing.end(true);
    source.connect(meter.input);
    source.start();
  });
}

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
