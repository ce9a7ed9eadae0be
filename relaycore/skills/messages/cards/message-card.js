import { moment, route, runCard, withdrawButton } from "../../../server/web/cards/card.js";
import { el } from "../../../server/web/dom.js";

const TITLES = { waiting: "Waiting", held: "Held", heard: "Heard", collected: "Collected", faded: "Faded unheard" };

function step(name, state, detail) {
  return el("li", { class: state }, el("b", {}, name), el("span", {}, detail));
}

function hearing({ outcome, at, left_at, isPlaying }) {
  if (isPlaying) return step("Heard", "current", "now");
  if (outcome === "waiting") return step("Heard", "ahead", "not yet");
  if (outcome === "held") return step("Heard", "ahead", `after ${moment(at, left_at)}`);
  return step(
    outcome === "faded" ? "Faded" : TITLES[outcome],
    outcome === "faded" ? "missed" : "done",
    moment(at, left_at),
  );
}

function exchange(title, progress, action) {
  const { sender, recipient, left_at, replied_at, text, reply } = progress;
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
      step("Left", "done", moment(left_at)),
      hearing(progress),
      replied_at ? step("Reply", "done", moment(replied_at, left_at)) : step("Reply", "ahead", "none yet"),
    ),
    action,
  );
}

function saved(message) {
  const { sender, recipient, saved_at, deliver_after } = message;
  if (message.isWithdrawn)
    return el("article", {}, el("h1", { class: "eyebrow" }, "Withdrawn"), route(sender, recipient));
  const outcome = deliver_after ? "held" : "waiting";
  return exchange(
    message.is_reply ? "Reply saved" : "Saved",
    { sender, recipient, text: message.message, left_at: saved_at, outcome, at: deliver_after },
    withdrawButton(message.message_id, recipient, () => (message.isWithdrawn = true)),
  );
}

function reported(progress) {
  const title = progress.reply ? "Reply" : progress.text ? "Passed on" : TITLES[progress.outcome];
  return exchange(title, { ...progress, isPlaying: Boolean(progress.text) });
}

runCard("message-card", (content) => {
  if (content.message_id) return saved(content);
  return content.progress.length ? content.progress.map(reported) : el("p", { class: "lead" }, content.text);
});
