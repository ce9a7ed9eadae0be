// The words with which the display explains itself.
import { $, counted } from "../dom.js";

const MESSAGE = "Hannah there’s stew in the fridge.";
const ACTIVITIES = { listening: "Listening", thinking: "Thinking", speaking: "Speaking" };

export const LOST = {
  unreachable: "The server cannot be reached. Trying again…",
  elsewhere: "This display is open in another window. Tap anywhere to use it here.",
};

export const activityLabel = (activity) => ACTIVITIES[activity] ?? "";

export function hint(setup, isStreaming) {
  if (setup.demo) return `Fill in who is speaking, then type “Tell ${MESSAGE}”`;
  if (!isStreaming) return `Hold the button and say “Tell ${MESSAGE}”`;
  return setup.wake_mode === "always" ? `Say “Tell ${MESSAGE}”` : `Say “${setup.wake_word}, tell ${MESSAGE}”`;
}

export function askConsent({ fades_after_hours, cloud, cloud_overhearing }) {
  const leaves = cloud_overhearing ? "What it hears" : "What you ask it, and nothing else,";
  $("fades-after").textContent = counted(Math.round(fades_after_hours * 100) / 100, "hour");
  $("cloud").textContent = cloud.length ? `${leaves} goes to ${cloud.join(" and ")}.` : "No speech leaves the house.";
  if (!$("consent").open) $("consent").showModal();
}
