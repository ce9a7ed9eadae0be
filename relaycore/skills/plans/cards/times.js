// A plan's times and days, as the device writes them. They are the home's, in whatever zone the device may be.
import { surface } from "../../../server/web/controls/surface.js";
import { t } from "../../../server/web/translate.js";

/** @import { Day, Time } from "./types.js" */

const DAY_MS = 86_400_000;

/** @param {Time} time */
export const minutesOf = (time) => time.split(":").reduce((hours, minutes) => hours * 60 + Number(minutes), 0);

/**
 * Adds the seconds, which tell the hub that "10:30" is on the 24-hour clock and cannot mean the evening.
 * @param {Time} time
 */
export const exactly = (time) => time && `${time}:00`;

/** @type {Map<string | undefined, Intl.DateTimeFormat>} Making one is slow, and a plan has many times. */
const clocks = new Map();

/** @param {Time} time */
function partsOf(time) {
  const { locale } = surface.formats();
  const clock = clocks.get(locale) ?? new Intl.DateTimeFormat(locale, { timeStyle: "short", timeZone: "UTC" });
  clocks.set(locale, clock);
  return clock.formatToParts(minutesOf(time) * 60_000);
}

/** @param {Intl.DateTimeFormatPart[]} parts */
const joined = (parts) =>
  parts
    .map(({ value }) => value)
    .join("")
    .trim()
    .replace(/\s/g, "\u00a0");

/**
 * "8:12 AM", or "08:12".
 * @param {Time} time
 */
export const timeText = (time) => joined(partsOf(time));

/**
 * "8:00–8:03". The deadline beside it says which half of the day that is.
 * @param {Time[]} ends
 */
export const spanText = (...ends) =>
  ends.map((time) => joined(partsOf(time).filter(({ type }) => type !== "dayPeriod"))).join("–");

/**
 * @param {Day} day
 * @param {number} days
 */
export const dayAfter = (day, days) => new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/**
 * "Today", "Tomorrow", or "Fri, Mar 5".
 * @param {Day} day
 * @param {Day} today
 */
export function dayText(day, today) {
  if (day === today) return t("Today");
  if (day === dayAfter(today, 1)) return t("Tomorrow");
  const { locale } = surface.formats();
  return new Date(day).toLocaleDateString(locale, {
    timeZone: "UTC",
    weekday: "short",
    month: "short",
    day: "numeric",
  });
}
