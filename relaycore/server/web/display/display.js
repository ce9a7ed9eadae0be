// The kitchen display: joins the server's messages to the screen, the microphone and the loudspeaker.
import { $, followSystemTheme, messageOf, withoutCode } from "../dom.js";
import { endReview, putToPerson } from "../review.js";
import * as captions from "./captions.js";
import { CardHost } from "./card-host.js";
import * as clock from "./clock.js";
import * as guidance from "./guidance.js";
import * as inspector from "./inspector.js";
import { Link } from "./link.js";
import { Listening } from "./listening.js";
import { Scenario } from "./scenario.js";
import { context } from "./sound.js";
import * as speaking from "./speaking.js";
import * as tiles from "./tiles.js";

/** @import { Question } from "../types.js" */
/** @import { Activity, Handlers, Loss, Mode, Setup, Step, Tile } from "./types.js" */

// How long the last words stay once the device has gone quiet. Words that were not spoken need time to be read.
const LINGER_MS = 8000;
const READING_MS_A_CHARACTER = 50;
const NOTICE_MS = 10_000;
/** @type {Activity[]} */
const BUSY = ["listening", "thinking", "speaking"];
/**
 * The pitch of the browser's voice for each person in the scenario.
 * @type {Record<string, number | undefined>}
 */
const PITCHES = { Dad: 0.6, Mom: 1.2, Hannah: 1.6, Leo: 0.9 };

const body = document.body;
const textBox = $("text", HTMLInputElement);
const speakerBox = $("speaker", HTMLInputElement);
const menu = $("menu", HTMLDialogElement);

/**
 * Set by `connect`, as the page loads.
 * @type {Link}
 */
let link;
/** @type {Setup | null} */
let setup = null;
/** @type {Scenario | null} */
let scenario = null;
/** @type {Step | null} */
let step = null;
/** @type {Activity} */
let activity = "resting";
/** @type {Loss | null} */
let lost = null;
let notice = "";
// How many characters of the reply were not said aloud, and so need time to be read.
let unspoken = 0;
// Whether the reply delivers somebody's message.
let passesOn = false;
let typed = "";
// The mode from the menu. A card may ask for another, which lasts until the conversation ends.
let chosenMode = /** @type {Mode} */ (localStorage.getItem("mode") ?? "inline");
let mode = chosenMode;
/** @type {number | undefined} */
let lingering;
/** @type {number | undefined} */
let noticeTimer;
/** @type {number | null} */
let animation = null;

const listening = new Listening({
  link: () => link,
  isDemo: () => Boolean(setup?.demo),
  ask,
  notify,
  onHold: clearConversation,
  onChange: draw,
});

const cards = new CardHost($("card"), {
  link: () => link,
  zone: () => setup?.zone,
  mode: () => mode,
  setMode,
  log: inspector.log,
  ask: review,
  onUse: linger,
  onChange: draw,
});

