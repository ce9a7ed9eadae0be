// The controls that the Family Board's panels and the plan card share.
// Each calls a tool, and the card is then drawn again from what the server says.
import { el } from "../dom.js";
import { holdingTap } from "../taps.js";
import { callTool, canCallTools, isField, isOnItsOwn, openLink, report, show, showing } from "./card.js";

/** @import { Arguments, Attributes, Children, Choice, Content, EventOn } from "../types.js" */

/** @typedef {(...values: string[]) => Promise<boolean>} Submitted Gives whether the values were accepted. */

// How many calls are under way. A board that was fetched meanwhile may be out of date.
let acting = 0;

/**
 * Calls a tool and shows what came of it. Gives whether it succeeded.
 * @param {string} name
 * @param {Arguments} args
 */
export const act = (name, args) => holdingTap(callAndShow(name, args));

/**
 * @param {string} name
 * @param {Arguments} args
 */
async function callAndShow(name, args) {
  acting += 1;
  const done = await callTool(name, args);
  acting -= 1;
  if (!done) return false;
  report(done.text);
  /** @type {(Content & { is_whole?: boolean }) | undefined} */
  const shown = showing();
  // A tool's result holds only what it changed. Nothing is shown if the host has closed the card meanwhile.
  if (shown?.is_whole) await refresh();
  else if (shown) show(done);
  return true;
}

let asked = 0;

/** Fetches the whole board and draws it, unless something newer is on its way. */
export async function refresh() {
  const number = ++asked;
  const board = await callTool("get_board", {}, { isQuiet: true });
  if (board && number === asked && !acting) show(board);
}

/**
 * @param {string} label
 * @param {string} name The tool to call.
 * @param {Arguments} args
 * @param {Attributes} attributes
 */
export function actButton(label, name, args, attributes = {}) {
  /** @param {EventOn<HTMLButtonElement>} event */
  const click = async ({ currentTarget }) => {
    currentTarget.disabled = true;
    await act(name, args);
    currentTarget.disabled = false;
  };
  return canCallTools() && el("button", { ...attributes, click }, label);
}

/**
 * A row of controls that is submitted by its button or by Enter. It is not a form, since a sandbox submits none.
 * @param {string} action The button's label.
 * @param {Submitted} submitted
 * @param {(HTMLInputElement | HTMLSelectElement)[]} controls
 */
export function entry(action, submitted, ...controls) {
  const submit = async () => {
    if (!controls.every((each) => each.reportValidity())) return;
    if (!(await submitted(...controls.map((each) => each.value.trim())))) return;
    for (const { id } of controls) {
      const control = document.getElementById(id);
      if (isField(control)) control.value = control.dataset.initial ?? control.value;
    }
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => event.key === "Enter" && event.target instanceof HTMLInputElement && submit();
  return (
    canCallTools() && el("div", { class: "row entry", keydown }, controls, el("button", { click: submit }, action))
  );
}

/**
 * @param {string} id
 * @param {string} label
 * @param {Attributes} attributes
 */
export function textBox(id, label, attributes = {}) {
  const initial = String(attributes.value ?? "");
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

/**
 * @param {string} id
 * @param {string} label
 * @param {Choice[]} options
 */
export function choiceBox(id, label, options, chosen = options[0]?.[0]) {
  /** @param {Choice} choice */
  const each = ([value, text]) => el("option", { value, selected: value === chosen }, text);
  return el("select", { id, "aria-label": label, "data-initial": chosen }, options.map(each));
}

/**
 * A checkbox that goes back to how it was if the change is refused.
 * @param {string} id
 * @param {boolean} checked
 * @param {(isChecked: boolean) => Promise<boolean>} changed Gives whether the change was made.
 */
export function tickBox(id, checked, changed, disabled = false) {
  /** @param {EventOn<HTMLInputElement>} event */
  const change = async ({ currentTarget }) => {
    if (!(await changed(currentTarget.checked))) currentTarget.checked = checked;
  };
  return el("input", { id, type: "checkbox", checked, disabled, change });
}

/**
 * @param {string} id
 * @param {string} summary
 * @param {Children[]} content
 */
export const folded = (id, summary, ...content) => el("details", { id }, el("summary", {}, summary), ...content);

/**
 * @param {string} title
 * @param {Children[]} content
 */
export const section = (title, ...content) =>
  el("section", { "aria-label": title }, el("h2", { class: "eyebrow" }, title), ...content);

/**
 * Says where to sign in, since neither an agent's host nor the display is signed in as anyone.
 * @param {{ board_url: string | null }} board
 * @param {string} what
 */
export function signInHint(board, what) {
  if (isOnItsOwn || !board.board_url)
    return el("p", { class: "quiet small" }, `${what} on the Family Board, signed in on their own phone.`);
  return el("p", { class: "small" }, `${what} on the signed-in page: `, openLink(board.board_url));
}
