// The dialog that asks a person to confirm what a tool is about to do. MCP calls this elicitation.
import { el } from "./dom.js";

/** @import { Action, Attributes, Question, ToolResult } from "./types.js" */

const SECONDS_TO_ANSWER = 60;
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
  const choice = (label, action, attributes) => el("button", { ...attributes, click: () => endReview(action) }, label);
  const bar = el("div", { class: "time-left", "--seconds": `${seconds}s` });
  const lines = message.split("\n").map((line) => el("p", { dir: "auto" }, line));
  const choices = el(
    "div",
    { class: "row" },
    choice("Yes, confirm", "accept", { class: "primary" }),
    choice("No", "decline"),
  );
  /** @param {KeyboardEvent} event */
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

/**
 * Closes the dialog, if it is open, with this answer.
 * @param {Action | null} action
 */
export function endReview(action) {
  settleReview?.(action);
  settleReview = null;
}
