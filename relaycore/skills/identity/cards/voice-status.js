import { runCard } from "../../../server/web/cards/card.js";
import { counted, el } from "../../../server/web/dom.js";

const STATES = { tentative: "A familiar voice", unknown: "A voice I don’t know" };

function voice(mark, name, detail, kind) {
  return el(
    "li",
    { class: kind },
    el("span", { class: "mark", "aria-hidden": "true" }, mark),
    el("b", {}, name),
    el("span", { class: "quiet" }, detail),
  );
}

runCard("voice-status", ({ state, name, voiceprints, forming, discarded }) => {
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
});
