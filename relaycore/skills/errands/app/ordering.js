// Below a list on the Lists tab: how its order stands, and the buttons that ask for one.
import { queued } from "../../../server/web/app/calls.js";
import { act, section, whileBusy } from "../../../server/web/controls/controls.js";
import { report } from "../../../server/web/controls/surface.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";
import { chosenId, LISTS } from "../../lists/app/choosing.js";

/** @import { Part } from "../../../server/web/app/types.js" */
/** @import { TaskView } from "../cards/types.js" */
/** @import { Ordering } from "./types.js" */

/**
 * @param {string} thread
 * @param {string} shop
 */
function orderButton(thread, shop) {
  const order = async () => {
    // A change that arrived after the order would call it off.
    if (!queued().some((call) => call.arguments.thread === thread)) return act("order_list", { thread, shop });
    return report(t("Your changes to this list have not reached the hub yet. Order it once they have."));
  };
  return el(
    "button",
    { "data-commits": `${thread} ${shop}`, click: whileBusy(order) },
    t("Order from {shop}", { shop }),
  );
}

/** @param {TaskView} order */
function standing({ may_approve, is_open, status }) {
  if (may_approve) return t("It is waiting for your approval.");
  return is_open ? status : t("The last order: {status}", { status });
}

/** @param {Ordering} view */
function draw({ shops, lists, orders }) {
  const id = chosenId() ?? "";
  const order = orders[id];
  const offered = lists.includes(id) && !order?.is_open ? shops : [];
  if (!order && !offered.length) return null;
  const needsViewer = order?.may_approve || order?.takeover_url;
  return section(
    t("Order"),
    order && el("p", { dir: "auto" }, standing(order)),
    order?.state === "waiting" && el("p", { class: "quiet small" }, t("Any change to the list’s items calls it off.")),
    el(
      "div",
      { class: "row" },
      offered.map((shop) => orderButton(id, shop)),
      order?.is_open &&
        el("a", { class: `button ${needsViewer ? "primary" : ""}`, href: "#approvals" }, t("See the order")),
    ),
  );
}

/** @type {Part<Ordering>} */
export const part = { tab: LISTS, order: 10, draw };
