// Asks the household whether the display may listen hands-free, and sees that the hub gets the answer.
import { $ } from "../dom.js";
import { allOf, plural, t } from "../translate.js";
import * as listening from "./audio/listening.js";
import { changed, state } from "./state.js";

/** @import { Setup } from "./types.js" */

const dialog = $("consent", HTMLDialogElement);
let hasAsked = false;
let isUnconfirmed = false;

/** Whether somebody has agreed, and the hub has yet to say that it knows. */
export const isUnderWay = () => isUnconfirmed;

/**
 * For each new connection, and each change of the settings. The hub takes only the first consent, so it is safe to repeat.
 * @param {Setup} setup
 */
export function follow(setup) {
  if (setup.consent !== null) {
    isUnconfirmed = false;
    dialog.close();
  } else if (isUnconfirmed) state.link.send("consent");
  else if (!hasAsked && !setup.demo) ask(setup);
}

/** @param {Setup} setup */
function ask({ fades_after_hours, cloud, cloud_overhearing }) {
  const services = allOf(cloud);
  const leaves = cloud_overhearing
    ? t("What it hears goes to {services}.", { services })
    : t("What you ask it, and nothing else, goes to {services}.", { services });
  $("what-is-kept").textContent = plural(
    Math.round(fades_after_hours * 100) / 100,
    "names, a voiceprint of each voice, and messages for {count} hour. A voice that gets no name is forgotten in a week.",
    "names, a voiceprint of each voice, and messages for {count} hours. A voice that gets no name is forgotten in a week.",
  );
  $("cloud").textContent = cloud.length ? leaves : t("No speech leaves the house.");
  hasAsked = true;
  if (!dialog.open) dialog.showModal();
}

$("start-listening").onclick = () => state.setup && ask(state.setup);
$("agree").onclick = () => {
  isUnconfirmed = true;
  listening.mute(false);
  state.link.send("consent");
  changed();
};
