// The voices card: who the speaker is taken to be, and which voices the hub knows.

import { runCard } from "../../../server/web/cards/card.js";
import { counted, el } from "../../../server/web/dom.js";

/** @import { VoiceStatus } from "./types.js" */

/** @type {Partial<Record<VoiceStatus["state"], string>>} */
const STATES = { tentative: "A familiar voice", unknown: "A voice I don’t know" };

/**
 * @param {string} mark
 * @param {string} name
 * @param {string} detail
 * @param {"speaking" | "forming" | false} kind
 */
function voice(mark, name, detail, kind) {
  return el(
    "li",
    { class: kind },
    el("span", { class: "mark", "aria-hidden": "true" }, mark),
    el("b", {}, name),
    el("span", { class: "quiet" }, detail),
  );
}

/** @param {VoiceStatus} status */
function draw({ state, name, voiceprints, forming, discarded }) {
  const voices = [
    ...Object.entries(voiceprints).map(([known, prints]) =>
      voice([...known][0], known, counted(prints, "print"), known === name && "speaking"),
    ),
    ...(forming ?? []).map((times) => voice("?", "Forming", counted(times, "print"), "forming")),
  ];
  return [
    el("h1", { class: "eyebrow" }, "Voices"),
    el("h2", {}, name ? `You are ${name}` : STATES[state]),
    voices.length ? el("ul", { class: "voices" }, voices) : el("p", { class: "lead quiet" }, "No voices to show."),
    el("p", { class: "quiet small" }, `Discarded today as noise: ${counted(discarded, "sound")}`),
  ];
}

runCard("voice-status", draw);
