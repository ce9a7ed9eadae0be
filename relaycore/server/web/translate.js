// The pages' words in the house's language. The hub puts the translations into each page and card, by their English.

/** @import { Child } from "./types.js" */

/** @type {Map<string, string | Partial<Record<Intl.LDMLPluralRule, string>>>} */
const translations = new Map(Object.entries(JSON.parse(document.getElementById("texts")?.textContent || "{}")));

function pageLanguage() {
  try {
    return new Intl.Locale(document.documentElement.lang).toString();
  } catch {
    // A language's files may give a tag that is none.
    return "en";
  }
}

const language = pageLanguage();
const pluralRules = new Intl.PluralRules(language);

/** How dates and numbers are written. English leaves that to the device, since its regions disagree. */
export const locale = language === "en" ? undefined : language;

/**
 * @param {string} english
 * @param {unknown} count
 */
function translationOf(english, count) {
  const found = translations.get(english);
  return typeof found === "object" ? (found[pluralRules.select(Number(count))] ?? found.other) : found;
}

/**
 * The text in pieces, with a value in each slot's place. A value is never searched for slots of its own.
 * @template Value
 * @param {string} text
 * @param {Record<string, Value | number>} slots
 */
function filled(text, slots) {
  return text.split(/\{(\w+)\}/).map((piece, index) => {
    const value = index % 2 ? slots[piece] : piece;
    if (typeof value !== "number") return value;
    return locale ? value.toLocaleString(locale) : String(value);
  });
}

/**
 * As `t`, for slots that hold elements.
 * @param {string} english
 * @param {Record<string, Child | number>} slots
 */
export const tNodes = (english, slots) => filled(translationOf(english, slots.count) ?? english.split("|")[0], slots);

/**
 * The translation of a whole text, with each `{slot}` filled in.
 * @param {string} english A plain string, so that a test can find it. What follows a `|` tells two meanings apart.
 * @param {Record<string, string | number | null | undefined>} slots
 */
export const t = (english, slots = {}) => tNodes(english, slots).join("");

/**
 * As `t`, for a text whose English depends on `{count}`.
 * @param {number} count
 * @param {string} one
 * @param {string} other The translation is found by this.
 * @param {Record<string, string | number>} slots
 */
export function plural(count, one, other, slots = {}) {
  return filled(translationOf(other, count) ?? (count === 1 ? one : other), { ...slots, count }).join("");
}

/** @param {string[]} names As in "Dad and Mom". */
export const allOf = (names) => new Intl.ListFormat(language, { type: "conjunction" }).format(names);

/** @param {string[]} names As in "Dad or Mom". */
export const anyOf = (names) => new Intl.ListFormat(language, { type: "disjunction" }).format(names);

/** @param {string} words */
export const quoted = (words) => t("“{words}”", { words });