/** @type {Handlers} */
const handlers = {
  setup(message) {
    if (setup && setup.build !== message.build) return location.reload();
    if (!setup && !message.demo && message.consent === null) guidance.askConsent(message);
    if (message.consent !== null) $("consent", HTMLDialogElement).close();
    setup = message;
    lost = null;
    clock.setZone(setup.zone);
    inspector.allow(setup.may_inspect);
    listening.allow(setup.consent === true && !setup.demo && !scenario);
    $("names").replaceChildren(...setup.names.map((name) => new Option(name)));
    draw();
  },

  activity(message) {
    const wasBusy = BUSY.includes(activity);
    activity = message.activity;
    const isNewTurn = activity === "thinking" || (activity === "listening" && !wasBusy);
    if (isNewTurn && !scenario) clearConversation();
    // Talk in the room comes and goes, and must not keep private words on the screen.
    if (wasBusy || BUSY.includes(activity)) linger();
    draw();
  },

  turn({ transcript, name, reply, error, passes_on, card, question, trace }) {
    clearConversation();
    if (question) review(question);
    else endReview(null);
    captions.showHeard(name ?? (step && `${step.who}, not recognised`), transcript);
    captions.showReply(reply);
    [unspoken, passesOn, typed] = [reply.length, passes_on, ""];
    if (error || !(transcript || reply)) notify(error ?? "I didn’t hear anything.");
    if (trace) inspector.addTurn(trace, setup?.demo ? speakerBox.value.trim() : setup?.viewer);
    if (card && mode !== "voice-only") cards.show(card);
    draw();
  },

  overheard({ error, trace }) {
    if (error) notify(error);
    if (trace) inspector.addOverheard(trace);
  },

  async play({ id, text, spoken, has_audio: hasAudio }) {
    const asked = link;
    // In the scenario, what is played while the hub is not speaking is a family member's line.
    const isPart = scenario && activity !== "speaking";
    if (!isPart) captions.showReply(text);
    body.classList.toggle("is-browser-voice", !hasAudio);
    draw();
    const pitch = isPart && step ? PITCHES[step.who] : 1;
    const played = await (hasAudio ? speaking.play(text) : setup?.demo && speaking.readAloud(spoken, pitch));
    if (played) unspoken = 0;
    // The scenario counts every reply as heard, even in a browser with no voice.
    else if (scenario) await new Promise((resolve) => setTimeout(resolve, text.length * READING_MS_A_CHARACTER));
    else if (passesOn) notify("That was not played to its end, so it will be said again.");
    asked.send("played", { id, on: played || Boolean(scenario) });
  },

  tiles: (message) => tiles.show(message.tiles, press),
  piece: ({ audio }) => speaking.add(audio),
  stop: speaking.stop,
  chime: ({ audio }) => speaking.chime(audio),
  error: ({ reason }) => fail(`${reason[0].toUpperCase()}${reason.slice(1)}`),
  scenario: (message) => scenario?.progressed(message),

  step(message) {
    step = message;
    clearConversation();
    clock.pretend(step.now);
    scenario?.began(step);
    captions.showHeard(step.overheard ? `${step.who}, overheard` : step.who, step.says);
    draw();
  },

  lost(why) {
    if (scenario) {
      connect(false);
      return false;
    }
    lost = why;
    rest();
    fail("");
    return lost === "unreachable";
  },
};

/** @param {boolean} toScenario */
function connect(toScenario) {
  rest();
  link?.close();
  scenario?.close();
  scenario = toScenario
    ? new Scenario(
        () => link.send("step"),
        () => connect(true),
        () => connect(false),
      )
    : null;
  [step, lost] = [null, null];
  clock.pretend(null);
  tiles.show([], press);
  link = new Link(toScenario ? "/display/scenario" : "/display", handlers);
  draw();
}

function rest() {
  activity = "resting";
  listening.allow(false);
  speaking.stop();
  endReview(null);
  clearConversation();
}

/** @param {string} text */
function ask(text) {
  typed = text;
  if (!link.send("text", { text, speaker: (setup?.demo && speakerBox.value.trim()) || null })) fail("");
}

/**
 * Puts a tool's question on the screen, and shows what comes of the answer.
 * @param {Question} question
 */
async function review(question) {
  const action = await putToPerson(question);
  if (!action) return;
  link.send("hush");
  try {
    const call = await link.request("verdict", { action });
    clearConversation();
    captions.showReply(withoutCode(call.result.content?.[0].text ?? ""));
    if (!call.result.isError && mode !== "voice-only") cards.show(call);
    linger();
    draw();
  } catch (error) {
    notify(messageOf(error));
  }
}

/**
 * @param {Tile} tile
 * @param {string} button
 */
async function press(tile, button) {
  const isLastAlert = tile.tone === "urgent" && tiles.urgent().length === 1;
  try {
    await link.request("press", { name: tile.id, text: button });
    if (isLastAlert) stopAndClear();
  } catch (error) {
    notify(messageOf(error));
  }
}

/** @param {string} reason */
function fail(reason) {
  // What was typed is not lost.
  textBox.value ||= typed;
  typed = "";
  scenario?.finish();
  notify(reason);
}

/** @param {string} text */
function notify(text) {
  notice = text;
  clearTimeout(noticeTimer);
  if (text && !scenario) noticeTimer = setTimeout(() => notify(""), NOTICE_MS);
  draw();
}

