// The viewer's own messages. A new one stays sealed until it is tapped, and counts as read once its words are on screen.
import { enqueue } from "../../../server/web/app/calls.js";
import { kept } from "../../../server/web/app/storage.js";
import { folded, section, whileBusy } from "../../../server/web/controls/controls.js";
import { callTool, redraw } from "../../../server/web/controls/surface.js";
import { el } from "../../../server/web/dom.js";
import { holdingTap } from "../../../server/web/taps.js";
import { t, tNodes } from "../../../server/web/translate.js";
import { cancelDictation } from "./dictation.js";
import { KEPT_MS, send } from "./outbox.js";
import { hasFaded, heading, isOnScreen, quotation, timeOf } from "./pieces.js";
import { writingBox } from "./writing.js";

/** @import { Mailbox, Received } from "./types.js" */

/** Begins the key of each message that is being answered. It is kept without its words, which the reply may outlast. */
const REPLYING = "replying:";
/** @type {Record<string, ((time: string) => string) | undefined>} */
const HOW = {
  heard: (time) => t("Heard at home {time}", { time }),
  read: (time) => t("Read {time}", { time }),
  collected: (time) => t("Collected by your assistant {time}", { time }),
};

/**
 * The ids of those that were opened on this page, and whether the hub has been told that they were shown.
 * One with a half-written reply is open from the start.
 * @type {Map<string, boolean>}
 */
const opened = new Map(kept.keys(REPLYING).map((key) => [key.slice(REPLYING.length), true]));

/** @param {string} id */
async function open(id) {
  if (!(await holdingTap(callTool("open_message", { message_id: id })))) return;
  opened.set(id, false);
  redraw();
  document.getElementById(`words-${id}`)?.focus();
}

export function reportRead() {
  for (const [id, isReported] of opened) {
    if (isReported || !isOnScreen(`words-${id}`)) continue;
    opened.set(id, true);
    enqueue("mark_read", { message_ids: [id] });
  }
}

/**
 * @param {Received} message
 * @param {number} limit
 */
function replying(message, limit) {
  const { message_id, sender, may_reply } = message;
  const [id, key] = [`reply-${message_id}`, REPLYING + message_id];
  if (!sender) return null;
  const closed =
    !may_reply && el("p", { class: "quiet small" }, t("{name} isn’t taking messages from you.", { name: sender }));
  if (closed && !kept.get(key)) return closed;
  const begin = () => {
    kept.set(key, { ...message, words: null, in_answer_to: null }, KEPT_MS);
    redraw();
    document.getElementById(id)?.focus();
  };
  if (!kept.get(key))
    return el("div", { class: "row" }, el("button", { id: `${id}-send`, click: begin }, t("Reply|a button")));
  /** @param {string} words */
  const reply = (words) => {
    kept.delete(key);
    send("reply_to_message", { message_id, reply: words }, { to: sender, words, box: id });
  };
  const drop = () => {
    kept.delete(key);
    cancelDictation();
    redraw();
  };
  const box = writingBox({
    id,
    label: t("Your reply to {name}", { name: sender }),
    limit,
    action: t("Send reply"),
    send: reply,
  });
  return [closed, ...box, el("button", { class: "plain", click: drop }, t("Don’t reply"))];
}

/** @param {Received} message */
function history({ outcome, at, replied_at }) {
  const steps = [
    outcome && at && HOW[outcome]?.(timeOf(at)),
    replied_at && t("You replied {time}", { time: timeOf(replied_at) }),
  ];
  return el("p", { class: "quiet small" }, steps.filter(Boolean).join(" · ") || t("Opened"));
}

/**
 * @param {Received} message
 * @param {number} limit
 * @param {boolean} isGone
 */
function tile(message, limit, isGone) {
  const { message_id: id, sender, words, in_answer_to, outcome } = message;
  const name = sender ?? t("someone at home|after From");
  const title = message.is_reply ? t("Reply from {name}", { name }) : t("From {name}", { name });
  const isOpen = isGone || (words !== null && (outcome || opened.has(id)));
  const said =
    words === null
      ? el("p", { class: "quiet" }, t("The words have faded, or were withdrawn."))
      : quotation(words, { id: `words-${id}`, tabindex: -1 });
  return el(
    "article",
    { id: `in-${id}`, class: `tile letter${isOpen ? "" : " sealed"}`, "aria-label": title },
    heading(title, timeOf(message.left_at), message.is_urgent),
    in_answer_to &&
      el("p", { class: "quiet small earlier" }, tNodes("You: {words}", { words: el("bdi", {}, in_answer_to) })),
    isOpen
      ? [said, history(message), replying(message, limit)].flat()
      : el("button", { id: `open-${id}`, class: "primary", click: whileBusy(() => open(id)) }, t("Read|a button")),
  );
}

/** @param {Mailbox} mailbox */
export const unread = ({ inbox }) => inbox.filter((each) => !each.outcome && !hasFaded(each));

/**
 * What is new goes first on the tab, and stays there once it is read. The rest is folded away further down.
 * @param {Mailbox} mailbox
 */
export function inbox({ inbox, most_characters }) {
  const live = inbox.filter((each) => !hasFaded(each));
  const answered = kept.keys(REPLYING).map((key) => /** @type {Received} */ (kept.get(key)));
  const gone = answered.filter(({ message_id }) => !live.some((each) => each.message_id === message_id));
  const all = [...live, ...gone];
  const fresh = all.filter(({ outcome, message_id }) => !outcome || opened.has(message_id));
  const earlier = all.filter((each) => !fresh.includes(each));
  /** @param {Received[]} messages */
  const tiles = (messages) =>
    el(
      "div",
      { class: "tiles" },
      messages.map((each) => tile(each, most_characters, gone.includes(each))),
    );
  return {
    fresh: fresh.length > 0 && section(t("New for you"), tiles(fresh)),
    earlier:
      earlier.length > 0 &&
      folded("inbox-earlier", t("Earlier messages for you ({count})", { count: earlier.length }), tiles(earlier)),
  };
}
