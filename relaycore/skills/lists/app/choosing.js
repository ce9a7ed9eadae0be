// Which list is on the screen. Only a tap changes that, or words that were typed for one list could go to another.
import { kept } from "../../../server/web/app/storage.js";
import { redraw } from "../../../server/web/controls/surface.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";

/** @import { Tab } from "../../../server/web/app/types.js" */
/** @import { List } from "./types.js" */

/** @type {Tab} */
export const LISTS = {
  id: "lists",
  title: t("Lists"),
  order: 20,
  icon: "M3 6l2 2 3-4M3 13l2 2 3-4M12 6h9M12 13h9M12 20h9M4 20h2",
};
/** Chosen in place of a list's id, to start one. */
export const NEW = "new";
const CHOSEN = "lists:chosen";

export const chosenId = () => /** @type {string | undefined} */ (kept.get(CHOSEN));

/** @param {string} id */
export function choose(id) {
  kept.set(CHOSEN, id);
  redraw();
}

let revealedFor = "";

/**
 * Scrolls the chosen list's button into its row, once it has been drawn. Only when the row has changed, so that it
 * is never pulled from under a finger.
 * @param {List[]} open
 */
function revealChosen(open) {
  const row = JSON.stringify([chosenId(), open.map((each) => each.id), location.hash]);
  if (row === revealedFor) return;
  revealedFor = row;
  queueMicrotask(() => {
    const chip = document.querySelector(".list-chips [aria-pressed=true]");
    if (!(chip instanceof HTMLElement && chip.parentElement)) return;
    chip.parentElement.scrollLeft = chip.offsetLeft - (chip.parentElement.clientWidth - chip.offsetWidth) / 2;
  });
}

/**
 * The first time that there is a list, it is the one that was used last.
 * @param {List[]} open
 */
export function chooseAtFirst(open) {
  if (chosenId() || !open.length) return;
  /** @param {List} list */
  const usedAt = (list) => Date.parse(list.history[0]?.at) || 0;
  kept.set(CHOSEN, open.reduce((latest, each) => (usedAt(each) > usedAt(latest) ? each : latest)).id);
}

/**
 * @param {List[]} open
 * @param {boolean} mayStart
 */
export function chooser(open, mayStart) {
  revealChosen(open);
  /** @param {string} id */
  const attributes = (id) => ({
    id: `choose-${id}`,
    "aria-pressed": String(id === chosenId()),
    click: () => choose(id),
  });
  /** @param {List} list */
  const chip = ({ id, name, items }) => {
    const left = items.filter((each) => !each.is_done).length;
    const count = el(
      "span",
      { class: "count" },
      String(left),
      el("span", { class: "unseen" }, " ", t("left|after a number")),
    );
    return el("button", attributes(id), el("bdi", {}, name), count);
  };
  return el(
    "div",
    { class: "list-chooser", role: "group", "aria-label": t("Your lists") },
    el("div", { class: "list-chips" }, open.map(chip)),
    mayStart && el("button", { ...attributes(NEW), "aria-label": t("New list"), title: t("New list") }, "+"),
  );
}
