// The Family Board's lists. The tools call a list, with its note and its history, a thread.
import { act, actButton, entry, folded, textBox } from "../../../server/web/controls/controls.js";
import { canCallTools } from "../../../server/web/controls/surface.js";
import { el } from "../../../server/web/dom.js";
import { plural, t } from "../../../server/web/translate.js";
import { audience, happenings, itemRow, newListEntry, noteAndSharing } from "./list-parts.js";

/** @import { Board } from "../../board/cards/types.js" */
/** @import { ItemView, ThreadView } from "./types.js" */

/**
 * @param {ItemView} item
 * @param {ThreadView} thread
 */
function listItem(item, { id, is_closed }) {
  if (is_closed || !canCallTools()) return itemRow(id, item, null);
  const args = { thread: id, items: [item.id], exact: true };
  const remove = actButton("×", "remove_from_list", args, {
    class: "bare",
    "aria-label": t("Remove {name}", { name: item.text }),
  });
  return itemRow(id, item, (done) => act("tick_off", { ...args, done }), remove);
}

/**
 * @param {ThreadView} thread
 * @param {Board} board
 */
export function threadCard(thread, board) {
  const { id, name, items, note, is_closed } = thread;
  const ticked = items.filter((each) => each.is_done).map((each) => each.id);
  const left = items.length - ticked.length;
  const mayOrder = left && !is_closed && !board.tasks.some((task) => task.thread_id === id && task.is_open);
  /** @param {string} shop */
  const order = (shop) => actButton(t("Order from {shop}", { shop }), "order_list", { thread: id, shop });
  return el(
    "article",
    { id: `list-${id}`, class: "tile", "aria-label": name },
    el(
      "h3",
      { dir: "auto" },
      name,
      el("span", { class: "quiet small" }, " ", plural(left, "{count} item left", "{count} items left")),
    ),
    audience(thread),
    note && el("p", { class: "words", dir: "auto" }, note),
    el(
      "ul",
      { class: "items" },
      items.map((each) => listItem(each, thread)),
    ),
    !is_closed &&
      entry(
        t("Add"),
        (text) => act("add_to_list", { thread: id, items: [text] }),
        textBox(`new-${id}`, t("Add an item"), { maxlength: 100 }),
      ),
    el(
      "div",
      { class: "row" },
      mayOrder && board.shops.map(order),
      !is_closed &&
        ticked.length &&
        actButton(t("Clear ticked"), "clear_list", { thread: id, only_done: true, among: ticked }),
      is_closed && thread.may_manage && actButton(t("Open again"), "close_thread", { thread: id, reopen: true }),
    ),
    folded(`history-${id}`, t("History"), happenings(thread.history, board.now)),
    !is_closed && canCallTools() && noteAndSharing(thread, board.member_ids),
  );
}

export const newThread = () => newListEntry((name, access) => act("start_thread", { name, access }));
