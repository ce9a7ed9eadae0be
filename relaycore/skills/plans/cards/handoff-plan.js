// The plan card. It shows the routine and the plans that the reply tells of, in the reply's order.

import { runCard } from "../../../server/web/cards/card.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";
import { everyPlan, planTiles } from "./plan-tile.js";
import { strandedTiles } from "./routine-tasks.js";
import { routineContents } from "./routine-tile.js";

/** @import { Snapshot } from "./types.js" */

/** @param {Snapshot} plans */
function draw(plans) {
  const { about, routines, standing } = plans;
  const shown = about.flatMap((id) => everyPlan(plans).filter((each) => each.id === id));
  const described = routines
    .filter(({ id }) => about.includes(id))
    .map((each) =>
      el(
        "article",
        { class: "tile routine", "aria-label": t("Routine: {name}", { name: each.name }) },
        el("h2", {}, el("bdi", {}, each.name)),
        routineContents(each, about),
      ),
    );
  const stranded = routines
    .filter(({ id }) => about.includes(id) || shown.some((each) => each.routine_id === id))
    .flatMap((each) => strandedTiles(each, standing));
  const parts = [...described, planTiles(plans, shown), ...stranded].filter(Boolean);
  return el(
    "div",
    { class: "board part plan-card plans-stack" },
    el("h1", { class: "unseen" }, t("Plan")),
    parts.length ? parts : el("p", { class: "lead" }, plans.text),
  );
}

runCard("handoff-plan", draw);
