// The display's hints, status labels and consent dialog.
import { $, counted } from "../dom.js";

/** @import { Activity, Setup } from "./types.js" */

const MESSAGE = "Hannah there’s stew in the fridge.";
/** @type {Partial<Record<Activity, string>>} */
const ACTIVITIES = { listening: "Listening", thinking: "Thinking", speaking: "Speaking" };

export const LOST = {
  unreachable: "The server cannot be reached. Trying again…",
  elsewhere: "This display is open in another window. Tap anywhere to use it here.",
};

/** @param {Activity} activity */
export const activityLabel = (activity) => ACTIVITIES[activity] ?? "";

/**
 * @param {Setup} setup
 * @param {boolean} isStreaming
 */
export function hint(setup, isStreaming) {
  if (setup.demo) return `Fill in who is speaking, then type “Tell ${MESSAGE}”`;
  if (!isStreaming) return `Hold the button and say “Tell ${MESSAGE}”`;
  return setup.wake_mode === "always" ? `Say “Tell ${MESSAGE}”` : `Say “${setup.wake_phrase}, tell ${MESSAGE}”`;
}

/** @param {Setup} setup */
export function askConsent({ fades_after_hours, cloud, cloud_overhearing }) {
  const leaves = cloud_overhearing ? "What it hears" : "What you ask it, and nothing else,";
  $("fades-after").textContent = counted(Math.round(fades_after_hours * 100) / 100, "hour");
  $("cloud").textContent = cloud.length ? `${leaves} goes to ${cloud.join(" and ")}.` : "No speech leaves the house.";
  const dialog = $("consent", HTMLDialogElement);
  if (!dialog.open) dialog.showModal();
}
