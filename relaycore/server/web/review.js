// The form by which a page, as an MCP host, puts a tool's question to the person in front of it.
import { el } from "./dom.js";

const SECONDS_TO_ANSWER = 60;
let settleReview = null;

/** The question in a tool's result, if it is one. */
export function questionIn(result) {
  return result.resultType === "input_required" ? { message: result.inputRequests.confirm.params.message } : null;
}

/** Gives "accept", "decline" or "cancel", which silence is too. Gives null if it was answered in another way. */
export function putToPerson({ message, seconds = SECONDS_TO_ANSWER }) {
  endReview(null);
  const choice = (label, action, attributes) => el("button", { ...attributes, click: () => endReview(action) }, label);
  const bar = el("div", { class: "time-left", "--seconds": `${seconds}s` });
  const lines = message.split("\n").map((line) => el("p", { dir: "auto" }, line));
  const choices = el(
    "div",
    { class: "row" },
    choice("Yes, confirm", "accept", { class: "primary" }),
    choice("No", "decline"),
  );
  const keydown = (event) => event.key === "Escape" && endReview("cancel");
  // It is not modal, so that the answer can also be spoken or typed.
  const form = el(
    "dialog",
    { class: "review", "aria-label": "Confirm the plan", keydown },
    el("div", { tabindex: 0, autofocus: true }, lines),
    bar,
    choices,
  );
  document.body.appendChild(form).show();
  const timer = setTimeout(() => endReview("cancel"), seconds * 1000);
  return new Promise((resolve) => {
    settleReview = (action) => {
      clearTimeout(timer);
      form.remove();
      resolve(action);
    };
  });
}

export function endReview(action) {
  settleReview?.(action);
  settleReview = null;
}