/** Starts, or starts again, the wait after which the conversation leaves the screen. */
function linger() {
  clearTimeout(lingering);
  if (BUSY.includes(activity) || scenario) return;
  lingering = setTimeout(endConversation, LINGER_MS * (cards.isShowing ? 2 : 1) + unspoken * READING_MS_A_CHARACTER);
}

function clearConversation() {
  clearTimeout(lingering);
  [unspoken, passesOn, mode] = [0, false, chosenMode];
  captions.clear();
  cards.clear();
  inspector.hideWords();
  notify("");
}

function endConversation() {
  link.send("end");
  clearConversation();
}

/** @param {Mode} wanted */
function setMode(wanted) {
  mode = wanted;
  if (mode === "voice-only") cards.clear();
  draw();
  cards.updateContext();
}

function standingNotice() {
  if (lost) return guidance.LOST[lost];
  if (setup?.lack) return setup.lack;
  if (listening.problem) return `${listening.problem} You can still type.`;
  return listening.isStreaming && context.state !== "running" ? "Tap anywhere to turn the sound on." : "";
}

function draw() {
  const hasMicrophone = setup && !setup.demo && !scenario;
  const scene = cards.isShowing ? "card" : captions.isEmpty() ? "rest" : "talk";
  const microphone = !hasMicrophone ? "none" : listening.isStreaming ? "on" : "off";
  Object.assign(body.dataset, { activity, scene, mode, microphone });
  body.classList.toggle("is-offline", Boolean(lost));
  $("mute").hidden = !hasMicrophone;
  $("switch").hidden = !setup?.demo || Boolean(scenario);
  $("controls").hidden = Boolean(scenario);
  $("scenario").hidden = !scenario;
  write("mute-label", listening.isStreaming ? "Mute" : listening.isMuted ? "Muted" : "Not listening");
  write("state", guidance.activityLabel(activity));
  write("hint", setup && !lost && !scenario ? guidance.hint(setup, listening.isStreaming) : "");
  write("notice", notice || standingNotice());
  if (animation === null) animation = requestAnimationFrame(animate);
}

/**
 * Sets an element's text only if it differs, since a screen reader would repeat the same words.
 * @param {string} id
 * @param {string} text
 */
function write(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function animate() {
  const meter = activity === "speaking" || scenario ? speaking.meter : listening.meter;
  const progress = activity === "speaking" ? speaking.progress() : null;
  $("face", SVGElement).style.setProperty("--level", activity === "resting" ? "0" : meter.level().toFixed(2));
  if (progress !== null) captions.scrollTo(progress);
  animation = activity === "resting" ? null : requestAnimationFrame(animate);
}

function stopAndClear() {
  link.send("hush");
  endReview("cancel");
  endConversation();
}

function keepAwake() {
  if (!document.hidden) navigator.wakeLock?.request("screen").catch(() => {});
}

$("mute").onclick = () => {
  if (!setup) return;
  if (setup.consent === null) guidance.askConsent(setup);
  else if (!setup.consent) notify("An adult has turned listening off. They can turn it on in the settings.");
  else listening.mute(listening.isStreaming);
};
$("agree").onclick = () => {
  listening.mute(false);
  link.send("consent");
};
$("typing").onsubmit = (event) => {
  event.preventDefault();
  const text = textBox.value;
  textBox.value = "";
  ask(text);
};
$("modes").onchange = (event) => {
  if (!(event.target instanceof HTMLInputElement)) return;
  chosenMode = /** @type {Mode} */ (event.target.value);
  localStorage.setItem("mode", chosenMode);
  setMode(chosenMode);
};
$("done").onclick = stopAndClear;
$("open-menu").onclick = () => {
  for (const radio of $("modes").querySelectorAll("input")) radio.checked = radio.value === chosenMode;
  menu.returnValue = "";
  menu.showModal();
};
menu.onclose = () => menu.returnValue === "inspector" && inspector.setOpen(true);
$("close-inspector").onclick = () => inspector.setOpen(false);
$("start-scenario").onclick = $("scenario-first").onclick = () => connect(true);
addEventListener("keydown", (event) => event.key === "Escape" && !scenario && stopAndClear());
addEventListener("click", () => lost === "elsewhere" && connect(false));
document.addEventListener("visibilitychange", keepAwake);
context.addEventListener("statechange", draw);

followSystemTheme();
keepAwake();
connect(false);
