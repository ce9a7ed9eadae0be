// Why a browser can have no notifications, and what its owner can do about it.
import { serviceWorker } from "../../../server/web/app/upgrades.js";
import { t } from "../../../server/web/translate.js";

/** @import { Obstacle } from "./types.js" */

// An iPad says that it is a Mac.
const isIos = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 1;
const isInstalled = () => matchMedia("(display-mode: standalone)").matches;
const ASK = t("Ask whoever set up Family Relay for an address with a trusted certificate, and open the app there.");

/** @type {Record<Obstacle, { why: string, steps: string[] }>} */
export const ADVICE = {
  plain_http: { why: t("Notifications need a secure address, and this one is not."), steps: [ASK] },
  certificate: {
    why: t("This device does not trust the home’s security certificate, so it allows no notifications."),
    steps: [ASK],
  },
  home_screen: {
    why: t("On an iPhone or iPad, notifications need the app on the Home Screen, and iOS 16.4 or later."),
    steps: [
      t("In Safari, tap Share, and then Add to Home Screen."),
      t("Open Family Relay from the Home Screen. It may ask you to sign in again."),
      t("Turn notifications on here, under Settings."),
    ],
  },
  old_ios: {
    why: t("Notifications need iOS 16.4 or later."),
    steps: [t("Update this device in its Settings app, under General, Software Update.")],
  },
  no_support: {
    why: t("This browser cannot show notifications."),
    steps: [t("Open the app in a recent Chrome, Edge, Firefox or Safari, and not in a private window.")],
  },
  denied: {
    why: t("Notifications from Family Relay are blocked on this device."),
    steps: [
      isIos
        ? t("Allow them in the Settings app, under Notifications, Family Relay. Then come back here.")
        : t("Allow them in the browser’s settings for this site, or the device’s for this app. Then come back here."),
    ],
  },
};

/** @returns {Promise<Obstacle | null>} */
export async function findObstacle() {
  if (!isSecureContext) return "plain_http";
  if (!("serviceWorker" in navigator && "PushManager" in window && "Notification" in window)) {
    if (!isIos) return "no_support";
    return isInstalled() ? "old_ios" : "home_screen";
  }
  if (!(await serviceWorker())) return "certificate";
  return Notification.permission === "denied" ? "denied" : null;
}
