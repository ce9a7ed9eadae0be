// Changes that the hub refused when they reached it. They stay, with what was typed, until they are dealt with.
import { kept } from "../../../server/web/app/storage.js";
import { redraw, report } from "../../../server/web/controls/surface.js";
import { el } from "../../../server/web/dom.js";
import { holdingTap } from "../../../server/web/taps.js";
import { quoted, t, tNodes } from "../../../server/web/translate.js";
import { add, editIn } from "./editing.js";

/** @import { Call } from "../../../server/web/app/types.js" */
/** @import { Deed, Edit, List, Unsaved } from "./types.js" */

const UNSAVED = "lists:unsaved";
/** @type {Record<Deed, (items: string) => string>} */
const DEEDS = {
  add: (items) => t("Add {items}", { items }),
  tick: (items) => t("Tick off {items}", { items }),
  untick: (items) => t("Untick {items}", { items }),
  remove: (items) => t("Remove {items}", { items }),
  clear: (items) => t("Clear {items}", { items }),
  restore: (items) => t("Put back {items}", { items }),
};
/** @type {Deed[]} */
const WANTING = ["add", "untick", "restore"];

export const unsaved = () => /** @type {Unsaved[]} */ (kept.get(UNSAVED) ?? []);

/** @param {Edit} edit */
const told = ({ deed, texts }) => DEEDS[deed](texts.map(quoted).join(", "));

/**
 * Gives whether the call was a change to a list.
 * @param {Call} call
 * @param {string} reason
 */
export function keepUnsaved(call, reason) {
  const edit = editIn(call);
  if (!edit) return false;
  kept.set(UNSAVED, [...unsaved(), { ...edit, reason }]);
  report(`${t("Not saved: {change}.", { change: told(edit) })} ${reason}`, { hasFailed: true });
  return true;
}

/**
 * The items that these edits would have left to get.
 * @param {Edit[]} edits
 */
function stillWanted(edits) {
  const lastDeeds = new Map(edits.flatMap(({ deed, texts }) => texts.map((text) => [text, deed])));
  return [...lastDeeds].filter(([, deed]) => WANTING.includes(deed)).map(([text]) => text);
}

/**
 * @param {Unsaved[]} edits All of one list.
 * @param {List | undefined} open
 */
function tile(edits, open) {
  const [{ listId, listName }, wanted] = [edits[0], stillWanted(edits)];
  /** @param {() => unknown} [then] */
  const dismiss = (then) => {
    const others = unsaved().filter((each) => each.listId !== listId);
    kept.set(UNSAVED, others);
    report("");
    holdingTap(Promise.resolve());
    then?.();
    redraw();
  };
  const reasons = [...new Set(edits.map((each) => each.reason))];
  return el(
    "section",
    { id: `unsaved-${listId}`, class: "tile unsaved", "aria-label": t("Not saved to {list}", { list: listName }) },
    el("h2", {}, tNodes("Not saved to {list}", { list: el("bdi", {}, listName) })),
    el("p", {}, reasons.join(" ")),
    el(
      "ul",
      {},
      edits.map((each) => el("li", {}, told(each))),
    ),
    el(
      "div",
      { class: "row" },
      open &&
        wanted.length &&
        el(
          "button",
          { class: "primary", click: () => dismiss(() => add(open, wanted)) },
          t("Add to {list}", { list: open.name }),
        ),
      el("button", { click: () => dismiss() }, t("Dismiss")),
    ),
    !open && wanted.length && el("p", { class: "quiet small" }, t("Choose or start another list to add them to it.")),
  );
}

/** @param {List | undefined} open The list on the screen, which can take what another could not. */
export function unsavedTiles(open) {
  const listIds = new Set(unsaved().map((each) => each.listId));
  return [...listIds].map((id) =>
    tile(
      unsaved().filter((each) => each.listId === id),
      open,
    ),
  );
}
