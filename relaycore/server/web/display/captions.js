// The captions: what was heard and what the hub replied. They stay until the conversation ends.
import { $, el } from "../dom.js";
import { quoted } from "../translate.js";

const LONG = 110;

export const isEmpty = () => $("partial").hidden && !$("captions").textContent.trim();

/**
 * The words so far of a request that is being spoken, which cover the other captions. "" takes them away.
 * @param {string} words
 */
export function showPartial(words) {
  const box = $("partial");
  // A recogniser ends even half a sentence with a full stop.
  box.textContent = words && `${words.replace(/[.…\s]+$/, "")}…`;
  box.hidden = !words;
  document.body.classList.toggle("has-partial", Boolean(words));
  box.scrollTop = box.scrollHeight;
}

/**
 * @param {string | null} name
 * @param {string} words
 */
export function showHeard(name, words) {
  $("heard").replaceChildren(...(name && words ? [el("b", {}, name), " "] : []), words ? quoted(words) : "");
}

/** @param {string} text */
export function showReply(text) {
  $("reply").textContent = text;
  $("reply").classList.toggle("long", text.length > LONG);
  $("heard").classList.toggle("alone", !text);
  $("captions").scrollTop = 0;
}

/**
 * Keeps the words that are being spoken in view.
 * @param {number} progress From 0 to 1.
 */
export function scrollTo(progress) {
  const box = $("captions");
  if (box.scrollHeight > box.clientHeight) box.scrollTop = progress * box.scrollHeight - box.clientHeight / 2;
}

export function clear() {
  showHeard(null, "");
  showReply("");
}
