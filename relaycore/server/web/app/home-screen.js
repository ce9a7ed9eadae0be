// How to put the app on a phone's Home Screen, where it opens like any other and can have notifications.
import { folded } from "../controls/controls.js";
import { redraw } from "../controls/surface.js";
import { el } from "../dom.js";
import { t } from "../translate.js";
import { kept } from "./storage.js";
import { HOME } from "./tabs.js";

/** @import { Part, Viewer } from "./types.js" */

const TITLE = t("Add it to your Home Screen");
const DISMISSED = "home-screen-hint";

const isInstalled = matchMedia("(display-mode: standalone)").matches;
// An iPad says that it is a Mac.
const isApple = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1;
const isAndroid = navigator.userAgent.includes("Android");
const isFromWelcome = new URLSearchParams(location.search).has("welcome");

const steps = () => [
  !isAndroid && el("p", {}, t("On an iPhone or iPad, tap Share in Safari, then Add to Home Screen.")),
  !isApple && el("p", {}, t("On Android, open Chrome’s menu, then tap Add to Home screen.")),
  !isAndroid &&
    el(
      "p",
      { class: "quiet small" },
      t("If the new icon asks for a link, paste a fresh one. An adult makes it in the settings, under Devices."),
    ),
];

/** For the Settings tab, where it can be found again. */
export const homeScreenHelp = () => !isInstalled && folded("home-screen-help", TITLE, steps());

function dismiss() {
  kept.set(DISMISSED, true);
  redraw();
}

/** @type {Part<Viewer>} */
export const homeScreenHint = {
  tab: HOME,
  order: -100,
  draw: ({ sign_in }) =>
    sign_in &&
    (isApple || isAndroid || isFromWelcome) &&
    !(isInstalled || kept.get(DISMISSED)) &&
    el(
      "section",
      { class: "tile", "aria-labelledby": "home-screen" },
      el("h2", { id: "home-screen", class: "eyebrow" }, TITLE),
      steps(),
      el("div", { class: "row" }, el("button", { type: "button", click: dismiss }, t("Got it"))),
    ),
};
