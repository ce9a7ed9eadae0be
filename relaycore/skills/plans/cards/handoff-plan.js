import { runCard } from "../../../server/web/cards/card.js";
import { el } from "../../../server/web/dom.js";
import { planTiles } from "./plan-lanes.js";

runCard("handoff-plan", (plans) =>
  el(
    "div",
    { class: "board part" },
    el("h1", { class: "unseen" }, "Plan"),
    planTiles(plans) || el("p", { class: "lead" }, plans.text),
  ),
);
