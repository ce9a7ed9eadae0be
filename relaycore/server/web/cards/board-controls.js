// The board's controls. Each calls a tool, and the board is then drawn again from what the server says.
import { el } from "../dom.js";
import { holdingTap } from "../taps.js";
import { callTool, canCallTools, isOnItsOwn, openLink, report, show, showing } from "./card.js";

let acting = 0;

/** Returns whether it was done. */
export const act = (name, args) => holdingTap(callAndShow(name, args));

async function callAndShow(name, args) {
  acting += 1;
  const done = await callTool(name, args);
  acting -= 1;
  if (!done) return false;
  report(done.text);
  await (showing().is_whole ? refresh() : show(done));
  return true;
}

let asked = 0;

export async function refresh() {
  const number = ++asked;
  const board = await callTool("get_board", {}, { isQuiet: true });
  if (board && number === asked && !acting) show(board);
}

export function actButton(label, name, args, attributes = {}) {
  const click = async ({ currentTarget }) => {
    currentTarget.disabled = true;
    await act(name, args);
    currentTarget.disabled = false;
  };
  return canCallTools() && el("button", { ...attributes, click }, label);
}

/** A host's sandbox submits no forms, so this is a row that acts on its button or on Enter. */
export function entry(action, submitted, ...controls) {
  const submit = async () => {
    if (!controls.every((each) => each.reportValidity())) return;
    if (!(await submitted(...controls.map((each) => each.value.trim())))) return;
    for (const { id } of controls) {
      const control = document.getElementById(id);
      if (control) control.value = control.dataset.initial ?? control.value;
    }
  };
  const keydown = (event) => event.key === "Enter" && event.target.tagName === "INPUT" && submit();
  return (
    canCallTools() && el("div", { class: "row entry", keydown }, controls, el("button", { click: submit }, action))
  );
}

export function textBox(id, label, attributes = {}) {
  const initial = attributes.value ?? "";
  return el("input", {
    id,
    "aria-label": label,
    placeholder: label,
    required: true,
    autocomplete: "off",
    "data-initial": initial,
    ...attributes,
  });
}

/** `options` are pairs of a value and its label. */
export function choiceBox(id, label, options, chosen = options[0]?.[0]) {
  const each = ([value, text]) => el("option", { value, selected: value === chosen }, text);
  return el("select", { id, "aria-label": label, "data-initial": chosen }, options.map(each));
}

export const folded = (id, summary, ...content) => el("details", { id }, el("summary", {}, summary), ...content);

export const section = (title, ...content) =>
  el("section", { "aria-label": title }, el("h2", { class: "eyebrow" }, title), ...content);

/** Neither an agent's host nor the display is signed in as anyone. */
export function signInHint(board, what) {
  if (isOnItsOwn || !board.board_url)
    return el("p", { class: "quiet small" }, `${what} on the Family Board, signed in on their own phone.`);
  return el("p", { class: "small" }, `${what} on the signed-in page: `, openLink(board.board_url));
}
