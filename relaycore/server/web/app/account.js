// The app's own part of the Settings tab: who is signed in, and the ways out.
import { section } from "../controls/controls.js";
import { report } from "../controls/surface.js";
import { el } from "../dom.js";
import { t, tNodes } from "../translate.js";
import { homeScreenHelp } from "./home-screen.js";
import { isReachable } from "./hub.js";
import { signOutUnlessKept } from "./sign-out.js";
import { SETTINGS } from "./tabs.js";

/** @import { Part, Viewer } from "./types.js" */

/**
 * An installed app has no Back button, and so no way out of the browser's page for a failed load.
 * @param {Event} event
 */
function onlyIfReachable(event) {
  if (isReachable) return;
  event.preventDefault();
  report(t("The household settings open once the hub can be reached."), { hasFailed: true });
}

/** @param {Viewer} viewer */
function draw({ name, role, sign_in }) {
  if (!sign_in) return null;
  const mayManage = [null, "adult", "guardian"].includes(role);
  return section(
    t("This phone"),
    el(
      "div",
      { class: "tile" },
      el(
        "p",
        {},
        name ? tNodes("Signed in as {name}.", { name: el("bdi", {}, name) }) : t("Signed in to set the home up."),
      ),
      el(
        "div",
        { class: "row" },
        mayManage && el("a", { class: "button", href: "/settings", click: onlyIfReachable }, t("Household settings")),
        el("button", { id: "sign-out", click: () => signOutUnlessKept(sign_in) }, t("Sign out")),
      ),
      homeScreenHelp(),
    ),
  );
}

/** @type {Part<Viewer>} */
export const account = { tab: SETTINGS, order: -10, draw };
