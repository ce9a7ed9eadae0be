// Changes to a list's items. Each is queued, so it shows at once and needs no network.
import { enqueue } from "../../../server/web/app/calls.js";
import { kept } from "../../../server/web/app/storage.js";
import { report } from "../../../server/web/controls/surface.js";
import { plural, t } from "../../../server/web/translate.js";

/** @import { Arguments } from "../../../server/web/types.js" */
/** @import { Deed, Edit, Item, List, PlacedItem, Removal } from "./types.js" */

/** @type {Record<Deed, [tool: string, fixed: Arguments]>} */
const CALLS = {
  add: ["add_to_list", {}],
  tick: ["tick_off", { exact: true, done: true }],
  untick: ["tick_off", { exact: true, done: false }],
  remove: ["remove_from_list", { exact: true }],
  clear: ["clear_list", { only_done: true }],
  restore: ["restore_list", { only_missing: true }],
};
const REMOVAL = "lists:removal:";
const REMOVAL_LASTS_MS = 3_600_000;

/**
 * @param {Deed} deed
 * @param {List} list
 * @param {{ text: string }[]} items
 * @param {Arguments} args
 */
function queue(deed, list, items, args) {
  const [tool, fixed] = CALLS[deed];
  /** @type {Edit} */
  const edit = { deed, listId: list.id, listName: list.name, texts: items.map((each) => each.text) };
  return enqueue(tool, { thread: list.id, ...fixed, ...args }, edit);
}

/** @param {Item} item */
const reference = (item) => item.id ?? item.text;

/**
 * As the hub stores it: on one line, with no control characters.
 * @param {string} typed
 */
export const tidied = (typed) => typed.replace(/[\s\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]+/gu, " ").trim();

/**
 * @param {List} list
 * @param {string[]} texts
 */
export async function add(list, texts) {
  const items = texts.map((text) => ({ text }));
  /** @type {{ text: string, changed?: string[] } | null} */
  const result = await queue("add", list, items, { items: texts });
  // The hub takes "an egg" for "eggs", so the new row has just vanished.
  if (result?.changed?.length === 0) report(result.text);
}

/**
 * @param {List} list
 * @param {Item} item
 * @param {boolean} isDone
 */
export function tick(list, item, isDone) {
  queue(isDone ? "tick" : "untick", list, [item], { items: [reference(item)] });
}

/**
 * @param {List} list
 * @param {Item} item
 */
export function remove(list, item) {
  offerUndo(list, [item], t("Removed {item}.", { item: item.text }));
  queue("remove", list, [item], { items: [reference(item)] });
}

/** @param {List} list */
export function clearTicked(list) {
  const ticked = list.items.filter((each) => each.is_done);
  if (!ticked.length) return;
  offerUndo(list, ticked, plural(ticked.length, "Cleared {count} item.", "Cleared {count} items."));
  queue("clear", list, ticked, { among: ticked.map(reference) });
}

/**
 * @param {List} list
 * @param {PlacedItem[]} items
 */
export function putBack(list, items) {
  queue("restore", list, items, { put_back: items });
}

/**
 * @param {List} list As it is before they go.
 * @param {Item[]} going
 * @param {string} words
 */
function offerUndo(list, going, words) {
  const items = going.map((item) => {
    const position = list.items.indexOf(item);
    return { text: item.text, is_done: item.is_done, position, follows: list.items[position - 1]?.text ?? null };
  });
  kept.set(`${REMOVAL}${Date.now()}`, { listId: list.id, items }, REMOVAL_LASTS_MS);
  report(words, { undo: () => putBack(list, items) });
}

/**
 * What this phone has taken off the list in the last hour and is still off it, the latest first.
 * @param {List} list
 */
export function removedLately(list) {
  const seen = new Set(list.items.map((each) => each.text.toLowerCase()));
  /** @param {PlacedItem} item */
  const isMissing = ({ text }) => !seen.has(text.toLowerCase()) && seen.add(text.toLowerCase());
  return kept
    .keys(REMOVAL)
    .reverse()
    .map((key) => /** @type {Removal} */ (kept.get(key)))
    .map(({ listId, items }) => (listId === list.id ? items.filter(isMissing) : []))
    .filter((items) => items.length);
}

/**
 * What a queued call does to a list. Undefined for another skill's call.
 * @param {{ name: string, note?: unknown }} call
 */
export const editIn = ({ name, note }) =>
  Object.values(CALLS).some(([tool]) => tool === name) ? /** @type {Edit | undefined} */ (note) : undefined;
