// The phone app: draws each skill's part on its tab, from what the hub sends.
import { surface } from "../controls/surface.js";
import { myAssistants } from "../devices/my-assistants.js";
import { $, all, el, followSystemTheme } from "../dom.js";
import { patch } from "../patch.js";
import { redrawSafely } from "../taps.js";
import { locale, plural, t } from "../translate.js";
import { account } from "./account.js";
import { call, queued, resumeQueue } from "./calls.js";
import { restoreDrafts } from "./drafts.js";
import { homeScreenHint } from "./home-screen.js";
import { hub, isReachable, live, state, viewer } from "./hub.js";
import { report } from "./notice.js";
import { unfinishedSignOut } from "./sign-out.js";
import { kept } from "./storage.js";
import { keepUpToDate } from "./upgrades.js";

/** @import { AppState, Part, Tab } from "./types.js" */
/** @typedef {{ name: keyof AppState, id?: string, part: Part<unknown> }} Loaded `name` is its view's key in the state. */

const IDLE_MS = 60_000;

/** @type {Loaded[]} */
let parts = [];

async function loadParts() {
  const loading = all("link[data-part]").map(async (link) => ({
    name: `part:${link.dataset.part}`,
    part: (await import(link.getAttribute("href") ?? "")).part,
  }));
  const own = [
    { name: "viewer", part: account },
    { name: "viewer", id: "home-screen-hint", part: homeScreenHint },
    { name: "sign_ins", part: myAssistants },
  ];
  const loaded = /** @type {Loaded[]} */ ([...own, ...(await Promise.all(loading))]);
  return loaded.sort(({ part: a }, { part: b }) => a.tab.order - b.tab.order || (a.order ?? 0) - (b.order ?? 0));
}

/**
 * What each part draws, with the queued calls applied. A part that the hub hides is left out.
 * @param {Loaded} loaded
 * @returns {{ tab: Tab, badge: number, content: HTMLElement | null }[]}
 */
function drawPart({ name, id = name, part }) {
  const known = state?.[name];
  if (known === null) return [];
  if (known === undefined) return [{ tab: part.tab, badge: 0, content: null }];
  try {
    const view = queued().reduce((each, call) => part.predict?.(each, call) ?? each, /** @type {unknown} */ (known));
    const children = [part.draw(view)].flat().filter(Boolean);
    const content = children.length ? el("div", { id, class: "part" }, children) : null;
    return content ? [{ tab: part.tab, badge: part.badge?.(view) ?? 0, content }] : [];
  } catch (error) {
    // One skill's fault must not blank the others' parts.
    reportError(error);
    return [];
  }
}

/**
 * @param {Tab} tab
 * @param {number} badge
 * @param {boolean} isOpen
 */
function tabLink({ id, title, icon }, badge, isOpen) {
  const picture = /** @type {Element} */ ($("tab-icon", HTMLTemplateElement).content.children[0].cloneNode(true));
  picture.children[0].setAttribute("d", icon);
  return el(
    "a",
    { id: `to-${id}`, href: `#${id}`, "aria-current": isOpen && "page" },
    picture,
    el("span", {}, title),
    badge &&
      el("span", { class: "badge" }, String(badge), el("span", { class: "unseen" }, " ", t("waiting|after a number"))),
  );
}

function connectionLine() {
  const unsent = queued().length;
  if (isReachable) return "";
  if (unfinishedSignOut()) return t("Signing out. This will finish as soon as the hub can be reached.");
  const waiting = plural(
    unsent,
    "{count} change will be sent when it is back.",
    "{count} changes will be sent when it is back.",
  );
  return [t("No connection to the hub."), unsent && waiting].filter(Boolean).join(" ");
}

function draw(isNews = false) {
  // Signing out has emptied the page.
  if (!document.getElementById("tabs")) return;
  const drawn = parts.flatMap(drawPart);
  const tabs = [...new Map(drawn.map(({ tab }) => [tab.id, tab])).values()];
  const open = tabs.find(({ id }) => `#${id}` === location.hash.split("/")[0]) ?? tabs[0];
  /** @param {Tab} tab */
  const partsOn = (tab) => drawn.filter((each) => each.tab.id === tab.id);
  /** @param {Tab} tab */
  const badgeOf = (tab) => partsOn(tab).reduce((sum, each) => sum + each.badge, 0);
  /** @param {Tab} tab */
  const panel = (tab) => {
    const contents = partsOn(tab).flatMap(({ content }) => content ?? []);
    const why = isReachable ? t("Loading…") : t("This is shown once the hub can be reached.");
    // A closed tab stays in the page, and so keeps what was typed on it.
    const attributes = { id: `tab-${tab.id}`, hidden: tab !== open };
    return el("div", attributes, contents.length ? contents : el("p", { class: "quiet" }, why));
  };
  patch($("title"), open?.title ?? "Family Relay");
  document.title = open ? `${open.title} · Family Relay` : "Family Relay";
  patch(
    $("who"),
    state && !viewer().sign_in ? el("a", { class: "button", href: "/" }, t("Back to the display")) : viewer().name,
  );
  patch($("connection"), connectionLine());
  patch(
    $("tabs"),
    tabs.map((tab) => tabLink(tab, badgeOf(tab), tab === open)),
  );
  redrawSafely(() => patch($("panels"), tabs.map(panel)), isNews);
  restoreDrafts();
}

/** `#settings/voices` opens that tab, and then the <details> with that id. */
function reveal() {
  const folded = document.getElementById(location.hash.split("/")[1] ?? "");
  if (!(folded instanceof HTMLDetailsElement)) return;
  folded.open = true;
  folded.querySelector("summary")?.focus({ preventScroll: true });
  folded.scrollIntoView();
}

let isDrawingSoon = false;

/** Draws once the answers that came with the newest state have been taken off the queue. */
function drawSoon() {
  if (isDrawingSoon) return;
  isDrawingSoon = true;
  setTimeout(() => {
    isDrawingSoon = false;
    draw(true);
  });
}

function onChange() {
  if (state && live.isConnected) {
    const names = ["viewer", "zone", ...parts.filter(({ part }) => part.isKeptOffline).map(({ name }) => name)];
    kept.set("state", Object.fromEntries(Object.entries(state).filter(([name]) => names.includes(name))));
    keepUpToDate(state);
  }
  drawSoon();
}

/** A kitchen display is not listening while it shows this page, so it goes back when it is left alone. */
function returnToDisplayWhenIdle() {
  /** @type {number | undefined} */
  let idle;
  const stir = () => {
    clearTimeout(idle);
    idle = setTimeout(() => (state && !viewer().sign_in && live.isConnected ? location.assign("/") : stir()), IDLE_MS);
  };
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, stir);
  stir();
}

/** @type {typeof call} */
async function callAndDraw(name, args, options) {
  const result = await call(name, args, options);
  draw();
  return result;
}

followSystemTheme();
Object.assign(surface, { isApp: true, canCallTools: () => true, call: callAndDraw, report, redraw: draw });
surface.formats = () => ({ locale, timeZone: state?.zone });
parts = await loadParts();
resumeQueue((refused, reason) => parts.some(({ part }) => part.onRefused?.(refused, reason)));
hub.addEventListener("change", onChange);
addEventListener("hashchange", () => {
  draw();
  $("panels").scrollTo(0, 0);
  reveal();
});
onChange();
returnToDisplayWhenIdle();
