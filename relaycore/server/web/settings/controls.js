// The settings page's forms, and its calls to `relaycore/server/managing.py`.
import { $, el, withoutCode } from "../dom.js";
import { holdingTap } from "../taps.js";

const OUTCOME_MS = 6000;

export const WAKE_MODES = {
  wake_word: "The wake word every time",
  follow_up: "Follow-up: 8 seconds without it",
  always: "Always listening",
};

let outcomeTimer;

function report(text, hasFailed) {
  $("outcome").textContent = text;
  $("outcome").classList.toggle("failed", hasFailed);
  clearTimeout(outcomeTimer);
  if (!hasFailed) outcomeTimer = setTimeout(() => ($("outcome").textContent = ""), OUTCOME_MS);
}

/** Gives the server's answer, or shows why there is none and gives null. */
export async function call(path, fields) {
  const request = fields && {
    method: "POST",
    body: JSON.stringify(fields),
    headers: { "Content-Type": "application/json" },
  };
  const response = await fetch(`/settings/${path}`, request).catch(() => null);
  if (response?.status === 401) location.reload();
  const answer = await response?.json().catch(() => null);
  if (response?.ok) return answer;
  const reason = withoutCode(answer?.error ?? "The server cannot be reached. Nothing was changed.");
  report(reason[0].toUpperCase() + reason.slice(1), true);
  return null;
}

/** A refused change leaves the page as it is, with whatever was typed. */
export async function change(path, fields, done, question) {
  if (question && !confirm(question)) return;
  const state = await holdingTap(call(path, fields));
  if (!state) return;
  document.dispatchEvent(new CustomEvent("changed", { detail: state }));
  report(done, false);
}

export async function showLink(title, id) {
  const made = await call("link", { id });
  if (!made) return;
  $("link-title").textContent = title;
  $("qr").src = made.qr;
  $("address").textContent = made.link;
  $("certificate").hidden = !made.certificate;
  $("certificate").querySelector("a").href = made.certificate ?? "";
  $("link").showModal();
}

export const button = (label, click, kind) => el("button", { type: "button", class: kind, click }, label);

const field = (label, control) => el("label", { class: "field" }, el("span", {}, label), control);

export function textField(label, name, value = "", required = true, maxlength = 40) {
  return field(label, el("input", { name, value, required, maxlength, autocomplete: "off" }));
}

/** `options` are pairs of a value and its label. */
export function choiceField(label, name, options, chosen) {
  const each = ([value, text]) => el("option", { value, selected: value === (chosen ?? "") }, text);
  return field(label, el("select", { name }, options.map(each)));
}

export function form(action, submitted, ...fields) {
  const submit = (event) => {
    event.preventDefault();
    submitted(Object.fromEntries(new FormData(event.target)));
  };
  return el("form", { class: "row", submit }, fields, el("button", {}, action));
}
