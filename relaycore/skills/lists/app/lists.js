// The Lists tab: one list at a time, with large rows, and the box for new items where a thumb can reach it.
import { hubNow } from "../../../server/web/app/hub.js";
import { act, actButton, entry, folded, textBox } from "../../../server/web/controls/controls.js";
import { report } from "../../../server/web/controls/surface.js";
import { $, el } from "../../../server/web/dom.js";
import { holdingTap } from "../../../server/web/taps.js";
import { plural, t } from "../../../server/web/translate.js";
import { audience, happenings, itemRow, newListEntry, noteAndSharing, rowId } from "../cards/list-parts.js";
import { choose, chooseAtFirst, chooser, chosenId, LISTS, NEW } from "./choosing.js";
import { add, clearTicked, putBack, remove, removedLately, tick, tidied } from "./editing.js";
import { isCalled, predict } from "./predicting.js";
import { keepUnsaved, unsaved, unsavedTiles } from "./unsaved.js";

/** @import { Part } from "../../../server/web/app/types.js" */
/** @import { EventOn } from "../../../server/web/types.js" */
/** @import { Item, List, ListsTab, PlacedItem } from "./types.js" */

const NEW_ITEM = "new-item";

/**
 * The lists that have been on the screen. Their forms stay in the page, and so keep what was typed.
 * @type {Set<string>}
 */
const visited = new Set();

/**
 * A listener for a button that is gone once it has done its work.
 * @param {() => void} work
 */
function thenGone(work) {
  /** @param {EventOn<HTMLElement>} event */
  return ({ currentTarget }) => {
    const row = currentTarget.closest("li");
    const neighbour = (row?.nextElementSibling ?? row?.previousElementSibling)?.querySelector("button");
    // The second tap of a double tap would fall on whatever takes its place.
    holdingTap(Promise.resolve());
    (neighbour ?? $("list-name")).focus({ preventScroll: true });
    work();
  };
}

/**
 * @param {List} list
 * @param {Item} item
 */
function row(list, item) {
  const click = thenGone(() => remove(list, item));
  return itemRow(
    list.id,
    item,
    async (isDone) => tick(list, item, isDone),
    el("span", { class: item.is_unsent ? "unsent-dot" : "no-dot" }, item.is_unsent && unseen(t("Not sent yet"))),
    el("button", { class: "bare", "aria-label": t("Remove {name}", { name: item.text }), click }, "×"),
  );
}

/** @param {string} words */
const unseen = (words) => el("span", { class: "unseen" }, words);

/**
 * Gives false to have the text put back in its box.
 * @param {List | undefined} list
 * @param {string} typed
 */
async function addTyped(list, typed) {
  const text = tidied(typed);
  // A tap on the button must not put the phone's keyboard away.
  $(NEW_ITEM).focus({ preventScroll: true });
  if (!text) return true;
  if (!list) {
    report(t("Choose a list for that first."), { hasFailed: true });
    return false;
  }
  add(list, [text]);
  const present = list.items.find((each) => !each.is_done && isCalled(each, text));
  document.getElementById(rowId(list.id, present?.text ?? text))?.scrollIntoView({ block: "nearest" });
  return true;
}

/**
 * All lists share it, so what was typed is still there if its list is closed or taken away.
 * @param {List | undefined} list
 */
function itemEntry(list) {
  const box = textBox(NEW_ITEM, t("Add an item"), {
    maxlength: 100,
    required: false,
    enterkeyhint: "enter",
    dir: "auto",
  });
  const isUnused = !list && !document.querySelector(`#${NEW_ITEM}:is(:focus, :not(:placeholder-shown))`);
  return el(
    "div",
    { class: "item-entry", hidden: isUnused },
    entry(t("Add"), (typed) => addTyped(list, typed), box),
  );
}

/**
 * Its height never changes, so no row moves under a finger that is ticking.
 * @param {List} list
 */
function tally(list) {
  const left = list.items.filter((each) => !each.is_done).length;
  const words = !list.items.length
    ? t("Nothing on it yet")
    : left
      ? plural(left, "{count} item left", "{count} items left")
      : t("All ticked off");
  return el(
    "div",
    { class: "tally" },
    el(
      "p",
      {},
      el("span", {}, words),
      list.unsent &&
        el(
          "span",
          { class: "unsent small" },
          el("span", { class: "unsent-dot" }),
          t("{count} not sent yet", { count: list.unsent }),
        ),
    ),
    left < list.items.length && el("button", { click: thenGone(() => clearTicked(list)) }, t("Clear ticked")),
  );
}

