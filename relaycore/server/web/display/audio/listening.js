// Decides when the microphone is open: hands-free unless it is muted, and while the talk button is held.
// Mute belongs to this page alone, so it needs no connection and waits for nothing.
import { messageOf } from "../../dom.js";
import { changed, state } from "../state.js";
import { recall, remember } from "../stored.js";
import { Microphone } from "./microphone.js";
import { context } from "./sound.js";
import * as unheard from "./unheard.js";

const microphone = new Microphone(hear, update);
// A browser that cannot remember may have been muted before it was reloaded.
let muted = !["false", null].includes(/** @type {string | null} */ (recall("muted")));
let isAllowed = false;
let streaming = false;
let latestUpdate = 0;
// Whether this connection's settings have come, and whether the hub has been told to expect a stream on it.
let isConnected = false;
let hubExpectsAudio = false;
/**
 * Set while the talk button has the microphone. Its audio is sent once it has `onSent`.
 * @type {{ onSent?: (pcm: ArrayBuffer) => void, onMute: () => void } | null}
 */
let loan = null;
let whyNot = "";

export const meter = microphone.meter;
export const isMuted = () => muted;
/** Whether the microphone is open hands-free. It stays so while the hub is cut off, to notice who goes unheard. */
export const isStreaming = () => streaming;
/** Why the microphone could not be opened. */
export const problem = () => whyNot;

/** @param {boolean} hasConsent Whether the household has agreed to hands-free listening, and this page is the display. */
export function allow(hasConsent) {
  if (hasConsent === isAllowed) return;
  isAllowed = hasConsent;
  update();
}

/** @param {boolean} isNow */
export function setConnected(isNow) {
  isConnected = isNow;
  if (isNow) tellHub();
  else hubExpectsAudio = false;
}

/** @param {boolean} isNow */
export function mute(isNow) {
  muted = isNow;
  if (muted) {
    loan?.onMute();
    loan = null;
  }
  update();
  remember("muted", String(muted));
}

/**
 * Opens the microphone for the talk button, even while it is muted. Pressing Mute takes it back.
 * @param {() => void} onMute
 */
export async function borrow(onMute) {
  /** @type {NonNullable<typeof loan>} */
  const own = { onMute };
  loan = own;
  await microphone.open();
  return { startSending: (/** @type {(pcm: ArrayBuffer) => void} */ onSent) => (own.onSent = onSent) };
}

export function giveBack() {
  loan = null;
  if (!streaming) update();
}

/** @param {ArrayBuffer} pcm */
function hear(pcm) {
  if (hubExpectsAudio || loan?.onSent) state.link.sendAudio(pcm);
  loan?.onSent?.(pcm);
  if (streaming) unheard.listenFor(pcm);
}

async function update() {
  const own = ++latestUpdate;
  whyNot = "";
  stream(false);
  if (!isAllowed || muted) return;
  const problem = await microphone.open().then(() => "", messageOf);
  // The browser may have waited a long time for permission, and a later update may have overtaken this one.
  if (own !== latestUpdate) return;
  whyNot = problem;
  stream(!problem);
}

/** @param {boolean} on */
function stream(on) {
  streaming = on;
  if (!on && !loan) microphone.close();
  tellHub();
  changed();
}

// A phone call or a locked screen suspends the audio, and leaves the microphone open.
function tellHub() {
  const on = isConnected && streaming && context.state === "running";
  if (on !== hubExpectsAudio) state.link.send("microphone", { on, rate: context.sampleRate });
  hubExpectsAudio = on;
}

context.addEventListener("statechange", tellHub);
// The display may be muted in another window, and then be taken back by this one.
const followOtherWindows = () => !muted && recall("muted") === "true" && mute(true);
addEventListener("storage", (event) => event.key === "muted" && followOtherWindows());
addEventListener("pageshow", followOtherWindows);
