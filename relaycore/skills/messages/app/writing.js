// The box that a message or a reply is written in.
import { redraw } from "../../../server/web/controls/surface.js";
import { $, el } from "../../../server/web/dom.js";
import { holdingTap } from "../../../server/web/taps.js";
import { t } from "../../../server/web/translate.js";
import { cancelDictation, dictationButton, dictationNote, isDictating } from "./dictation.js";

/** @import { Child } from "../../../server/web/types.js" */

/** @typedef {{ text: string, at: string }} Fault What must be put right, and the id of the control to do it with. */

/**
 * @typedef {object} Writing
 * @property {string} id
 * @property {string} label
 * @property {number} limit In characters.
 * @property {string} action The label of the button that sends it.
 * @property {() => Fault | null} [check] Of what has been chosen beside the words.
 * @property {(words: string) => void} send
 */

/**
 * By the id of the box.
 * @type {Map<string, string>}
 */
const faults = new Map();

/** @param {string} id */
export const clearFault = (id) => faults.delete(id) && redraw();

/**
 * @param {Writing} writing
 * @param {string} words
 */
function faultInWords({ id, limit }, words) {
  const { length } = [...words];
  if (isDictating(id)) return t("Finish dictating first, and check the words.");
  if (length > limit) return t("That is {count} characters, and a message can have {limit}.", { count: length, limit });
  return words ? null : t("Write or dictate a message first.");
}

/** @param {Writing} writing */
function submit(writing) {
  const box = $(writing.id, HTMLTextAreaElement);
  const words = box.value.trim();
  const text = faultInWords(writing, words);
  const fault = text ? { text, at: box.id } : writing.check?.();
  if (fault) {
    faults.set(box.id, fault.text);
    redraw();
    return document.getElementById(fault.at)?.focus();
  }
  faults.delete(box.id);
  cancelDictation();
  box.value = "";
  writing.send(words);
  holdingTap(Promise.resolve());
}

/**
 * @param {Writing} writing
 * @param {Child[]} options Shown between the words and the buttons.
 */
export function writingBox(writing, ...options) {
  const { id, label, action } = writing;
  /** @param {KeyboardEvent} event */
  const keydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && submit(writing);
  const named = { "aria-label": label, placeholder: label };
  return [
    el("textarea", { id, rows: 3, dir: "auto", "data-commits": id, ...named, keydown, input: () => clearFault(id) }),
    ...options,
    el("p", { class: "alert fault", role: "alert" }, faults.get(id)),
    el(
      "div",
      { class: "row sending-row" },
      dictationButton(id),
      el("button", { id: `${id}-send`, class: "primary", click: () => submit(writing) }, action),
    ),
    dictationNote(id),
  ];
}
