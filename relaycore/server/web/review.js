// The dialog that asks a person to confirm what a tool is about to do. MCP calls this elicitation.
import { surface } from "./controls/surface.js";
import { el } from "./dom.js";
import { t } from "./translate.js";

/** @import { Action, Attributes, EventOn, Question, ToolResult } from "./types.js" */

const SECONDS_TO_ANSWER = 60;
// The dialog may open under a finger that is tapping twice. For this long its buttons take no tap.
const SETTLING_MS = 600;
/** @type {((action: Action | null) => void) | null} */
let settleReview = null;

/**
 * The question in a tool's result, if it is one.
 * @param {ToolResult} result
 * @returns {Question | null}
 */
export function questionIn(result) {
  const request = result.resultType === "input_required" && result.inputRequests?.confirm;
  return request ? { message: request.params.message } : null;
}

/**
 * Shows the question and gives the answer: "cancel" if time runs out, and null if it was answered by voice or text.
 * @param {Question} question
 * @returns {Promise<Action | null>}
 */
export function putToPerson({ message, seconds = SECONDS_TO_ANSWER }) {
  endReview(null);
  /**
   * @param {string} label
   * @param {Action} action
   * @param {Attributes} [attributes]
   */
  const choice = (label, action, attributes) => {
    /** @param {EventOn<HTMLElement>} event */
    const click = ({ currentTarget }) => currentTarget.hasAttribute("aria-disabled") || endReview(action);
    return el("button", { ...attributes, "aria-disabled": "true", click }, label);
  };
  const bar = el("div", { class: "time-left", "--seconds": `${seconds}s` });
  const lines = message.split("\n").map((line) => el("p", { dir: "auto" }, line));
  const choices = el(
    "div",
    { class: "row" },
    choice(t("Yes, confirm"), "accept", { class: "primary" }),
    choice(t("No"), "decline"),
  );
  const cancel = () => endReview("cancel");
  /** @param {KeyboardEvent} event */
  const keydown = (event) => event.key === "Escape" && cancel();
  const form = el(
    "dialog",
    { class: "review", "aria-label": t("Confirm the plan"), keydown, cancel },
    el("div", { tabindex: 0, autofocus: true }, lines),
    bar,
    choices,
  );
  document.body.append(form);
  // On a display it is not modal, so that the answer can also be spoken or typed.
  if (surface.isApp) form.showModal();
  else form.show();
  setTimeout(() => {
    for (const button of choices.children) button.removeAttribute("aria-disabled");
  }, SETTLING_MS);
  const timer = setTimeout(cancel, seconds * 1000);
  return new Promise((resolve) => {
    settleReview = (action) => {
      clearTimeout(timer);
      // Closing gives the focus back to where it was.
      form.close();
      form.remove();
      resolve(action);
    };
  });
}

/**
 * Closes the dialog, if it is open, with this answer.
 * @param {Action | null} action
 */
export function endReview(action) {
  settleReview?.(action);
  settleReview = null;
}
