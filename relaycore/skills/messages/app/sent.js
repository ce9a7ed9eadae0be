// The messages that the viewer has left, each from left to heard to replied.

import { hubNow } from "../../../server/web/app/hub.js";
import { actButton, folded, section } from "../../../server/web/controls/controls.js";
import { callTool } from "../../../server/web/controls/surface.js";
import { zoneNote } from "../../../server/web/controls/when.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";
import { sendingTiles } from "./outbox.js";
import { hasFaded, heading, isOnScreen, quotation, timeOf } from "./pieces.js";

/** @import { Outcome } from "../cards/types.js" */
/** @import { Mailbox, Sent, Track } from "./types.js" */

/** @typedef {"done" | "ahead" | "missed"} State */

// So many are shown whatever became of them.
const LATEST = 2;
/** @type {Record<Outcome, [State, string]>} */
const SECOND_STEP = {
  waiting: ["ahead", t("Waiting")],
  held: ["ahead", t("Held until")],
  heard: ["done", t("Heard")],
  read: ["done", t("Read")],
  collected: ["done", t("Collected")],
  declined: ["missed", t("Not taken")],
  faded: ["missed", t("Never heard")],
};

/**
 * @param {State} state
 * @param {string} name
 * @param {string | null} at
 */
const step = (state, name, at) => el("li", { class: state }, el("b", {}, name), " ", at && el("span", {}, timeOf(at)));

/**
 * @param {Sent} message
 * @param {Track} track
 */
function progress(message, { recipient, outcome, at, replied_at, why, is_mended_by_vouching }) {
  const [state, name] = SECOND_STEP[outcome];
  return el(
    "div",
    { class: "recipient" },
    message.tracks.length > 1 && el("h4", {}, el("bdi", {}, recipient)),
    el(
      "ol",
      { class: "journey" },
      step("done", t("Left"), message.left_at),
      step(state, name, outcome === "faded" ? null : at),
      step(replied_at ? "done" : "ahead", replied_at ? t("Replied") : t("No reply"), replied_at),
    ),
    outcome === "collected" &&
      el("p", { class: "quiet small" }, t("Their assistant has it. They may not have seen it.")),
    why && el("p", { class: "quiet small" }, why),
    is_mended_by_vouching && el("a", { class: "button plain", href: "#settings/voices" }, t("Confirm their voice")),
  );
}

/** @param {Sent} message */
function tile(message) {
  const { message_id, words, tracks } = message;
  const isLive = words !== null && !hasFaded(message);
  const names = tracks.map(({ recipient }) => recipient).join(", ");
  const title = message.is_reply ? t("Reply to {names}", { names }) : t("For {names}", { names });
  return el(
    "article",
    { id: `out-${message_id}`, class: "tile letter", "aria-label": title },
    heading(title, isLive ? t("Fades {time}", { time: timeOf(message.fades_at) }) : "", message.is_urgent),
    isLive ? quotation(words) : el("p", { class: "quiet" }, t("The words have faded.")),
    tracks.map((each) => progress(message, each)),
    isLive &&
      message.may_withdraw &&
      el("div", { class: "row" }, actButton(t("Withdraw"), "cancel_message", { message_id })),
  );
}

/** The receipts that the hub has been told of, by the message and how far it had come. */
const reported = new Set();

/**
 * A receipt that has been on screen need not be spoken at home as well.
 * @param {Mailbox} mailbox
 */
export function reportSeen({ sent }) {
  for (const { message_id, untold, tracks } of sent) {
    const news = JSON.stringify([untold, tracks]);
    if (!untold.length || reported.has(news) || !isOnScreen(`out-${message_id}`)) continue;
    reported.add(news);
    callTool("mark_read", { message_ids: untold }, { isQuiet: true });
  }
}

/**
 * The ids of those that this page has shown as waiting or as news. They stay in place once they are settled.
 * @type {Set<string>}
 */
const followed = new Set();

/**
 * @param {Mailbox} mailbox
 */
export function sent({ sent }) {
  const outbox = sendingTiles();
  for (const each of sent) if (each.may_withdraw || each.untold.length) followed.add(each.message_id);
  const shown = sent.filter((each, place) => followed.has(each.message_id) || (place < LATEST && !hasFaded(each)));
  const older = sent.filter((each) => !shown.includes(each));
  const note = zoneNote(hubNow());
  if (!(sent.length || outbox.length)) return null;
  return section(
    t("Left by you"),
    note && el("p", { class: "quiet small zone-note" }, note),
    el("div", { class: "tiles" }, outbox, shown.map(tile)),
    older.length > 0 &&
      folded(
        "sent-older",
        t("Older messages ({count})", { count: older.length }),
        el("div", { class: "tiles" }, older.map(tile)),
      ),
  );
}
