// The voices card: who the speaker is taken to be, and which voices the hub knows.

import { runCard } from "../../../server/web/cards/card.js";
import { el } from "../../../server/web/dom.js";
import { plural, t } from "../../../server/web/translate.js";

/** @import { VoiceStatus } from "./types.js" */

/** @type {Partial<Record<VoiceStatus["state"], string>>} */
const STATES = { tentative: t("A familiar voice"), unknown: t("A voice I don’t know") };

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

/** @param {number} count */
const printCount = (count) => plural(count, "{count} print", "{count} prints");

/** @param {VoiceStatus} status */
function draw({ state, name, voiceprints, forming, discarded }) {
  const voices = [
    ...Object.entries(voiceprints).map(([known, prints]) =>
      voice([...known][0], known, printCount(prints), known === name && "speaking"),
    ),
    ...(forming ?? []).map((times) => voice("?", t("Forming"), printCount(times), "forming")),
  ];
  return [
    el("h1", { class: "eyebrow" }, t("Voices")),
    el("h2", {}, name ? t("You are {name}", { name }) : STATES[state]),
    voices.length ? el("ul", { class: "voices" }, voices) : el("p", { class: "lead quiet" }, t("No voices to show.")),
    el(
      "p",
      { class: "quiet small" },
      plural(discarded, "Discarded today as noise: {count} sound", "Discarded today as noise: {count} sounds"),
    ),
  ];
}

runCard("voice-status", draw);
