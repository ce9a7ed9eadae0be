// Keeps a tap from landing on a control that has only just slid under the finger.

const HOLD_MS = 700;
// The second tap of a double tap is never quite where the first was.
const SLOP_PX = 8;

let tap = null;
// The places at which controls take no taps, each until its promise settles and a moment more.
const heldPlaces = new Set();

addEventListener("pointerdown", ({ clientX, clientY }) => (tap = { x: clientX, y: clientY }), true);
addEventListener("keydown", () => (tap = null), true);
addEventListener(
  "click",
  (event) => {
    // A detail of 0 is the keyboard's, which acts on what has the focus, wherever that is drawn.
    if (!event.detail || !event.target.closest("[data-held]")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  true,
);

function isAt(control, { x, y }) {
  const { left, right, top, bottom } = control.getBoundingClientRect();
  return x > left - SLOP_PX && x < right + SLOP_PX && y > top - SLOP_PX && y < bottom + SLOP_PX;
}

/** Call it after every redraw. */
export function markHeld() {
  for (const control of document.querySelectorAll("main :is(button, label, a.button)")) {
    if (control.matches("label") && !control.querySelector("[type=checkbox]")) continue;
    const isHeld = [...heldPlaces].some((place) => isAt(control, place));
    control.toggleAttribute("data-held", isHeld);
    const announced = control.querySelector("input") ?? control;
    if (isHeld) announced.setAttribute("aria-disabled", "true");
    else announced.removeAttribute("aria-disabled");
  }
}

async function hold(place, work) {
  heldPlaces.add(place);
  markHeld();
  try {
    return await work;
  } finally {
    setTimeout(() => {
      heldPlaces.delete(place);
      markHeld();
    }, HOLD_MS);
  }
}

/** Whatever is drawn where the last tap fell takes no tap until `work` is done, and for a moment after. */
export const holdingTap = (work) => (tap ? hold({ ...tap }, work) : work);

/** Draws, and briefly holds each `data-commits` control that has taken the place of another. */
export function redrawSafely(draw) {
  const commitments = () => [...document.querySelectorAll("[data-commits]")];
  const before = commitments().map((control) => {
    const { x, y, width, height } = control.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2, what: control.dataset.commits };
  });
  draw();
  const isTaken = (place) =>
    commitments().some((control) => isAt(control, place) && control.dataset.commits !== place.what);
  before.filter(isTaken).forEach((place) => hold(place));
  markHeld();
}
