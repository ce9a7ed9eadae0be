// The grown-ups' panel on the Settings tab: who spoke lately, and an adult's say on who it really was.

import { hubNow } from "../../../server/web/app/hub.js";
import { SETTINGS } from "../../../server/web/app/tabs.js";
import { act, actButton, section } from "../../../server/web/controls/controls.js";
import { redraw } from "../../../server/web/controls/surface.js";
import { moment } from "../../../server/web/controls/time.js";
import { el } from "../../../server/web/dom.js";
import { holdingTap } from "../../../server/web/taps.js";
import { allOf, anyOf, t } from "../../../server/web/translate.js";

/** @import { Part } from "../../../server/web/app/types.js" */
/** @import { Device } from "../../../server/web/devices/types.js" */
/** @import { EventOn } from "../../../server/web/types.js" */
/** @import { RecentVoices, TurnView, WhoChoice } from "../cards/types.js" */

/** A waiting message leads here by `#settings/voices`. */
const PANEL = "voices";

/**
 * What adults have called the devices, by id.
 * @type {Map<string, string | null>}
 */
let places = new Map();
/**
 * The utterance that is being answered for, and an answer that still needs a second tap because it erases a voice.
 * @type {{ sample: string, choice?: WhoChoice } | null}
 */
let asking = null;

/** A part's view sees one household's records, and devices are not among them. Without names it shows only times. */
async function fetchPlaces() {
  const response = await fetch("/settings/state").catch(() => null);
  if (!response?.ok) return;
  /** @type {Device[]} */
  const devices = (await response.json()).devices;
  places = new Map(devices.map(({ id, label }) => [id, label]));
  redraw();
}

/** @param {typeof asking} next */
function ask(next) {
  asking = next;
  redraw();
  holdingTap(Promise.resolve());
}

/** @param {WhoChoice} choice */
const wording = ({ name }) => (name ? t("That was {name}", { name }) : t("That was nobody from here"));

/**
 * @param {TurnView} turn
 * @param {WhoChoice} choice
 * @param {boolean} isAgreed Whether the adult has been told whose voice it erases.
 */
function answerButton({ sample_id }, choice, isAgreed = false) {
  const click = async () => {
    if (choice.relearns.length && !isAgreed) return ask({ sample: sample_id, choice });
    const isDone = await act("vouch_for_voice", { sample_id, member_id: choice.member_id, relearn: isAgreed });
    if (asking?.sample === sample_id) ask(isDone ? null : { sample: sample_id });
  };
  const what = `${sample_id}-${choice.member_id}`;
  const attributes = { id: `who-${what}`, class: isAgreed && "danger", "data-commits": `${what}-${isAgreed}`, click };
  return el("button", attributes, isAgreed ? t("Correct it") : wording(choice));
}

/** @param {TurnView} turn */
function controls(turn) {
  const { sample_id, answer, choices } = turn;
  /**
   * @param {string} label
   * @param {typeof asking} next
   */
  const toggle = (label, next) =>
    el("button", { id: `ask-${sample_id}`, "data-commits": `${sample_id}-${label}`, click: () => ask(next) }, label);
  if (answer) return [actButton(t("Undo"), "undo_vouching", { sample_id }, { "data-commits": `${sample_id}-undo` })];
  if (!choices.length) return [];
  if (asking?.sample !== sample_id) return [toggle(t("Who was that?"), { sample: sample_id })];
  if (!asking.choice) return [...choices.map((each) => answerButton(turn, each)), toggle(t("Cancel"), null)];
  const warning = t("{answer}? The hub will erase what it knows of {names}’s voice, and learn it afresh.", {
    answer: wording(asking.choice),
    names: allOf(asking.choice.relearns),
  });
  return [el("p", { role: "alert" }, warning), answerButton(turn, asking.choice, true), toggle(t("Cancel"), null)];
}

/** @param {TurnView} turn */
function verdict({ answer, is_mixed, taken_for, resembles }) {
  if (answer) return answer.name ? t("Confirmed as {name}", { name: answer.name }) : t("Nobody from here");
  if (is_mixed) return t("Two people at once");
  if (taken_for) return t("Taken for {name}", { name: taken_for });
  return resembles.length ? t("Not sure: perhaps {names}", { names: anyOf(resembles) }) : t("Not sure");
}

/** @param {TurnView} turn */
function turnTile(turn) {
  const when = [turn.is_just_now && t("Just now"), moment(turn.at, hubNow()), places.get(turn.device)];
  const isSpent = !turn.answer && !turn.choices.length;
  return el(
    "li",
    { id: `turn-${turn.sample_id}`, class: turn.is_just_now ? "tile just-now" : "tile" },
    el("p", { class: "quiet small" }, when.filter(Boolean).join(" · ")),
    el("h3", {}, verdict(turn)),
    isSpent && el("p", { class: "quiet small" }, t("No voiceprint of this is kept.")),
    el("div", { class: "row" }, controls(turn)),
  );
}

/** @param {RecentVoices} voices */
function voicesPanel({ turns, is_agreed }) {
  const advice = is_agreed
    ? t(
        "You never have to do this. To be sure who it was, ask them to say a whole sentence to the display now, and it appears first below.",
      )
    : t("No voices are learned here until an adult agrees to it, in the household settings.");
  const tiles = turns.map(turnTile);
  /** @param {EventOn<HTMLDetailsElement>} event */
  const toggle = (event) => event.currentTarget.open && fetchPlaces();
  const panel = el(
    "details",
    { id: PANEL, toggle },
    el("summary", {}, t("Confirm or correct who spoke")),
    el("p", { class: "advice" }, advice),
    el("ol", { class: "tiles spoken" }, tiles),
    is_agreed && !turns.length && el("p", { class: "quiet" }, t("No voice has been heard in the last day.")),
  );
  return section(t("Voices"), el("div", { class: "tile" }, panel));
}

/** @type {Part<RecentVoices>} */
export const part = { tab: SETTINGS, order: 60, draw: voicesPanel };