/** @param {List} list */
const contents = (list) =>
  el(
    "div",
    { class: "contents" },
    audience(list),
    list.note && el("p", { class: "words", dir: "auto" }, list.note),
    tally(list),
    el(
      "ul",
      { class: "items" },
      list.items.map((each) => row(list, each)),
    ),
  );

/** @param {List} list */
function removals(list) {
  /** @param {PlacedItem[]} items */
  const line = (items) => {
    const names = items.map((each) => each.text).join(", ");
    const attributes = {
      "aria-label": t("Put back {items}", { items: names }),
      click: thenGone(() => putBack(list, items)),
    };
    const id = `removed-${rowId(list.id, items[0].text)}`;
    return el("li", { id }, el("bdi", {}, names), el("button", attributes, t("Put back")));
  };
  const lines = removedLately(list).map(line);
  return lines.length && folded(`removed-${list.id}`, t("Removed lately"), el("ul", { class: "list-lines" }, lines));
}

/**
 * @param {List} list
 * @param {ListsTab} view
 */
const folds = (list, view) =>
  el(
    "div",
    { id: `more-${list.id}`, class: "list-more", hidden: list.id !== chosenId() },
    removals(list),
    noteAndSharing(list, view.members),
    folded(`history-${list.id}`, t("History"), happenings(list.history, hubNow())),
  );

/**
 * @param {string} name
 * @param {string} access
 */
async function start(name, access) {
  /** @type {{ text: string, threads?: { id: string }[] } | null} */
  const result = await act("start_thread", { name, access });
  if (!result?.threads?.length) return result;
  choose(result.threads[0].id);
  $(NEW_ITEM).focus();
  return result;
}

/** @param {List} list */
function reopening({ id, name, may_manage }) {
  const attributes = { "aria-label": t("Open {name} again", { name }) };
  return may_manage && actButton(t("Open again"), "close_thread", { thread: id, reopen: true }, attributes);
}

/** @param {List[]} closed */
function closedLists(closed) {
  const lines = closed.map((list) =>
    el("li", { id: `closed-${list.id}` }, el("div", {}, el("bdi", {}, list.name), leftOn(list)), reopening(list)),
  );
  return lines.length && folded("closed-lists", t("Closed lists"), el("ul", { class: "list-lines" }, lines));
}

/** @param {List} list */
function leftOn({ items }) {
  const left = items.filter((each) => !each.is_done).map((each) => each.text);
  return el("p", { class: "quiet small", dir: "auto" }, left.join(", "));
}

/**
 * The heading and the words for when no open list is on the screen.
 * @param {List | undefined} closed The chosen list, if it has been closed.
 * @param {boolean} mayStart
 */
function absence(closed, mayStart) {
  if (closed) return [closed.name, t("This list has been closed. It can be opened again for 30 days.")];
  if (chosenId() && chosenId() !== NEW)
    return [t("That list has gone"), t("It is no longer there, or no longer shared with you.")];
  if (!mayStart) return [t("No lists to show"), t("A list shows here once it is shared with anyone at home.")];
  return [t("A new list"), t("For the shopping, the packing or things to do.")];
}

/** @param {ListsTab} view */
function draw(view) {
  const [open, closed] = [false, true].map((is) => view.lists.filter((each) => each.is_closed === is));
  const mayStart = Object.keys(view.members).length > 0;
  chooseAtFirst(open);
  const [list, shut] = [open, closed].map((lists) => lists.find((each) => each.id === chosenId()));
  const [title, why] = list ? [list.name] : absence(shut, mayStart);
  if (list) visited.add(list.id);
  const isStarting = mayStart && (!open.length || chosenId() === NEW);
  return el(
    "div",
    { class: "lists" },
    open.length && chooser(open, mayStart),
    unsavedTiles(list),
    el(
      "article",
      { id: "list", class: "tile", "aria-labelledby": "list-name" },
      el("h2", { id: "list-name", dir: "auto", tabindex: -1 }, title),
      list ? contents(list) : el("p", { class: "quiet" }, why),
      shut && el("div", { class: "row" }, reopening(shut)),
      el("div", { class: "list-start", hidden: !isStarting }, newListEntry(start)),
      itemEntry(list),
      open.filter((each) => visited.has(each.id)).map((each) => folds(each, view)),
    ),
    isStarting && closedLists(closed),
  );
}

/** @type {Part<ListsTab>} */
export const part = {
  tab: LISTS,
  draw,
  predict,
  badge: () => unsaved().length,
  onRefused: keepUnsaved,
  isKeptOffline: true,
};
