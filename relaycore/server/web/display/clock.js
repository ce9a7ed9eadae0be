// The household's time, which is the scenario's while that plays.
import { $, el } from "../dom.js";

let timeZone;
let pretended = null;

export function setZone(zone) {
  timeZone = zone;
  draw();
}

/** Stops the clock at this moment. Null lets it run again. */
export function pretend(moment) {
  pretended = moment && new Date(moment);
  draw();
}

function draw() {
  const now = pretended ?? new Date();
  const time = { timeZone, hour: "numeric", minute: "2-digit" };
  const parts = new Intl.DateTimeFormat(undefined, time).formatToParts(now);
  $("clock").replaceChildren(
    ...parts.map(({ type, value }) => (type === "dayPeriod" ? el("small", {}, value) : value.trim())),
  );
  $("date").textContent = now.toLocaleDateString(undefined, {
    timeZone,
    weekday: "long",
    day: "numeric",
    month: "long",
  });
  $("small-clock").textContent = now.toLocaleString(undefined, { ...time, weekday: pretended ? "short" : undefined });
}

(function tick() {
  draw();
  setTimeout(tick, 60_000 - (Date.now() % 60_000));
})();
