// "Hold to talk": what is said while it is held is a request, with no wake word.
import { $, messageOf } from "../../dom.js";
import { t } from "../../translate.js";
import * as conversation from "../conversation.js";
import { whyUnanswered } from "../guidance.js";
import { Missed } from "../link.js";
import { isCutOff, notify, state } from "../state.js";
import * as typing from "../typing.js";
import * as listening from "./listening.js";
import { dictate } from "./microphone.js";
import { context } from "./sound.js";
import { Tail } from "./tail.js";
import * as unheard from "./unheard.js";

const SHORTEST_HOLD_MS = 300;

const button = $("talk");
/**
 * Set while the button is held. It is given whether to send what was said.
 * @type {((isMeant: boolean) => void) | null}
 */
let letGo = null;

/** Ends a hold, and sends nothing. Returns whether there was one. */
export function abandon() {
  letGo?.(false);
  return Boolean(letGo);
}

async function press() {
  if (letGo) return;
  if (isCutOff()) {
    unheard.soundFallingTone();
    return notify(t("It cannot listen just now."));
  }
  /** @type {Promise<boolean>} */
  const released = new Promise((resolve) => (letGo = resolve));
  conversation.clear();
  try {
    await (state.setup?.demo ? takeDictation(released) : record(released));
  } catch (error) {
    notify(`${messageOf(error)} ${t("You can still type.")}`);
    $("text").focus();
  }
  letGo = null;
  listening.giveBack();
}

/** @param {Promise<boolean>} released */
async function record(released) {
  let wasMuted = false;
  const microphone = await listening.borrow(() => {
    wasMuted = true;
    abandon();
  });
  if (wasMuted) return;
  if (!state.link.send("hold", { rate: context.sampleRate })) return notify(t("It cannot listen just now."));
  const tail = new Tail();
  microphone.startSending((pcm) => tail.hear(pcm));
  const wasHeld = await whileHeld(released);
  if (wasHeld) await tail.over();
  if (!wasHeld || wasMuted) return void state.link.send("release", { on: false });
  unheard.noteSpeech();
  state.link.request("release", { on: true }).then(conversation.catchUp, (error) => {
    // unheard.js has told the speaker already, if they are still there.
    if (!(error instanceof Missed)) notify(whyUnanswered(error));
  });
}

/** @param {Promise<boolean>} released */
async function takeDictation(released) {
  const finish = dictate();
  state.link.send("hush");
  await whileHeld(released);
  const text = await finish();
  if (text) typing.send(text);
}

/**
 * Gives whether what was said is to be sent.
 * @param {Promise<boolean>} released
 */
async function whileHeld(released) {
  const began = performance.now();
  button.classList.add("held");
  button.textContent = t("Let go to send");
  const isMeant = await released;
  button.classList.remove("held");
  button.textContent = t("Hold to talk");
  const wasLongEnough = performance.now() - began >= SHORTEST_HOLD_MS;
  if (isMeant && !wasLongEnough) notify(t("Hold the button for as long as you speak."));
  return isMeant && wasLongEnough;
}

button.addEventListener("pointerdown", press);
button.addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && !event.repeat && press());
button.addEventListener("contextmenu", (event) => event.preventDefault());
for (const release of ["pointerup", "pointercancel", "keyup", "blur"]) addEventListener(release, () => letGo?.(true));
