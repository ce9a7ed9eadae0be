// The controls that the phone app and the cards share. Each calls a tool, and the page then shows what the hub says.
import { el } from "../dom.js";
import { isEdited, isField, resetField } from "../patch.js";
import { holdingTap } from "../taps.js";
import { callTool, canCallTools, report, surface } from "./surface.js";

/** @import { Field } from "../patch.js" */
/** @import { Arguments, Attributes, Child, Children, Choice, EventOn } from "../types.js" */

/** @typedef {(...values: string[]) => Promise<unknown>} Submitted Gives something falsy if the values were refused. */

/**
 * Calls a tool and says what came of it. Gives its result, or null if it failed.
 * @param {string} name
 * @param {Arguments} args
 */
export const act = (name, args) => holdingTap(callAndShow(name, args));

/**
 * @param {string} name
 * @param {Arguments} args
 */
async function callAndShow(name, args) {
  const result = await callTool(name, args);
  if (!result) return null;
  report(result.text);
  await surface.changed?.(result);
  return result;
}

/**
 * A listener for a button, which looks busy and ignores taps until the work is done. It keeps the keyboard's focus.
 * @param {() => Promise<unknown>} work
 */
export function whileBusy(work) {
  /** @param {EventOn<HTMLElement>} event */
  return async ({ currentTarget: button }) => {
    if (button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", "true");
    await work().finally(() => button.removeAttribute("aria-busy"));
  };
}

/**
 * @param {string} label
 * @param {string} name The tool to call.
 * @param {Arguments} args
 * @param {Attributes} attributes
 */
export function actButton(label, name, args, attributes = {}) {
  const commits = JSON.stringify([name, args]);
  const click = whileBusy(() => act(name, args));
  return canCallTools() && el("button", { type: "button", "data-commits": commits, ...attributes, click }, label);
}

/**
 * A box that starts empty is emptied at once, so that the next entry can be typed while this one is on its way.
 * It gets its text back if that is refused. Any other field keeps what was entered until the hub has it.
 * @param {Field[]} fields
 * @param {Submitted} submitted
 */
async function submit(fields, submitted) {
  if (!fields.every((each) => each.reportValidity())) return;
  const sent = new Map(fields.map((each) => [each, each.value]));
  const emptied = fields.filter((each) => "defaultValue" in each && !each.defaultValue);
  emptied.forEach(resetField);
  const isAccepted = await submitted(...[...sent.values()].map((each) => each.trim()));
  for (const [field, value] of sent) {
    if (!emptied.includes(field)) {
      if (isAccepted && field.value === value) resetField(field);
    } else if (!isAccepted) {
      if (!isEdited(field)) field.value = value;
      else if (field.type === "text" && value) field.value = `${value}, ${field.value}`;
    }
  }
}

/**
 * A row of controls that is submitted by its button or by Enter. It is not a form, since a sandbox submits none.
 * @param {string} action The button's label.
 * @param {Submitted} submitted
 * @param {Field[]} controls Each needs an id.
 */
export function entry(action, submitted, ...controls) {
  const send = () => submit(controls.map(({ id }) => document.getElementById(id)).filter(isField), submitted);
  /** @param {KeyboardEvent} event */
  const keydown = (event) =>
    event.key === "Enter" && !event.isComposing && event.target instanceof HTMLInputElement && send();
  const button = el("button", { type: "button", click: send }, action);
  return canCallTools() && el("div", { class: "row entry", keydown }, controls, button);
}

/**
 * @param {string} id
 * @param {string} label
 * @param {Attributes} attributes
 */
export function textBox(id, label, attributes = {}) {
  return el("input", {
    id,
    "aria-label": label,
    placeholder: label,
    required: true,
    autocomplete: "off",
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
  return el("select", { id, "aria-label": label }, options.map(each));
}

/**
 * A checkbox that goes back to how it was if the change is refused.
 * @param {string} id
 * @param {boolean} checked
 * @param {(isChecked: boolean) => Promise<unknown>} changed Settles once the page shows what came of it.
 */
export function tickBox(id, checked, changed, disabled = false) {
  /** @param {EventOn<HTMLInputElement>} event */
  const change = async ({ currentTarget }) => {
    const wanted = currentTarget.checked;
    await changed(wanted);
    // Unless it has been tapped again meanwhile.
    if (currentTarget.checked === wanted) resetField(currentTarget);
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
 * @param {string} inApp
 * @param {(link: Child) => Child[]} onPage The words around a link to the signed-in page.
 */
export function signInHint(board, inApp, onPage) {
  if (surface.isApp || !board.board_url) return el("p", { class: "quiet small" }, inApp);
  return el("p", { class: "small" }, onPage(surface.link(board.board_url)));
}
