// What every page and card shares.

/** @import { Attributes, Children } from "./types.js" */

/**
 * The element with this id, which must exist. Give its class to use more than what every HTML element has.
 * @template {Element} [Found=HTMLElement]
 * @param {string} id
 * @param {new () => Found} [type]
 * @returns {Found}
 */
export function $(id, type) {
  /** @type {Element | null} */
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new Error(`#${id} is missing, or is another kind of element.`);
  return /** @type {Found} */ (found);
}

/**
 * Every HTML element that matches.
 * @param {string} selector
 * @param {ParentNode} within
 */
export function all(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((each) => each instanceof HTMLElement);
}

/** @type {WeakMap<EventTarget, Map<string, EventListener>>} */
const listeners = new WeakMap();

/** @param {Event} event */
const dispatch = (event) => event.currentTarget && listeners.get(event.currentTarget)?.get(event.type)?.(event);

/**
 * @param {Element} element
 * @param {string} type
 * @param {EventListener} listener
 */
function listen(element, type, listener) {
  listeners.set(element, (listeners.get(element) ?? new Map()).set(type, listener));
  element.addEventListener(type, dispatch);
}

/**
 * Gives an element the listeners that `el` gave to another, in place of its own.
 * @param {Element} element
 * @param {Element} from
 */
export function adoptListeners(element, from) {
  listeners.delete(element);
  for (const [type, listener] of listeners.get(from) ?? []) listen(element, type, listener);
}

/**
 * Builds an element. A string child becomes a text node, so nobody's words can be taken for markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes<HTMLElementTagNameMap[Tag]>} attributes
 * @param {Children[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") listen(element, name, /** @type {EventListener} */ (value));
    // The content security policy refuses a style attribute, but allows this.
    else if (name.startsWith("--")) element.style.setProperty(name, String(value ?? ""));
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.flat().flatMap((child) => child || []));
  return element;
}

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/** @param {"light" | "dark"} [theme] By default, the system's. */
export function setTheme(theme) {
  document.documentElement.dataset.theme = theme ?? (darkScheme.matches ? "dark" : "light");
}

export function followSystemTheme() {
  setTheme();
  darkScheme.addEventListener("change", () => setTheme());
}

/** `crypto.randomUUID` needs HTTPS. */
export const randomId = () => crypto.getRandomValues(new BigUint64Array(2)).join("-");

/**
 * A refusal from the server, less the code at its start, such as "no_such_task: ".
 * @param {string} refusal
 */
export const withoutCode = (refusal) => refusal.replace(/^[a-z_]+: /, "");

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
