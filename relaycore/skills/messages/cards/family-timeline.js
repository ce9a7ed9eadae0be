// The timeline card: the caller's recent messages, what became of each, and when its words fade.

import { route, runCard, withdrawButton } from "../../../server/web/cards/card.js";
import { redraw } from "../../../server/web/controls/surface.js";
import { moment } from "../../../server/web/controls/time.js";
import { el } from "../../../server/web/dom.js";
import { plural, t } from "../../../server/web/translate.js";

/** @import { Memory, Receipt, Remembered } from "./types.js" */

const MINUTE = 60_000;
const RECEIPTS = {
  waiting: t("Waiting"),
  held: t("Held until"),
  heard: t("Heard"),
  read: t("Read"),
  collected: t("Collected"),
  declined: t("Not taken"),
  faded: t("Unheard at"),
};

/** @param {number} milliseconds */
function fadesIn(milliseconds) {
  const minutes = Math.ceil(milliseconds / MINUTE);
  if (minutes < 60) return plural(minutes, "Fades in {count} minute", "Fades in {count} minutes");
  return plural(Math.round(minutes / 60), "Fades in {count} hour", "Fades in {count} hours");
}

/**
 * @param {Receipt} receipt
 * @param {Remembered} message
 * @param {number} now
 */
function receipt({ outcome, recipient, at }, message, now) {
  const label =
    recipient === message.recipient
      ? RECEIPTS[outcome]
      : t("{outcome} by {name}", { outcome: RECEIPTS[outcome], name: recipient });
  return el("li", { class: outcome }, label, at && ` ${moment(at, now)}`);
}

/**
 * @param {Remembered} message
 * @param {Memory} memory
 * @param {number} now
 */
function item(message, memory, now) {
  const left = Date.parse(message.fades_at) - now;
  const life = Math.max(left, 0) / (Date.parse(message.fades_at) - Date.parse(message.saved_at));
  const mayWithdraw =
    left > 0 && message.receipts.some(({ outcome }) => ["waiting", "held", "declined"].includes(outcome));
  const remove = () => (memory.messages = memory.messages.filter((each) => each !== message));
  const words =
    left > 0 && message.text
      ? el("p", { class: "words", dir: "auto" }, message.text)
      : el("p", { class: "words absent" }, left > 0 ? t("Not played to you yet") : t("The words have faded"));
  return el(
    "li",
    { class: life < 1 / 3 && "fading" },
    el(
      "div",
      { class: "row" },
      route(message.sender, message.recipient),
      el("span", { class: "quiet" }, moment(message.saved_at, now)),
    ),
    el(
      "div",
      { class: "row unbroken" },
      words,
      mayWithdraw && withdrawButton(message.message_id, message.recipient, remove),
    ),
    left > 0 && el("div", { class: "life", "--share": life }),
    el(
      "div",
      { class: "row small" },
      el(
        "ul",
        { class: "receipts" },
        message.receipts.map((each) => receipt(each, message, now)),
      ),
      left > 0 && el("span", { class: "quiet" }, fadesIn(left)),
    ),
    message.receipts.map(({ why }) => why && el("p", { class: "quiet small" }, why)),
  );
}

/** @param {Memory} memory */
function draw(memory) {
  // The household's clock can differ from the browser's, as it does in the family scenario.
  memory.skew ??= Date.parse(memory.now) - Date.now();
  const now = Date.now() + memory.skew;
  const items = memory.messages.map((each) => item(each, memory, now)).reverse();
  return [
    el("h1", { class: "eyebrow" }, t("Your messages")),
    items.length
      ? el("ol", { class: "timeline" }, items)
      : el("p", { class: "lead" }, t("Nothing has been left lately.")),
  ];
}

runCard("family-timeline", draw);
setInterval(redraw, MINUTE);
