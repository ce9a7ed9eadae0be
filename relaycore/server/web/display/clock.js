// The clock, in the household's time zone. While the family scenario plays, it shows the scenario's time.
import { $, el } from "../dom.js";
import { locale } from "../translate.js";

/** @import { Timestamp } from "../types.js" */

/** @type {string | undefined} */
let timeZone;
/** @type {Date | null} */
let pretended = null;

/** @param {string} zone */
export function setZone(zone) {
  timeZone = zone;
  draw();
}

/**
 * Stops the clock at this moment. Null lets it run again.
 * @param {Timestamp | null} moment
 */
export function pretend(moment) {
  pretended = moment ? new Date(moment) : null;
  draw();
}

function draw() {
  const now = pretended ?? new Date();
  /** @type {Intl.DateTimeFormatOptions} */
  const time = { timeZone, hour: "numeric", minute: "2-digit" };
  const parts = new Intl.DateTimeFormat(locale, time).formatToParts(now);
  $("clock").replaceChildren(
    ...parts.map(({ type, value }) => (type === "dayPeriod" ? el("small", {}, value) : value.trim())),
  );
  $("date").textContent = now.toLocaleDateString(locale, {
    timeZone,
    weekday: "long",
    day: "numeric",
    month: "long",
  });
  $("small-clock").textContent = now.toLocaleString(locale, { ...time, weekday: pretended ? "short" : undefined });
}

(function tick() {
  draw();
  setTimeout(tick, 60_000 - (Date.now() % 60_000));
})();
