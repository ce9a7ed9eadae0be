// Typed requests. Each stays above the box until the hub has answered it, or somebody discards it.
import { $, el } from "../dom.js";
import { t } from "../translate.js";
import * as conversation from "./conversation.js";
import { whyUnanswered } from "./guidance.js";
import { Missed } from "./link.js";
import { notify, state } from "./state.js";
import { recall, remember } from "./stored.js";

const MOST_WAITING = 3;

const box = $("text", HTMLInputElement);
const list = $("unsent");

/** The demo's "Speaking now". */
export const speaker = () => (state.setup?.demo && $("speaker", HTMLInputElement).value.trim()) || null;

export const isUnderWay = () => Boolean(list.querySelector(".sending"));

/**
 * @param {string} text
 * @param {HTMLElement} row
 */
export async function send(text, row = addRow(text)) {
  const sending = new AbortController();
  row.className = "sending";
  row.addEventListener("discard", () => sending.abort());
  explain(row, t("Sending…"));
  try {
    const answer = await state.link.request("text", { text, speaker: speaker() }, sending.signal);
    remove(row);
    conversation.catchUp(answer);
  } catch (error) {
    row.className = error instanceof Missed && error.why === "faded" ? "done" : "failed";
    explain(row, whyUnanswered(error));
  }
}

/** @param {string} text */
function addRow(text) {
  const again = () => {
    box.focus();
    if (row.className === "failed") send(text, row);
  };
  const discard = () => {
    row.dispatchEvent(new Event("discard"));
    remove(row);
  };
  const row = el(
    "li",
    {},
    el("p", {}, el("q", { dir: "auto" }, text), el("span", { class: "why" })),
    el("button", { type: "button", class: "again", click: again }, t("Send again")),
    el("button", { type: "button", class: "discard", click: discard }, t("Dismiss")),
  );
  return list.appendChild(row);
}

/**
 * @param {HTMLElement} row
 * @param {string} text
 */
function explain(row, text) {
  row.querySelector(".why")?.replaceChildren(text);
}

/** @param {HTMLElement} row */
function remove(row) {
  if (row.contains(document.activeElement)) box.focus();
  row.remove();
}

$("typing").onsubmit = (event) => {
  event.preventDefault();
  if (!box.value.trim()) return;
  if (list.children.length >= MOST_WAITING) return notify(t("Send or dismiss the earlier ones first."));
  send(box.value);
  box.value = "";
};

// The page reloads itself after an upgrade, and people reload one that seems stuck.
addEventListener("pagehide", () => {
  const unsent = [...list.querySelectorAll("li:not(.done) q")].map((each) => each.textContent);
  remember("typed", box.value || unsent.length ? JSON.stringify([box.value, ...unsent]) : null, "sessionStorage");
});
addEventListener("pageshow", ({ persisted }) => {
  /** @type {string[]} */
  const [draft = "", ...unsent] = persisted ? [] : JSON.parse(recall("typed", "sessionStorage") ?? "[]");
  remember("typed", null, "sessionStorage");
  if (!box.value) box.value = draft;
  for (const row of unsent.map(addRow)) {
    row.className = "failed";
    explain(row, whyUnanswered(new Missed("unknown")));
  }
});
