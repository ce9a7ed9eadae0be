// Draws the display's state: the face, the hint, the notice and which controls there are.
import { $ } from "../dom.js";
import { t } from "../translate.js";
import * as listening from "./audio/listening.js";
import { context } from "./audio/sound.js";
import * as speaking from "./audio/speaking.js";
import * as captions from "./captions.js";
import * as consent from "./consent.js";
import * as conversation from "./conversation.js";
import * as guidance from "./guidance.js";
import { isCutOff, state } from "./state.js";
import * as wakeLock from "./wake-lock.js";

/** @type {number | null} */
let animation = null;

export function draw() {
  const { setup, scenario, reach } = state;
  const isOn = listening.isStreaming();
  // What the hub was last doing is no longer known.
  const activity = isCutOff() ? "resting" : state.activity;
  const microphone = setup?.demo || scenario ? "none" : isOn ? "on" : "off";
  const isReady = setup && !scenario && !isCutOff();
  Object.assign(document.body.dataset, { activity, microphone, reach, scene: conversation.scene() });
  document.body.dataset.mode = conversation.mode;
  document.body.classList.toggle("is-offline", isCutOff());
  document.body.classList.toggle("is-muted", listening.isMuted());
  document.body.classList.toggle("is-demo", Boolean(setup?.demo) && !scenario);
  document.body.classList.toggle("is-reviewing", Boolean(document.querySelector("dialog.review")));
  $("mute").hidden = Boolean(setup?.demo);
  $("switch").hidden = !setup?.demo || Boolean(scenario);
  $("start-listening").hidden = !isReady || setup.demo || setup.consent !== null || consent.isUnderWay();
  $("controls").hidden = Boolean(scenario);
  $("scenario").hidden = !scenario;
  $("screen-lock").hidden = wakeLock.canKeepAwake();
  write("mute-label", listening.isMuted() ? t("Muted") : t("Mute"));
  write("state", guidance.activityLabel(activity) || restingLabel(microphone === "off"));
  write("hint", isReady ? guidance.hint(setup, isOn) : "");
  write("nudge", isReady && wakeLock.needsTap() ? t("Tap anywhere to keep the screen on.") : "");
  write("notice", isCutOff() ? whileCutOff() : state.notice || standingNotice());
  if (animation === null) animation = requestAnimationFrame(animate);
}

/** @param {boolean} isMicrophoneOff */
function restingLabel(isMicrophoneOff) {
  if (isCutOff()) return t("Not connected");
  if (state.reach === "connecting") return t("Connecting");
  return isMicrophoneOff ? t("Not listening") : "";
}

function whileCutOff() {
  if (state.reach === "elsewhere") return guidance.ELSEWHERE;
  const tap = (state.link.hasTapUnderWay || consent.isUnderWay()) && t("Your tap is waiting.");
  return [state.notice || tap, guidance.UNREACHABLE].filter(Boolean).join(" ");
}

function standingNotice() {
  if (state.setup?.lack) return state.setup.lack;
  if (listening.problem()) return `${listening.problem()} ${t("You can still type.")}`;
  return listening.isStreaming() && context.state !== "running" ? t("Tap anywhere to turn the sound on.") : "";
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
  const { activity, scenario } = state;
  const meter = activity === "speaking" || scenario ? speaking.meter : listening.meter;
  const progress = activity === "speaking" ? speaking.progress() : null;
  $("face", SVGElement).style.setProperty("--level", activity === "resting" ? "0" : meter.level().toFixed(2));
  if (progress !== null) captions.scrollTo(progress);
  animation = activity === "resting" ? null : requestAnimationFrame(animate);
}
