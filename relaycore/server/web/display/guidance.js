// The display's hints, status labels and explanations.
import { messageOf } from "../dom.js";
import { t } from "../translate.js";
import { Missed } from "./link.js";

/** @import { Activity, Miss, Setup } from "./types.js" */

const REQUEST = t("Tell Hannah there’s stew in the fridge.");
/** @type {Partial<Record<Activity, string>>} */
const ACTIVITIES = { listening: t("Listening"), thinking: t("Thinking"), speaking: t("Speaking") };
/** @type {Record<Miss, string>} */
const MISSED_WORDS = {
  too_late: t("Not sent: the hub could not be reached in time."),
  unknown: t("The hub may have done this. Check before you send it again."),
  faded: t("The hub got this, but its answer was lost."),
  unheard: t("That was not heard."),
};
/** @type {Record<Miss, string>} */
const MISSED_TAPS = {
  too_late: t("The last tap did not reach the hub in time, so it did nothing."),
  unknown: t("The last tap may not have reached the hub. Check before you try again."),
  faded: t("The last tap reached the hub, but its answer was lost."),
  unheard: "",
};

export const UNREACHABLE = t("The hub cannot be reached, so nothing that you say is heard. Trying again…");
export const ELSEWHERE = t("This display is open in another window. Tap anywhere to use it here.");

/** @param {Activity} activity */
export const activityLabel = (activity) => ACTIVITIES[activity] ?? "";

/** @param {unknown} error */
export const whyUnanswered = (error) => (error instanceof Missed ? MISSED_WORDS[error.why] : asSentence(error));

/** @param {unknown} error */
export const whyTapFailed = (error) => (error instanceof Missed ? MISSED_TAPS[error.why] : asSentence(error));

/** @param {unknown} error */
export const asSentence = (error) => messageOf(error).replace(/^./, (first) => first.toUpperCase());

/**
 * @param {Setup} setup
 * @param {boolean} isStreaming
 */
export function hint(setup, isStreaming) {
  if (setup.demo) return t("Fill in who is speaking, then type “{request}”", { request: REQUEST });
  if (setup.consent === false) return t("An adult has turned listening off in the settings. Hold the button to talk.");
  if (!isStreaming) return t("Hold the button and say “{request}”", { request: REQUEST });
  const woken = t("{wake_phrase}, tell Hannah there’s stew in the fridge.", { wake_phrase: setup.wake_phrase });
  return t("Say “{request}”", { request: setup.wake_mode === "always" ? REQUEST : woken });
}
