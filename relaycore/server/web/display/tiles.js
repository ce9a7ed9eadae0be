// The tiles that skills keep on the screen, such as a countdown. The server sends them whenever they change.
import { $, el } from "../dom.js";
import { holdingTap, redrawSafely } from "../taps.js";

/** @import { Tile } from "./types.js" */

// With more large tiles than these, each is drawn smaller.
const ROOMY = 3;

/** @type {Tile[]} */
let tiles = [];
// When they came, by a clock that counts steadily whatever the tablet's date is.
let receivedAt = 0;
// All of them but their seconds. They are built again only if this changes, so that a button keeps its focus.
let drawn = "";
/** @type {number | undefined} */
let ticking;

/**
 * @param {Tile[]} current
 * @param {(tile: Tile, button: string) => Promise<unknown>} press
 */
export function show(current, press) {
  [tiles, receivedAt] = [current, performance.now()];
  const shape = JSON.stringify(tiles, (key, value) => (key === "seconds" ? undefined : value));
  if (shape !== drawn) {
    drawn = shape;
    const large = tiles.filter(({ tone }) => tone !== "quiet").length;
    redrawSafely(() => {
      document.body.dataset.tiles = large > ROOMY ? "many" : large ? "few" : tiles.length ? "quiet" : "none";
      $("tiles").hidden = !tiles.length;
      $("tiles").replaceChildren(...tiles.map((tile) => build(tile, press)));
      tick();
    });
  } else tick();
}

export const urgent = () => tiles.filter(({ tone }) => tone === "urgent");

/**
 * @param {Tile} tile
 * @param {(tile: Tile, button: string) => Promise<unknown>} press
 */
function build(tile, press) {
  const buttons = tile.buttons.map((label) =>
    el(
      "button",
      {
        type: "button",
        "aria-label": `${label}: ${tile.title}`,
        "data-commits": `${tile.id} ${label}`,
        click: () => holdingTap(press(tile, label)),
      },
      label,
    ),
  );
  return el(
    "li",
    { "data-tone": tile.tone },
    el("p", { class: "title", dir: "auto" }, tile.title),
    el("p", { class: "value", role: typeof tile.value !== "string" && "timer" }),
    el("div", { class: "foot" }, tile.note && el("span", { class: "note" }, tile.note), buttons),
  );
}

/** Writes each value, and waits for the next second to turn on any of them. */
function tick() {
  clearTimeout(ticking);
  const elapsed = (performance.now() - receivedAt) / 1000;
  const waits = [...$("tiles").querySelectorAll(".value")].flatMap((place, index) => {
    const { value } = tiles[index];
    const left = typeof value === "string" ? 0 : Math.max(value.seconds - (value.is_running ? elapsed : 0), 0);
    const text = typeof value === "string" ? value : asClock(Math.ceil(left));
    if (place.textContent !== text) place.textContent = text;
    place.classList.toggle("long", text.length > 5);
    return typeof value !== "string" && value.is_running && left ? [left % 1 || 1] : [];
  });
  if (waits.length) ticking = setTimeout(tick, Math.ceil(1000 * Math.min(...waits)));
}

/**
 * "4:05", or "1:04:05".
 * @param {number} seconds
 */
function asClock(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
}
