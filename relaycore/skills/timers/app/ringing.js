// The timers and alarms that are ringing at home, at the top of the tab.
import { HOME } from "../../../server/web/app/tabs.js";
import { actButton, section } from "../../../server/web/controls/controls.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";

/** @import { Part } from "../../../server/web/app/types.js" */
/** @import { Shown } from "./types.js" */

/** @param {Shown} timer */
const tile = ({ id, sort, title }) =>
  el(
    "article",
    { id: `ringing-${id}`, class: "tile ringing", "aria-label": title },
    el("h3", { dir: "auto" }, title),
    el(
      "div",
      { class: "row" },
      actButton(t("Stop"), "stop_ringing", { which: id }, { class: "primary" }),
      sort === "alarm" && actButton(t("Snooze"), "snooze", { which: id }),
    ),
  );

/** @type {Part<Shown[]>} */
export const part = {
  tab: HOME,
  order: -20,
  draw: (timers) => timers.length > 0 && section(t("Ringing at home"), el("div", { class: "tiles" }, timers.map(tile))),
  badge: (timers) => timers.length,
};
