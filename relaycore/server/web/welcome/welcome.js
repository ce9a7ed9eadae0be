// The first adult's first ten minutes. All that is done is the hub's to keep, and the step is in the address.
import { watchDevices } from "../devices/link-dialog.js";
import { $, el, followSystemTheme } from "../dom.js";
import { patch } from "../patch.js";
import { holdingTap, redrawSafely } from "../taps.js";
import { t } from "../translate.js";
import { display, invite } from "./device-steps.js";
import { hub, isReachable, state, unsent } from "./hub.js";
import { family, you } from "./people-steps.js";

/** @import { Step } from "./types.js" */

const STEPS = [you, family, display, invite];

/**
 * @param {Step} step
 * @param {boolean} isOpen
 * @param {boolean} isDone
 */
function stepLink({ id, label }, isOpen, isDone) {
  const attributes = { href: `#${id}`, class: isDone && "is-done", "aria-current": isOpen && "step" };
  return el("a", attributes, label, isDone && el("span", { class: "unseen" }, ", ", t("done")));
}

function draw() {
  const waiting = unsent.length ? ` ${t("What you entered will be saved when it is back.")}` : "";
  patch($("connection"), !isReachable && t("No connection to the hub.") + waiting);
  const known = state;
  if (!known) return;
  let open = STEPS.find(({ id }) => `#${id}` === location.hash);
  if (!open) {
    open = STEPS.find((each) => !each.isDone(known)) ?? invite;
    history.replaceState(null, "", `#${open.id}`);
  }
  document.title = `${open.title} · Family Relay`;
  patch($("title"), open.title);
  patch(
    $("steps"),
    STEPS.map((each) => stepLink(each, each === open, each.isDone(known))),
  );
  const content = el("div", { id: `step-${open.id}` }, ...open.draw(known));
  redrawSafely(() => patch($("step"), content));
  watchDevices(known.devices);
}

followSystemTheme();
hub.addEventListener("change", draw);
addEventListener("hashchange", () => {
  // The second half of a double tap must not skip the next step.
  holdingTap(Promise.resolve(draw()));
  scrollTo(0, 0);
  $("title").focus();
});
