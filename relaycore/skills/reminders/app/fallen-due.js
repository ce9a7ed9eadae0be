// The viewer's reminders that have fallen due. Each waits, here and at home, until they say that they have seen it.
import { hubNow } from "../../../server/web/app/hub.js";
import { HOME } from "../../../server/web/app/tabs.js";
import { actButton, section } from "../../../server/web/controls/controls.js";
import { moment, redrawAt } from "../../../server/web/controls/time.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";

/** @import { Part } from "../../../server/web/app/types.js" */
/** @import { FallenDue } from "./types.js" */

/** @param {FallenDue[]} all */
const unfaded = (all) => all.filter(({ due }) => Date.parse(due.fades_at) > hubNow());

/** @param {FallenDue} reminder */
function tile({ due: { message_id, words, setter, at }, reminder_id }) {
  const id = `due-${message_id}`;
  return el(
    "article",
    { id, class: "tile due", "aria-labelledby": `${id}-words` },
    el("p", { id: `${id}-words`, class: "reminder-words", dir: "auto" }, words),
    el(
      "p",
      { class: "quiet small" },
      [moment(at, hubNow()), setter && t("from {name}", { name: setter })].filter(Boolean).join(" · "),
    ),
    el(
      "div",
      { class: "row" },
      actButton(t("Got it"), "mark_read", { message_ids: [message_id] }, { class: "primary" }),
      reminder_id && actButton(t("In 10 minutes"), "snooze_reminder", { reminder_id }),
    ),
  );
}

/** @param {FallenDue[]} all */
function draw(all) {
  const fadings = all.map(({ due }) => due.fades_at);
  redrawAt("fallen-due", fadings, hubNow());
  const tiles = unfaded(all).map(tile);
  return tiles.length > 0 && section(t("Due now"), el("div", { class: "tiles" }, tiles));
}

/** @type {Part<FallenDue[]>} */
export const part = { tab: HOME, order: -10, draw, badge: (all) => unfaded(all).length };
