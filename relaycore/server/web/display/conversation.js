// What is on the screen of a conversation: its captions, its card and its question, and when they leave.
import { $, withoutCode } from "../dom.js";
import { endReview, putToPerson } from "../review.js";
import { t } from "../translate.js";
import * as speaking from "./audio/speaking.js";
import * as captions from "./captions.js";
import { CardHost } from "./card-host.js";
import { whyTapFailed } from "./guidance.js";
import * as inspector from "./inspector.js";
import { changed, notify, state } from "./state.js";
import { recall, remember } from "./stored.js";

/** @import { Activity, MissedTurn, Mode, OpenQuestion, ServerMessages } from "./types.js" */

// How long the last words stay once the device has gone quiet. Words that were not spoken need time to be read.
const LINGER_MS = 8000;
const READING_MS_A_CHARACTER = 50;
/** @type {Activity[]} */
const BUSY = ["listening", "thinking", "speaking"];

/** The mode from the menu. A card may ask for another, which lasts until the conversation ends. */
export let chosenMode = /** @type {Mode} */ (recall("mode") ?? "inline");
export let mode = chosenMode;
// The reply that is about to be played, and whether it delivers somebody's message.
let coming = { reply: "", passesOn: false };
// Whether the caption is something that the house has said unasked.
let isUnprompted = false;
// How many characters of the caption were not said aloud, and so need time to be read.
let unspoken = 0;
// The turn for whose speaker the card acts, and how many there have been.
let turnId = "";
let turns = 0;
/** @type {number | undefined} */
let lingering;

const cards = new CardHost($("card"), {
  mode: () => mode,
  setMode,
  turnId: () => turnId,
  log: inspector.log,
  ask: review,
  tell: replaceCaption,
  onUse: linger,
});

export const scene = () => (cards.isShowing ? "card" : captions.isEmpty() ? "rest" : "talk");

/** @param {Activity} activity */
export function setActivity(activity) {
  const wasBusy = BUSY.includes(state.activity);
  state.activity = activity;
  const isNewTurn = activity === "thinking" || (activity === "listening" && !wasBusy);
  if (isNewTurn && !state.scenario) clear();
  if (activity !== "listening" && activity !== "thinking") captions.showPartial("");
  // Talk in the room comes and goes, and must not keep private words on the screen.
  if (wasBusy || BUSY.includes(activity)) linger();
  changed();
}

/** @param {ServerMessages["caption"]} message */
export function showPartial({ words }) {
  // At rest, no change of activity would come to take them away.
  captions.showPartial(state.activity === "resting" ? "" : words);
  changed();
}

/**
 * @param {ServerMessages["turn"]} turn
 * @param {string | null | undefined} viewer Who may see their own words in the inspector.
 */
export function showTurn({ turn_id, transcript, name, reply, error, passes_on, card, question, trace }, viewer) {
  clear();
  captions.showPartial("");
  [turnId, turns, unspoken, coming] = [turn_id, turns + 1, reply.length, { reply, passesOn: passes_on }];
  if (question) review(question);
  else endReview(null);
  captions.showHeard(name ?? (state.step && t("{name}, not recognised", { name: state.step.who })), transcript);
  captions.showReply(reply);
  if (error || !(transcript || reply)) notify(withoutCode(error ?? t("I didn’t hear anything.")));
  if (trace) inspector.addTurn(trace, viewer);
  if (card && mode !== "voice-only") cards.show(card);
  linger();
  changed();
}

/**
 * Shows what the hub made of a request, if the turn itself was lost with a connection.
 * @param {{ result: MissedTurn | null, isRepeat: boolean }} answer
 */
export function catchUp({ result, isRepeat }) {
  if (!result || !isRepeat) return;
  clear();
  captions.showHeard(result.name, result.transcript);
  if (result.answer) captions.showReply(result.answer);
  else notify(t("The answer was lost on its way. Ask again."));
  unspoken = result.answer.length;
  linger();
  changed();
}

