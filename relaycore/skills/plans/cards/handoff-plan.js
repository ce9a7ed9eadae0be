// The plan card: the draft and the confirmed plans.

import { runCard } from "../../../server/web/cards/card.js";
import { el } from "../../../server/web/dom.js";
import { planTiles } from "./plan-lanes.js";

/** @import { Snapshot } from "./types.js" */

/** @param {Snapshot} plans */
function draw(plans) {
  return el(
    "div",
    { class: "board part" },
    el("h1", { class: "unseen" }, "Plan"),
    planTiles(plans) || el("p", { class: "lead" }, plans.text),
  );
}

runCard("handoff-plan", draw);
