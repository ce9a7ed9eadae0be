// Messages on their way to the hub. Each is kept on the phone until the hub has it, or its sender gives it up.
import { enqueue, queued } from "../../../server/web/app/calls.js";
import { isReachable } from "../../../server/web/app/hub.js";
import { kept } from "../../../server/web/app/storage.js";
import { section } from "../../../server/web/controls/controls.js";
import { redraw, report } from "../../../server/web/controls/surface.js";
import { el } from "../../../server/web/dom.js";
import { holdingTap } from "../../../server/web/taps.js";
import { t } from "../../../server/web/translate.js";
import { heading, quotation } from "./pieces.js";

/** @import { Call } from "../../../server/web/app/types.js" */
/** @import { Arguments } from "../../../server/web/types.js" */
/** @import { Outgoing } from "./types.js" */

/** @typedef {{ call: Call, reason: string, isLate: boolean }} Unsent */

const TOOLS = ["leave_message", "reply_to_message"];
// "I'm five minutes away" must not arrive hours later as news. After this long, its sender is asked.
const FRESH_MS = 10 * 60_000;
// As long as a message lasts.
export const KEPT_MS = 24 * 3_600_000;
const UNSENT = "unsent:";

/**
 * @param {string} tool
 * @param {Arguments} args
 * @param {Outgoing} outgoing
 * @param {string} [key] That of an earlier try.
 */
export async function send(tool, args, outgoing, key) {
  report(t("Sending…"));
  const result = await enqueue(tool, args, outgoing, { key, sendBy: Date.now() + FRESH_MS });
  if (result) report(result.text);
}

/**
 * @param {Call} call
 * @param {string} reason
 */
export function keepRefused(call, reason) {
  if (!TOOLS.includes(call.name)) return false;
  kept.set(UNSENT + call.key, { call, reason, isLate: Date.now() > (call.sendBy ?? Infinity) }, KEPT_MS);
  report(t("A message was not sent. It is at the top of Messages."), { hasFailed: true });
  return true;
}

export const unsent = () => kept.keys(UNSENT).map((key) => /** @type {Unsent} */ (kept.get(key)));

/**
 * @param {Unsent} entry
 * @param {(outgoing: Outgoing) => void} edit
 */
function unsentTile({ call, reason, isLate }, edit) {
  const outgoing = /** @type {Outgoing} */ (call.note);
  /** @param {() => unknown} [then] */
  const settle = (then) => () => {
    kept.delete(UNSENT + call.key);
    report("");
    then?.();
    redraw();
    holdingTap(Promise.resolve());
  };
  const sendNow = settle(() => send(call.name, call.arguments, outgoing, call.key));
  return el(
    "article",
    {
      id: `unsent-${call.key}`,
      class: "tile letter not-sent",
      "aria-label": t("Not sent to {names}", { names: outgoing.to }),
    },
    heading(t("For {names}", { names: outgoing.to }), ""),
    quotation(outgoing.words),
    el("p", { class: "alert" }, reason),
    el(
      "div",
      { class: "row" },
      isLate && el("button", { class: "primary", click: sendNow }, t("Send now")),
      el("button", { class: !isLate && "primary", click: settle(() => edit(outgoing)) }, t("Change it")),
      el("button", { click: settle() }, t("Discard")),
    ),
  );
}

/** @param {Call} call */
function sendingTile({ key, note }) {
  const { to, words } = /** @type {Outgoing} */ (note);
  return el(
    "article",
    { id: `sending-${key}`, class: "tile letter sending", "aria-label": t("Sending to {names}", { names: to }) },
    heading(t("For {names}", { names: to }), t("Sending…")),
    quotation(words),
    !isReachable &&
      el("p", { class: "quiet small" }, t("Not confirmed yet. After ten minutes it won’t go without asking you.")),
  );
}

/** @param {(outgoing: Outgoing) => void} edit Puts a refused message back where it was written. */
export function notSent(edit) {
  const tiles = unsent().map((each) => unsentTile(each, edit));
  return tiles.length > 0 && section(t("Not sent"), el("div", { class: "tiles" }, tiles));
}

export function sendingTiles() {
  const onTheirWay = queued().filter(({ name }) => TOOLS.includes(name));
  return onTheirWay.reverse().map(sendingTile);
}
