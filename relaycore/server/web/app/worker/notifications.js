// Shows each push, and opens the app where a tapped one points. `relaycore/skills/push/notifications.py` writes them.

/** @typedef {{ title: string, tag: string, tab: string, is_silent: boolean, is_urgent: boolean }} Pushed */

const notifier = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

/** @param {string} english */
const t = (english) => TEXTS[english] ?? english;

/**
 * Even one that cannot be read is shown, since Safari ends a subscription whose pushes show nothing.
 * @param {PushMessageData | null} data
 */
function showPush(data) {
  /** @type {Partial<Pushed>} */
  let pushed = {};
  try {
    pushed = data?.json() ?? {};
  } catch {}
  return notifier.registration.showNotification(pushed.title ?? t("There is news from home"), {
    tag: pushed.tag,
    data: { tab: pushed.tab ?? "messages" },
    icon: "/web/server/web/icons/icon-192.png",
    silent: pushed.is_silent || null,
    requireInteraction: pushed.is_urgent,
  });
}

/** @param {string} tab */
async function openTab(tab) {
  const windows = await notifier.clients.matchAll({ type: "window", includeUncontrolled: true });
  const app = windows.find(({ url }) => new URL(url).pathname === "/board");
  if (!app) return notifier.clients.openWindow(`/board#${tab}`);
  // The page turns to the tab itself, and so keeps whatever was being typed.
  app.postMessage({ tab });
  return app.focus();
}

notifier.addEventListener("push", (event) => event.waitUntil(showPush(event.data)));
notifier.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openTab(event.notification.data.tab));
});
