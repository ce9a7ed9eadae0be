// Asks before something that cannot be undone. The browser's own `confirm` would stall the page's live connection.
import { el } from "../dom.js";
import { holdingTap } from "../taps.js";
import { t } from "../translate.js";

// The second tap of a double tap comes within this time, and must not answer what the first one asked.
const DOUBLE_TAP_MS = 500;

/**
 * Gives true if the person agrees. While one question is open, another gives false.
 * @param {{ title: string, text: string | string[], action: string }} question Several texts are shown as a list.
 * @returns {Promise<boolean>}
 */
export function ask({ title, text, action }) {
  if (document.querySelector("dialog.confirm")) return Promise.resolve(false);
  /** @param {string} line */
  const point = (line) => el("li", {}, line);
  const answers = [
    el("button", { value: "", "aria-disabled": "true" }, t("Cancel")),
    el("button", { value: "yes", class: "danger", "aria-disabled": "true" }, action),
  ];
  /** @param {MouseEvent} event A detail of 0 is from the keyboard. */
  const click = (event) => event.detail && answers[0].hasAttribute("aria-disabled") && event.preventDefault();
  const dialog = el(
    "dialog",
    { class: "confirm", "aria-labelledby": "confirm-title", "aria-describedby": "confirm-text" },
    el("h2", { id: "confirm-title", tabindex: -1, autofocus: true }, title),
    el("div", { id: "confirm-text" }, Array.isArray(text) ? el("ul", {}, text.map(point)) : el("p", {}, text)),
    el("form", { method: "dialog", class: "row", click }, answers),
  );
  document.body.appendChild(dialog).showModal();
  setTimeout(() => {
    for (const each of answers) each.removeAttribute("aria-disabled");
  }, DOUBLE_TAP_MS);
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      // Nor may the second tap of an answer land on what the dialog covered.
      holdingTap(Promise.resolve());
      resolve(dialog.returnValue === "yes");
    });
  });
}
