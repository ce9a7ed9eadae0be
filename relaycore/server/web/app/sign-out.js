// Signing out: the phone forgets everything at once, and tells the hub as soon as it can.
import { ask } from "../controls/confirm.js";
import { el } from "../dom.js";
import { insist } from "../insist.js";
import { plural, t } from "../translate.js";
import { kept, onStoredElsewhere, QUEUED } from "./storage.js";

const ENDING = "ending";
const UNREGISTER_MS = 1000;

/** Wipes all that the app has on this device, and opens the page for somebody who is not signed in. */
export async function leave() {
  kept.wipe();
  document.body.replaceChildren();
  // Both exist only with a trusted certificate. Unregistering ends the phone's push subscription too.
  for (const name of (await window.caches?.keys()) ?? []) await caches.delete(name);
  const worker = await navigator.serviceWorker?.getRegistration("/board");
  // It waits behind the browser's own check for an update, which may be hanging in a dead connection.
  await Promise.race([worker?.unregister(), new Promise((resolve) => setTimeout(resolve, UNREGISTER_MS))]);
  location.replace("/board");
}

/** @param {string} signIn As the viewer's `sign_in`. */
export async function signOut(signIn) {
  // Only the hub can remove its cookie. If the app is closed first, it goes on from here when it is next opened.
  kept.wipe({ [ENDING]: signIn });
  const words = t("Nothing of yours is left on this phone. It will finish signing out as soon as it reaches the hub.");
  document.body.replaceChildren(
    el("main", { class: "signing-out" }, el("h1", {}, t("Signing out")), el("p", {}, words)),
  );
  await insist(async (signal) => {
    const response = await fetch("/sign-out", { method: "POST", keepalive: true, signal }).catch(() => null);
    return response?.ok || null;
  });
  await leave();
}

/**
 * Asks first, if that would lose anything.
 * @param {string} signIn
 */
export async function signOutUnlessKept(signIn) {
  const unsent = kept.keys(QUEUED).length;
  const text = plural(
    unsent,
    "{count} change on this phone will be lost, since the hub cannot be reached.",
    "{count} changes on this phone will be lost, since the hub cannot be reached.",
  );
  if (!unsent || (await ask({ title: t("Sign out?"), text, action: t("Sign out") }))) await signOut(signIn);
}

/** The sign-in that this phone began to end while the hub could not be reached. */
export const unfinishedSignOut = () => kept.get(ENDING);

// With no network, nothing else would tell the browser's other tabs.
onStoredElsewhere(ENDING, () => {
  kept.stopLasting();
  location.reload();
});
