// The line above the tabs that says what has just happened.
import { $, el } from "../dom.js";
import { patch } from "../patch.js";
import { t } from "../translate.js";

/** @import { ReportOptions } from "../types.js" */

const SHOWN_MS = 8000;

/** @type {number | undefined} */
let timer;

/**
 * A failure stays until it is closed or replaced, since the person may have looked away.
 * @param {string} text
 * @param {ReportOptions} options
 */
export function report(text, { hasFailed = false, undo } = {}) {
  const notice = document.getElementById("notice");
  if (!notice) return;
  const close = () => report("");
  const undoOnce = () => {
    close();
    undo?.();
  };
  // Its buttons are about to go, and would take the keyboard's place with them.
  if (!text && notice.matches(":focus-within")) $("panels").focus({ preventScroll: true });
  notice.className = text ? `notice ${hasFailed ? "failed" : ""}` : "";
  // A long one scrolls, and the keyboard must be able to do that too.
  Object.assign($("notice-text"), { textContent: text, tabIndex: text ? 0 : -1 });
  patch(
    $("notice-buttons"),
    undo && el("button", { id: "notice-undo", click: undoOnce }, t("Undo")),
    text && el("button", { id: "notice-close", class: "bare", "aria-label": t("Close the notice"), click: close }, "×"),
  );
  clearTimeout(timer);
  if (text && !hasFailed)
    timer = setTimeout(() => notice.matches(":focus-within") || close(), SHOWN_MS * (undo ? 2 : 1));
}
