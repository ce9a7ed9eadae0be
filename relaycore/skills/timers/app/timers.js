// The timers that are running at home, and the viewer's alarms. They count down by the hub's clock.
import { hubNow } from "../../../server/web/app/hub.js";
import { HOME } from "../../../server/web/app/tabs.js";
import { act, section, whileBusy } from "../../../server/web/controls/controls.js";
import { callTool, report } from "../../../server/web/controls/surface.js";
import { all, el } from "../../../server/web/dom.js";
import { holdingTap } from "../../../server/web/taps.js";
import { t } from "../../../server/web/translate.js";

/** @import { Part } from "../../../server/web/app/types.js" */
/** @import { Changed, Shown } from "./types.js" */

const TICK_MS = 250;

/**
 * "9:05", or "1:09:05".
 * @param {number} seconds
 */
function asClock(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const [first, ...rest] = [...(hours ? [hours] : []), minutes, seconds % 60];
  return [first, ...rest.map((each) => String(each).padStart(2, "0"))].join(":");
}

/** @param {string} end */
const timeUntil = (end) => asClock(Math.max(Math.ceil((Date.parse(end) - hubNow()) / 1000), 0));

/**
 * @param {string} which
 * @param {boolean} only_next
 */
async function cancel(which, only_next) {
  const done = /** @type {Changed | null} */ (await holdingTap(callTool("cancel_timer", { which, only_next })));
  const change_id = done?.change_id;
  if (done) report(done.text, { undo: change_id ? () => act("undo_timer_change", { change_id }) : undefined });
}

/** @param {Shown} timer */
function row({ id, title, ends_at, seconds_left, when, repeat, may_cancel }) {
  /** @param {string} label */
  const button = (label, onlyNext = false) => {
    const click = whileBusy(() => cancel(id, onlyNext));
    return el("button", { "aria-label": `${label}: ${title}`, "data-commits": `${label} ${id}`, click }, label);
  };
  return el(
    "li",
    { id: `timer-${id}` },
    el(
      "div",
      {},
      el("p", { dir: "auto" }, title),
      ends_at && el("p", { class: "countdown", role: "timer", "data-ends": ends_at }, timeUntil(ends_at)),
      seconds_left !== null &&
        el("p", { class: "countdown quiet" }, t("{time} paused", { time: asClock(seconds_left) })),
      when &&
        el("p", { class: "quiet small sentence" }, repeat ? `${repeat} · ${t("next {time}", { time: when })}` : when),
    ),
    may_cancel &&
      el("div", { class: "row" }, repeat && button(t("Skip next"), true), button(t("Cancel|a timer or an alarm"))),
  );
}

setInterval(() => {
  for (const each of document.hidden ? [] : all("[data-ends]")) {
    const left = timeUntil(each.dataset.ends ?? "");
    if (each.textContent !== left) each.textContent = left;
  }
}, TICK_MS);

/** @type {Part<Shown[]>} */
export const part = {
  tab: HOME,
  order: 30,
  draw: (timers) =>
    timers.length > 0 &&
    section(t("Timers and alarms"), el("div", { class: "tile" }, el("ul", { class: "ledger" }, timers.map(row)))),
};
