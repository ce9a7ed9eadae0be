// What the tiles of messages have in common.
import { hubNow } from "../../../server/web/app/hub.js";
import { moment } from "../../../server/web/controls/time.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";

/** @import { Attributes, Timestamp } from "../../../server/web/types.js" */

/** @param {Timestamp} at */
export const timeOf = (at) => moment(at, hubNow());

/**
 * The page goes by the hub's clock, so that words vanish on time even if it has lost its connection.
 * @param {{ fades_at: Timestamp }} message
 */
export const hasFaded = ({ fades_at }) => Date.parse(fades_at) <= hubNow();

/**
 * @param {string} title
 * @param {string} aside
 */
export const heading = (title, aside, isUrgent = false) =>
  el(
    "header",
    {},
    el("h3", {}, el("bdi", {}, title)),
    isUrgent && el("span", { class: "urgent-mark" }, t("Urgent")),
    el("span", { class: "quiet small" }, aside),
  );

/**
 * @param {string} words
 * @param {Attributes} attributes
 */
export const quotation = (words, attributes = {}) => el("blockquote", { dir: "auto", ...attributes }, words);

/**
 * Whether somebody who is looking at the phone could see some of it now.
 * @param {string} id
 */
export function isOnScreen(id) {
  const element = document.getElementById(id);
  const [box, frame] = [element, element?.closest("main")].map((each) => each?.getBoundingClientRect());
  if (document.hidden || !box?.height || !frame || element?.closest("details:not([open])")) return false;
  return box.bottom > frame.top && box.top < frame.bottom;
}
