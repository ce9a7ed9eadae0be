// The Settings tab's part for notifications on this phone.
import { hub, live, state } from "../../../server/web/app/hub.js";
import { SETTINGS } from "../../../server/web/app/tabs.js";
import { section, tickBox, whileBusy } from "../../../server/web/controls/controls.js";
import { redraw, report } from "../../../server/web/controls/surface.js";
import { el, messageOf } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";
import { ADVICE } from "./obstacles.js";
import * as subscription from "./subscription.js";

/** @import { Part } from "../../../server/web/app/types.js" */
/** @import { NewsKind, Notifying, Obstacle, Outcome } from "./types.js" */

/** @type {Record<NewsKind, [name: string, when: string]>} */
const KINDS = {
  messages: [t("Messages"), t("Somebody leaves you one")],
  receipts: [t("Receipts and replies"), t("Yours is heard, answered or missed")],
  reminders: [t("Reminders"), t("One of yours is due")],
  approvals: [t("Approvals"), t("A request is waiting for you")],
};
const REFUSED = t(
  "The notification service turned the last one down. Try turning notifications off and on. If that does not help, tell whoever set up Family Relay.",
);
/** @type {Record<Outcome, string>} */
const TESTED = {
  sent: t("Sent. If nothing shows in a moment, check this device’s Do Not Disturb."),
  failed: t("The hub could not get through to the notification service. Try again later."),
  refused: REFUSED,
  gone: t("This device’s notifications had lapsed. Turn them on again."),
};

/** Changes are made one at a time, so that quick taps end as the last one asked. */
let changing = Promise.resolve();
/**
 * Ticks that the hub's view does not show yet.
 * @type {Map<NewsKind, boolean>}
 */
const ticked = new Map();

const currentView = () => /** @type {Notifying | null | undefined} */ (state?.["part:push"]);

/** @param {() => Promise<unknown>} work */
function change(work) {
  changing = changing.then(async () => {
    await work().catch((error) => report(messageOf(error), { hasFailed: true }));
    await subscription.lookAtDevice();
    redraw();
  });
  return changing;
}

function turnOn() {
  // Safari asks only in direct answer to a tap.
  const permission = Notification.requestPermission();
  return change(async () => {
    if ((await permission) !== "granted") throw new Error(t("Notifications stay off, since they were not allowed."));
    await subscription.subscribe();
    report(t("Notifications are on for this device."));
  });
}

async function turnOff() {
  await subscription.unsubscribe();
  ticked.clear();
  report(t("Notifications are off for this device."));
}

async function test() {
  const outcome = await subscription.sendTest();
  report(TESTED[outcome], { hasFailed: outcome !== "sent" });
}

/**
 * @param {Notifying} view
 * @param {NewsKind} kind
 */
function kindRow(view, kind) {
  /** @param {boolean} isWanted */
  const choose = (isWanted) => {
    ticked.set(kind, isWanted);
    redraw();
    return change(() =>
      subscription.choose(kind, isWanted).catch((error) => {
        ticked.delete(kind);
        throw error;
      }),
    );
  };
  const [name, when] = KINDS[kind];
  const box = tickBox(`push-${kind}`, ticked.get(kind) ?? !view.muted.includes(kind), choose);
  return el("li", {}, el("label", {}, box, el("span", {}, name, " ", el("span", { class: "quiet small" }, when))));
}

/** @param {Obstacle} obstacle */
function advice(obstacle) {
  const { why, steps } = ADVICE[obstacle];
  const items = steps.map((each) => el("li", {}, each));
  return [el("p", { class: "standing" }, why), steps[1] ? el("ol", {}, items) : el("p", { class: "quiet" }, steps[0])];
}

/** @param {Notifying} view */
function controls(view) {
  const isOn = subscription.isOn(view);
  const rows = view.kinds.map((kind) => kindRow(view, kind));
  // One element for both, so that it keeps the keyboard's focus.
  const click = whileBusy(isOn ? () => change(turnOff) : turnOn);
  const toggle = el(
    "button",
    { id: "push-switch", class: !isOn && "primary", click },
    isOn ? t("Turn off") : t("Turn on"),
  );
  const quiet = view.has_quiet_hours ? t("In quiet hours, only reminders and urgent news make a sound.") : "";
  return [
    el("p", { class: "standing" }, isOn ? t("On for this device.") : t("Get news from home while the app is closed.")),
    isOn && view.was_refused && el("p", { class: "alert" }, REFUSED),
    isOn && el("ul", { class: "push-kinds", "aria-label": t("Tell me about") }, rows),
    el(
      "p",
      { class: "quiet small" },
      t("A notification says who, and never what was said."),
      " ",
      isOn ? quiet : t("It comes encrypted, by way of your browser’s maker."),
    ),
    el(
      "div",
      { class: "row" },
      isOn && el("button", { id: "push-test", click: whileBusy(() => change(test)) }, t("Send a test")),
      toggle,
    ),
  ];
}

/** @param {Notifying} view */
function draw(view) {
  const { device } = subscription;
  if (!device) return null;
  const content = device.obstacle ? advice(device.obstacle) : controls(view);
  return section(t("Notifications"), el("div", { class: "tile push" }, content));
}

/** What a notification pointed to is now on the screen. */
function closeThoseSeen() {
  const tab = location.hash.slice(1) || "messages";
  if (!document.hidden && currentView()) subscription.closeNotifications(({ data }) => data?.tab === tab);
}

let hasReconciled = false;

function followHub() {
  const view = currentView();
  if (!view || !live.isConnected) return;
  for (const [kind, isWanted] of ticked) if (isWanted !== view.muted.includes(kind)) ticked.delete(kind);
  if (subscription.isOn(view)) subscription.rememberWish(view.muted);
  if (hasReconciled) return;
  hasReconciled = true;
  change(() => subscription.reconcile(view)).then(closeThoseSeen);
}

hub.addEventListener("change", followHub);
followHub();
addEventListener("hashchange", closeThoseSeen);
// The person may be back from allowing or blocking them.
document.addEventListener("visibilitychange", () => currentView() && change(async () => closeThoseSeen()));
navigator.serviceWorker?.addEventListener("message", ({ data }) => data?.tab && location.assign(`#${data.tab}`));

/** @type {Part<Notifying>} */
export const part = { tab: SETTINGS, order: -5, draw };
