// The message card: how far a message has come, from being left to being heard and answered.

import { route, runCard, withdrawButton } from "../../../server/web/cards/card.js";
import { moment } from "../../../server/web/controls/time.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";

/** @import { Child } from "../../../server/web/types.js" */
/** @import { Progress, Saved, Status } from "./types.js" */

/** @typedef {Progress & { isPlaying?: boolean }} Exchange A message and its reply, as they are drawn. */

const TITLES = {
  waiting: t("Waiting"),
  held: t("Held"),
  heard: t("Heard"),
  read: t("Read"),
  collected: t("Collected"),
  declined: t("Not passed on"),
  faded: t("Faded unheard"),
};

/**
 * @param {string} name
 * @param {"done" | "current" | "ahead" | "missed"} state
 * @param {string} detail
 */
function step(name, state, detail) {
  return el("li", { class: state }, el("b", {}, name), el("span", {}, detail));
}

/** @param {Exchange} exchange */
function hearing({ outcome, at, left_at, isPlaying }) {
  if (isPlaying) return step(t("Heard"), "current", t("now"));
  if (outcome === "declined") return step(t("Heard"), "missed", t("not taken"));
  if (outcome === "waiting" || !at) return step(t("Heard"), "ahead", t("not yet"));
  if (outcome === "held") return step(t("Heard"), "ahead", t("after {time}", { time: moment(at, left_at) }));
  return step(
    outcome === "faded" ? t("Faded") : TITLES[outcome],
    outcome === "faded" ? "missed" : "done",
    moment(at, left_at),
  );
}

/**
 * @param {string} title
 * @param {Exchange} progress
 * @param {Child} [action]
 */
function exchange(title, progress, action) {
  const { sender, recipient, left_at, replied_at, text, reply, why } = progress;
  const words = reply ?? text;
  return el(
    "article",
    {},
    el("h1", { class: "eyebrow" }, title),
    reply ? route(recipient, sender) : route(sender, recipient),
    words && el("blockquote", { dir: "auto", class: words.length > 90 && "long" }, words),
    el(
      "ol",
      { class: "steps" },
      step(t("Left"), "done", moment(left_at)),
      hearing(progress),
      replied_at ? step(t("Reply"), "done", moment(replied_at, left_at)) : step(t("Reply"), "ahead", t("none yet")),
    ),
    why && el("p", { class: "why" }, why),
    action,
  );
}

/** @param {Saved} message */
function saved(message) {
  const { sender, recipient, saved_at, deliver_after } = message;
  if (message.isWithdrawn)
    return el("article", {}, el("h1", { class: "eyebrow" }, t("Withdrawn")), route(sender, recipient));
  const outcome = deliver_after ? "held" : "waiting";
  return exchange(
    message.is_reply ? t("Reply saved") : t("Saved"),
    {
      sender,
      recipient,
      text: message.message,
      left_at: saved_at,
      outcome,
      at: deliver_after,
      replied_at: null,
      reply: null,
    },
    withdrawButton(message.message_id, recipient, () => (message.isWithdrawn = true)),
  );
}

/** @param {Progress} progress */
function reported(progress) {
  const title = progress.reply ? t("Reply") : progress.text ? t("Passed on") : TITLES[progress.outcome];
  return exchange(title, { ...progress, isPlaying: Boolean(progress.text) });
}

/** @param {Saved | Status} content */
function draw(content) {
  if ("message_id" in content) return saved(content);
  return content.progress.length ? content.progress.map(reported) : el("p", { class: "lead" }, content.text);
}

runCard("message-card", draw);
