// Lets an adult try a wake word before saving it. The other end is `relaycore/server/pages/wake_word.py`.
import { Microphone } from "../display/audio/microphone.js";
import { context } from "../display/audio/sound.js";
import { $, el, messageOf } from "../dom.js";
import { t } from "../translate.js";
import { hub, isReachable } from "./hub.js";

/**
 * @typedef {{ type: "ready", phrase: string, by_sound: boolean, demo: boolean }
 *   | { type: "heard", woke: boolean }
 *   | { type: "error", reason: string }} Message
 */

const UNREACHABLE = t("The hub cannot be reached.");
const TRIES = 5;
// Fewer wakes than this, and a family would have to repeat itself every day.
const GOOD = 4;

const dialog = $("trial", HTMLDialogElement);
/** @type {WebSocket | null} */
let socket = null;
let word = "";
let tries = 0;
let wakes = 0;

const microphone = new Microphone(
  (pcm) => socket?.readyState === WebSocket.OPEN && socket.send(pcm),
  () => fail(t("The microphone was taken away.")),
);

/**
 * @param {string} wanted
 * @param {() => void} save Called if the adult chooses to use it.
 */
export function tryWakeWord(wanted, save) {
  if (dialog.open) return;
  word = wanted;
  $("trial-title").textContent = t("Try “{word}”", { word });
  $("trial-save").onclick = () => {
    dialog.close();
    save();
  };
  dialog.showModal();
  begin();
}

function begin() {
  stop();
  [tries, wakes] = [0, 0];
  $("trial-tries").replaceChildren();
  $("trial-by-words").hidden = $("trial-again").hidden = $("trial-save").hidden = true;
  if (!isReachable) return fail(UNREACHABLE);
  say(t("Starting…"));
  const own = new WebSocket(`${location.origin.replace(/^http/, "ws")}/settings/wake-trial`);
  own.onopen = () => own.send(JSON.stringify({ word, rate: context.sampleRate }));
  own.onmessage = (event) => receive(JSON.parse(event.data));
  own.onclose = (event) => fail(event.wasClean ? t("It has stopped listening, since the time is up.") : UNREACHABLE);
  socket = own;
}

/** @param {Message} message */
async function receive(message) {
  if (message.type === "error") return fail(message.reason[0].toUpperCase() + message.reason.slice(1));
  if (message.type === "heard") return count(message.woke);
  if (message.demo) return fail(t("The demo has no speech models, so it cannot try a wake word."));
  const own = socket;
  const problem = await microphone.open().then(() => "", messageOf);
  // The browser may have waited a long time for permission, and the dialog may have been closed meanwhile.
  if (own !== socket) return;
  if (problem) return fail(problem);
  $("trial-by-words").hidden = message.by_sound;
  say(
    t("Stand where you usually would, and say “{wake_phrase}” {count} times, with a pause after each.", {
      wake_phrase: message.phrase,
      count: TRIES,
    }),
  );
}

/** @param {boolean} woke */
function count(woke) {
  [tries, wakes] = [tries + 1, wakes + Number(woke)];
  $("trial-tries").append(el("li", { class: woke ? "good" : "alert" }, woke ? t("Woke") : t("Did not wake")));
  $("trial-save").hidden = false;
  if (tries < TRIES) return;
  stop();
  const advice = wakes >= GOOD ? t("It should work well.") : t("A longer or less everyday word should do better.");
  say(`${t("It woke for {count} of {total}.", { count: wakes, total: TRIES })} ${advice}`);
  $("trial-again").hidden = false;
}

/** @param {string} reason */
function fail(reason) {
  stop();
  say(reason, true);
  $("trial-again").hidden = false;
}

/** @param {string} text */
function say(text, hasFailed = false) {
  $("trial-status").textContent = text;
  $("trial-status").classList.toggle("alert", hasFailed);
}

function stop() {
  microphone.close();
  if (!socket) return;
  socket.onopen = socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
}

$("trial-again").onclick = begin;
dialog.addEventListener("close", stop);
// This socket has no heartbeat, so the page's own connection tells of a silent cut.
hub.addEventListener("change", () => socket && !isReachable && fail(UNREACHABLE));
