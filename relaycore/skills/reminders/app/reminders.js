// The viewer's reminders: those still to come, and setting another.
import { hubNow } from "../../../server/web/app/hub.js";
import { HOME } from "../../../server/web/app/tabs.js";
import { act, choiceBox, folded, section, textBox, whileBusy } from "../../../server/web/controls/controls.js";
import { callTool, report } from "../../../server/web/controls/surface.js";
import { moment, redrawAt } from "../../../server/web/controls/time.js";
import { faultIn, soon, timeBox } from "../../../server/web/controls/when.js";
import { $, el } from "../../../server/web/dom.js";
import { resetField } from "../../../server/web/patch.js";
import { holdingTap } from "../../../server/web/taps.js";
import { t, tNodes } from "../../../server/web/translate.js";

/** @import { Part } from "../../../server/web/app/types.js" */
/** @import { Child, Choice } from "../../../server/web/types.js" */
/** @import { Cancelled, Entry, Reminders, Standing } from "./types.js" */

const [WORDS, TIME, REPEAT] = ["reminder-words", "reminder-time", "reminder-repeat"];
const WEEKDAYS = ["SU", "MO", "TU", "WE", "TH", "FR", "SA"];
/** @type {Choice[]} */
const REPEATS = [
  ["once", t("Once")],
  ["daily", t("Every day")],
  ["weekdays", t("Every weekday")],
  ["weekly", t("Every week")],
];
/** @type {Record<string, ((name: Node) => Child[]) | undefined>} */
const STANDINGS = {
  heard: (name) => tNodes("{name} heard it", { name }),
  read: (name) => tNodes("{name} read it", { name }),
  collected: (name) => tNodes("{name} had it collected by their assistant", { name }),
  declined: (name) => tNodes("{name} isn’t taking reminders from you", { name }),
};

/**
 * An ISO time or a recurrence rule, which the hub reads in any language.
 * @param {string} at As a clock at home shows it.
 * @param {string} repeat
 */
function schedule(at, repeat) {
  /** @type {Record<string, string | undefined>} */
  const rules = {
    daily: "DAILY",
    weekdays: "WEEKLY;BYDAY=MO,TU,WE,TH,FR",
    weekly: `WEEKLY;BYDAY=${WEEKDAYS[new Date(`${at}Z`).getUTCDay()]}`,
  };
  return rules[repeat] ? `DTSTART:${at.replace(/[-:]/g, "")}00\nRRULE:FREQ=${rules[repeat]}` : at;
}

async function set() {
  const [words, time, repeat] = [$(WORDS, HTMLInputElement), $(TIME, HTMLInputElement), $(REPEAT, HTMLSelectElement)];
  const [typed, rule] = [words.value, repeat.value];
  // A repeat may start from a time that has passed today.
  const fault = rule === "once" || !time.value ? faultIn(time.value, hubNow()) : null;
  if (!words.reportValidity()) return;
  if (fault) {
    report(fault, { hasFailed: true });
    return time.focus();
  }
  const isSet = await act("set_reminder", { words: typed, when: schedule(time.value, rule) });
  if (isSet && words.value === typed) [words, time, repeat].forEach(resetField);
}

/**
 * The time that the form offers. It stands still while the form is in use.
 * @type {string | undefined}
 */
let offered;

/** @param {number} limit */
function form(limit) {
  if (!offered || !document.querySelector("#reminder-form[open]")) offered = soon(hubNow());
  /** @param {KeyboardEvent} event */
  const keydown = (event) => event.key === "Enter" && !event.isComposing && $("reminder-set").click();
  return folded(
    "reminder-form",
    t("Set a reminder"),
    el(
      "div",
      { class: "reminder-fields" },
      textBox(WORDS, t("What to remember"), { maxlength: limit, dir: "auto", keydown }),
      timeBox(TIME, t("When"), hubNow(), { value: offered }),
      choiceBox(REPEAT, t("How often"), REPEATS),
      el("button", { id: "reminder-set", class: "primary", click: whileBusy(set) }, t("Set reminder")),
    ),
  );
}

/** @param {string} id */
async function cancel(id) {
  const done = /** @type {Cancelled | null} */ (await holdingTap(callTool("cancel_reminder", { reminder_ids: [id] })));
  const former = done?.former ?? [];
  if (done) report(done.text, { undo: former.length ? () => act("restore_reminders", { former }) : undefined });
}

/** @param {Standing} standing */
function standing({ owner, outcome, at }) {
  const name = el("bdi", {}, owner);
  return el(
    "p",
    { class: outcome === "declined" ? "alert small" : "small" },
    STANDINGS[outcome]?.(name) ?? tNodes("{name} hasn’t heard it yet", { name }),
    at && ` (${moment(at, hubNow())})`,
  );
}

/** @param {Entry} entry */
function row({ reminder_id, words, when, setter, owners, standings, may_cancel }) {
  const id = `reminder-${reminder_id}`;
  const details = [
    when || (!standings.length && t("no set time")),
    owners && t("for {names}", { names: owners }),
    setter && t("from {name}", { name: setter }),
  ];
  const click = whileBusy(() => cancel(reminder_id));
  return el(
    "li",
    { id },
    el(
      "div",
      {},
      el("p", { class: "reminder-words", dir: "auto" }, words),
      el("p", { class: "quiet small sentence" }, details.filter(Boolean).join(" · ")),
      standings.map(standing),
    ),
    may_cancel &&
      el(
        "button",
        { "aria-label": t("Cancel: {words}", { words }), "data-commits": id, click },
        t("Cancel|a reminder"),
      ),
  );
}

/** @param {Reminders} reminders */
function draw({ entries, most_characters }) {
  const fadings = entries.flatMap(({ fades_at }) => fades_at ?? []);
  redrawAt("reminders", fadings, hubNow());
  const rows = entries.filter(({ fades_at }) => !fades_at || Date.parse(fades_at) > hubNow()).map(row);
  return section(
    t("Reminders"),
    el("div", { class: "tile" }, el("ul", { class: "ledger" }, rows), form(most_characters)),
  );
}

/** @type {Part<Reminders>} */
export const part = { tab: HOME, order: 20, draw };