/** @param {ServerMessages["play"]} message */
export async function play({ id, text, spoken, has_audio: hasAudio }) {
  const { link, scenario, step } = state;
  // In the scenario, what is played while the hub is not speaking is a family member's line.
  const isPart = scenario && state.activity !== "speaking";
  const isReply = text === coming.reply;
  const passesOn = isReply && coming.passesOn;
  if (!isPart && !isReply) {
    // An announcement is no answer to the words that are still on the screen.
    clear();
    captions.showPartial("");
    captions.showReply(text);
    [isUnprompted, unspoken] = [true, text.length];
  }
  document.body.classList.toggle("is-browser-voice", !hasAudio);
  changed();
  const pitch = isPart && step ? step.pitch : 1;
  const played = await (hasAudio ? speaking.play(text) : state.setup?.demo && speaking.readAloud(spoken, pitch));
  if (played) unspoken = 0;
  // The scenario counts every reply as heard, even in a browser with no voice.
  else if (scenario) await new Promise((resolve) => setTimeout(resolve, text.length * READING_MS_A_CHARACTER));
  else if (passesOn) notify(t("That was not played to its end, so it will be said again."));
  link.send("played", { id, on: played || Boolean(scenario) });
}

/**
 * Puts a tool's question on the screen, and shows what comes of the answer.
 * @param {OpenQuestion} question
 */
async function review(question) {
  const asked = putToPerson(question);
  changed();
  const action = await asked;
  changed();
  if (!action) return;
  const turn = turns;
  hush();
  clear();
  if (action !== "cancel") replaceCaption(t("Sending your answer…"));
  try {
    const { result: call } = await state.link.request("verdict", { name: question.id, action });
    // Somebody has spoken since, and the screen is theirs.
    if (turn !== turns) return;
    replaceCaption(withoutCode(call.result.content?.[0].text ?? ""));
    if (!call.result.isError && mode !== "voice-only") cards.show(call);
    linger();
  } catch (error) {
    if (turn === turns) clear();
    if (action !== "cancel") notify(whyTapFailed(error));
  }
}

/**
 * A tap has changed something, so what was said before may no longer be true.
 * @param {string} text
 */
function replaceCaption(text) {
  if (state.activity === "speaking" && !state.scenario) hush();
  captions.clear();
  captions.showReply(text);
  [unspoken, isUnprompted] = [text.length, false];
  linger();
  changed();
}

/** The sound stops at once, and not when the hub says so. */
function hush() {
  state.link.send("hush");
  speaking.stop();
}

/** Starts, or starts again, the wait after which the conversation leaves the screen. */
function linger() {
  clearTimeout(lingering);
  if (BUSY.includes(state.activity) || state.scenario) return;
  lingering = setTimeout(end, LINGER_MS * (cards.isShowing ? 2 : 1) + unspoken * READING_MS_A_CHARACTER);
}

/** Takes the words and the card off the screen. A notice has a time of its own. */
function fade() {
  clearTimeout(lingering);
  [unspoken, isUnprompted, mode, coming] = [0, false, chosenMode, { reply: "", passesOn: false }];
  captions.clear();
  cards.clear();
  inspector.hideWords();
}

/** Makes way for something new. */
export function clear() {
  fade();
  notify("");
}

export function end() {
  state.link.send("end");
  fade();
}

/** For Done and Escape. */
export function stop() {
  hush();
  endReview("cancel");
  captions.showPartial("");
  end();
  notify("");
}

/** The ringing has been stopped, here or anywhere else, so its words go too. */
export function endRinging() {
  if (isUnprompted) end();
}

/** @param {Mode} wanted */
export function chooseMode(wanted) {
  chosenMode = wanted;
  remember("mode", wanted);
  setMode(wanted);
}

/** @param {Mode} wanted */
function setMode(wanted) {
  mode = wanted;
  if (mode === "voice-only") cards.clear();
  changed();
  cards.updateContext();
}
