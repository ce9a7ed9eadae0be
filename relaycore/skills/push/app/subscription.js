// This browser's push subscription, and keeping the hub's record of it in step.
import { viewer } from "../../../server/web/app/hub.js";
import { kept } from "../../../server/web/app/storage.js";
import { serviceWorker } from "../../../server/web/app/upgrades.js";
import { withoutCode } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";
import { findObstacle } from "./obstacles.js";

/** @import { NewsKind, Notifying, Obstacle, Outcome, Wish } from "./types.js" */

const WISH = "push";
// The hub waits 10 s for a push service.
const PATIENCE_MS = 20_000;
const NO_HUB = t("The hub did not answer. Try again when there is a connection.");
const NO_SERVICE = t(
  "This browser could not reach its notification service. Check its connection and settings, and try again.",
);

/**
 * What the browser has. Undefined until it has been asked.
 * @type {{ obstacle: Obstacle | null, endpoint: string | null } | undefined}
 */
export let device;

/** @param {Notifying} view */
export const isOn = (view) => view.endpoint !== null && view.endpoint === device?.endpoint;

const ownSubscription = async () => (await (await serviceWorker())?.pushManager?.getSubscription()) ?? null;

/** @param {NewsKind[]} muted */
export const rememberWish = (muted) => kept.set(WISH, { member: viewer().id, muted });

function wish() {
  const found = /** @type {Wish | undefined} */ (kept.get(WISH));
  return found?.member === viewer().id ? found : undefined;
}

/**
 * Neither a request over a dead link nor a browser that cannot reach its service is sure to fail by itself.
 * @template T
 * @param {Promise<T>} work
 * @param {string} failure What to say if it fails, or takes too long.
 * @returns {Promise<T>}
 */
function inTime(work, failure) {
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Error(failure));
    setTimeout(fail, PATIENCE_MS);
    work.then(resolve, fail);
  });
}

/**
 * @param {string} action
 * @param {object} body
 */
async function ask(action, body = {}) {
  const request = new AbortController();
  const options = { method: "POST", body: JSON.stringify(body), signal: request.signal };
  const asking = fetch(`/board/push/${action}`, options).then((response) => response.json());
  // One that was left hanging would hold one of the browser's few connections to the hub.
  const answer = await inTime(asking, NO_HUB).finally(() => request.abort());
  if (answer.error) throw new Error(withoutCode(answer.error));
  return answer;
}

export async function lookAtDevice() {
  const obstacle = await findObstacle();
  const subscription = obstacle ? null : await ownSubscription().catch(() => null);
  device = { obstacle, endpoint: subscription?.endpoint ?? null };
}

/** @param {string} key The hub's, in base64url. */
async function subscribeAfresh(key) {
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier one may be dead, or for another key, or have somebody else's news on its way.
  await (await pushManager.getSubscription())?.unsubscribe();
  const bytes = Uint8Array.from(atob(key.replaceAll("-", "+").replaceAll("_", "/")), (each) => each.charCodeAt(0));
  return pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: bytes });
}

/** It needs the person's permission first. */
export async function subscribe(muted = wish()?.muted ?? []) {
  const { key } = await ask("key");
  const { endpoint, keys } = (await inTime(subscribeAfresh(key), NO_SERVICE)).toJSON();
  await ask("subscribe", { address: { endpoint, ...keys }, muted });
  rememberWish(muted);
}

/** Either end is enough to stop them, so it fails only if both do. */
export async function unsubscribe() {
  kept.delete(WISH);
  const here = ownSubscription().then((subscription) => subscription?.unsubscribe());
  await inTime(Promise.any([here, ask("unsubscribe")]), NO_HUB);
}

/**
 * @param {NewsKind} kind
 * @param {boolean} isWanted
 */
export const choose = (kind, isWanted) => ask("choose", { kind, is_wanted: isWanted });

/** @returns {Promise<Outcome>} */
export const sendTest = async () => (await ask("test")).outcome;

/** @param {(notification: Notification) => boolean} isDone */
export async function closeNotifications(isDone) {
  for (const each of (await (await serviceWorker())?.getNotifications?.()) ?? []) if (isDone(each)) each.close();
}

/**
 * As the app opens: makes again a subscription that either end has lost, and ends one that this member never chose.
 * @param {Notifying} view
 */
export async function reconcile(view) {
  await lookAtDevice();
  if (device?.obstacle) return;
  if (isOn(view)) return rememberWish(view.muted);
  if (wish() && Notification.permission === "granted") return subscribe();
  if (!view.endpoint && !device?.endpoint) return;
  await closeNotifications(() => true);
  await unsubscribe();
}
