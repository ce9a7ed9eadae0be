// Tells somebody who has spoken into a dead connection that they were not heard.

import { t } from "../../translate.js";
import { notify, state } from "../state.js";
import { context, measure } from "./sound.js";
import * as speaking from "./speaking.js";

/** @import { ServerMessages } from "../types.js" */

// Only the hub can tell speech from noise, so here speech is whatever is loud for four tenths of a second.
const LOUD = 0.02;
const LOUD_MS = 400;
// The hub answers only after a pause, so words that ended just before the cut are lost too.
const PAUSE_MS = 1500;
// After a longer cut, whoever spoke has gone.
const RECENT_MS = 60_000;
const NOT_HEARD = t("That was not heard.");
const NO_ANSWER = t("No answer came. That may have been done, so check before you ask again.");

let loudMs = 0;
let spokeAt = -Infinity;
// The hub's time at its last heartbeat.
let lastBeatAt = 0;
/**
 * The present cut, once somebody has been told of it.
 * @type {{ wasThinking: boolean } | null}
 */
let cut = null;

/** @param {ArrayBuffer} pcm */
export function listenFor(pcm) {
  const { level, ms } = measure(pcm);
  // What is loud while the display itself speaks may be its echo.
  const isLoud = level > LOUD && speaking.meter.level() === 0;
  loudMs = Math.min(Math.max(loudMs + (isLoud ? ms : -ms), 0), LOUD_MS);
  if (isLoud && loudMs === LOUD_MS) noteSpeech();
}

export function noteSpeech() {
  spokeAt = performance.now();
  if (state.reach === "down" && !state.notice) tell(false);
}

/** @param {boolean} wasThinking Whether the hub had begun on a spoken request. */
export function connectionLost(wasThinking) {
  if (wasThinking) spokeAt = performance.now();
  if (spokeAt > state.link.heardAt - PAUSE_MS) tell(wasThinking);
}

/**
 * A new connection's first heartbeat says whether the hub began on anything after all.
 * @param {ServerMessages["alive"]} beat
 */
export function noteBeat({ stamp, thought_at }) {
  if (cut && performance.now() - spokeAt < RECENT_MS) {
    notify(
      cut.wasThinking || thought_at > lastBeatAt ? NO_ANSWER : `${NOT_HEARD} ${t("The hub is back, so say it again.")}`,
    );
  }
  [cut, lastBeatAt] = [null, stamp.at];
}

/** @param {boolean} wasThinking */
function tell(wasThinking) {
  notify(wasThinking ? NO_ANSWER : NOT_HEARD);
  // Once only, or it would sound all through a family's dinner.
  if (!cut) soundFallingTone();
  cut = cut ?? { wasThinking };
}

/** For somebody who is not looking at the screen. */
export function soundFallingTone() {
  if (context.state !== "running") return;
  const [tone, volume, now] = [new OscillatorNode(context), new GainNode(context), context.currentTime];
  tone.frequency.setValueAtTime(440, now).setValueAtTime(294, now + 0.18);
  volume.gain.setValueAtTime(0.2, now).exponentialRampToValueAtTime(0.002, now + 0.6);
  tone.connect(volume).connect(context.destination);
  tone.start();
  tone.stop(now + 0.6);
}
