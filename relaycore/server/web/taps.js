// Keeps a tap from landing on a control that has only just slid under the finger.
import { all } from "./dom.js";

/** @typedef {{ x: number, y: number }} Place */
/** @typedef {(control: HTMLElement) => boolean} Hold Whether a control ignores taps because of it. */

const HOLD_MS = 700;
// The second tap of a double tap is never quite where the first was.
const SLOP_PX = 8;

/**
 * Where the last tap fell. Null after a key press.
 * @type {Place | null}
 */
let tap = null;
/** @type {Set<Hold>} */
const holds = new Set();
/** Goes up whenever the person scrolls. The page's own scrolling does not count, since the finger stays where it was. */
let scrolls = 0;

function onScrolled() {
  scrolls += 1;
  if (holds.size) markHeld();
}

addEventListener("pointerdown", ({ clientX, clientY }) => (tap = { x: clientX, y: clientY }), true);
addEventListener("keydown", () => (tap = null), true);
// A browser cancels a touch when it turns into a scroll.
addEventListener("pointercancel", onScrolled, true);
addEventListener("wheel", ({ deltaY }) => Math.abs(deltaY) > SLOP_PX && onScrolled(), { passive: true });
addEventListener(
  "click",
  (event) => {
    // A click with a detail of 0 came from the keyboard, which acts on the focused control wherever that is drawn.
    if (!event.detail || !(event.target instanceof Element && event.target.closest("[data-held]"))) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

/**
 * @param {Element} control
 * @param {Place} place
 */
function isAt(control, { x, y }) {
  const { left, right, top, bottom } = control.getBoundingClientRect();
  return x > left - SLOP_PX && x < right + SLOP_PX && y > top - SLOP_PX && y < bottom + SLOP_PX;
}

/**
 * What a tap on it means. That outlasts the element, which a drawing may replace.
 * @param {HTMLElement} control
 */
const meaningOf = (control) => control.dataset.commits ?? control;

function markHeld() {
  for (const control of all("main :is(button, label, a.button)")) {
    if (control.matches("label") && !control.querySelector("[type=checkbox], [type=radio]")) continue;
    const isHeld = [...holds].some((covers) => covers(control));
    control.toggleAttribute("data-held", isHeld);
    const announced = control.querySelector("input") ?? control;
    if (isHeld) announced.setAttribute("aria-disabled", "true");
    else announced.removeAttribute("aria-disabled");
  }
}

/**
 * @template Result
 * @param {Hold} covers
 * @param {Promise<Result>} work
 */
async function hold(covers, work) {
  holds.add(covers);
  markHeld();
  try {
    return await work;
  } finally {
    setTimeout(() => {
      holds.delete(covers);
      markHeld();
    }, HOLD_MS);
  }
}

/**
 * Whatever is drawn where the last tap fell takes no tap until `work` is done, and for a moment after.
 * Whoever scrolls has moved on, which ends that.
 * @template Result
 * @param {Promise<Result>} work
 */
export function holdingTap(work) {
  const [place, scrollsBefore] = [tap, scrolls];
  return place ? hold((control) => scrolls === scrollsBefore && isAt(control, place), work) : work;
}

/**
 * The controls that are in view, each with its place and with what a tap on it means.
 * @param {string} selector
 */
function survey(selector) {
  return all(selector).flatMap((control) => {
    const { x, y, width, height } = control.getBoundingClientRect();
    const isInView = width > 0 && y + height > 0 && y < innerHeight;
    return isInView ? [{ control, x: x + width / 2, y: y + height / 2, what: meaningOf(control) }] : [];
  });
}

/**
 * Draws, and briefly holds each `data-commits` control that has taken the place of another.
 * That attribute names what a button commits to, so that a tap meant for one approval cannot land on the next.
 * @param {() => void} draw
 * @param {boolean} isNews Whether it shows somebody else's change. A list's rows are then guarded too, since nobody
 *   expects them to move.
 */
export function redrawSafely(draw, isNews = false) {
  const guarded = isNews ? "[data-commits], main li :is(button, label)" : "[data-commits]";
  const before = survey(guarded);
  draw();
  const after = survey(guarded);
  const vacated = before.filter(
    (was) => !after.some(({ what, x, y }) => what === was.what && x === was.x && y === was.y),
  );
  const arrivals = after.filter(({ what, control }) => vacated.some((was) => what !== was.what && isAt(control, was)));
  if (arrivals.length) hold((control) => arrivals.some(({ what }) => what === meaningOf(control)), Promise.resolve());
  else markHeld();
}
