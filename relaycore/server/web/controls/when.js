// Choosing a time. It is always the household's, wherever the phone is.
import { el } from "../dom.js";
import { locale, t } from "../translate.js";
import { surface } from "./surface.js";

/** @import { Attributes } from "../types.js" */

const YEAR_MS = 365 * 86_400_000;

/**
 * A moment as a clock in that zone shows it, in the form that a datetime-local field holds.
 * @param {number} when
 * @param {string} [timeZone] By default, the device's.
 */
function wallClock(when, timeZone) {
  const format = new Intl.DateTimeFormat("en-US", {
    timeZone,
    hourCycle: "h23",
    year: "numeric",
    month: "2-digit",
    day: "2-digit",
    hour: "2-digit",
    minute: "2-digit",
  });
  const parts = Object.fromEntries(format.formatToParts(when).map(({ type, value }) => [type, value]));
  return `${parts.year}-${parts.month}-${parts.day}T${parts.hour}:${parts.minute}`;
}

/** @param {number} when */
const atHome = (when) => wallClock(when, surface.formats().timeZone);

/**
 * A time to start from: the first whole hour that is at least half an hour away.
 * @param {number} now
 */
export const soon = (now) => `${atHome(now + 90 * 60_000).slice(0, -2)}00`;

/**
 * What is wrong with the time that has been chosen, if anything.
 * @param {string} chosen
 * @param {number} now
 */
export function faultIn(chosen, now) {
  if (!chosen) return t("Choose a day and a time.");
  if (chosen <= atHome(now)) return t("That time has already passed at home.");
  return chosen > atHome(now + YEAR_MS) ? t("Choose a time within a year.") : null;
}

/**
 * Says that times are the home's, if the device's clock shows another.
 * @param {number} now
 */
export function zoneNote(now) {
  const { timeZone } = surface.formats();
  /** @param {string} [zone] */
  const clock = (zone) =>
    new Date(now).toLocaleString(locale, { timeZone: zone, weekday: "short", hour: "numeric", minute: "2-digit" });
  return (
    atHome(now) !== wallClock(now) &&
    t("Times are home time. It is {there} there, and {here} here.", { there: clock(timeZone), here: clock() })
  );
}

/**
 * @param {string} id
 * @param {string} label
 * @param {number} now
 * @param {Attributes<HTMLInputElement>} attributes
 */
export function timeBox(id, label, now, attributes) {
  const note = zoneNote(now);
  const limits = { min: `${atHome(now).slice(0, 10)}T00:00`, max: `${atHome(now + YEAR_MS).slice(0, 10)}T23:59` };
  const described = { "aria-label": label, "aria-describedby": note && `${id}-zone` };
  return [
    el("input", { id, type: "datetime-local", ...limits, ...described, ...attributes }),
    note && el("p", { id: `${id}-zone`, class: "quiet small" }, note),
  ];
}
