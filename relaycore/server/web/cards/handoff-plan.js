import { el } from "../dom.js";
import { runCard } from "./card.js";
import { planTiles } from "./plan-lanes.js";

runCard("handoff-plan", (plans) =>
  el("div", { class: "board part" }, el("h1", { class: "unseen" }, "Plan"), planTiles(plans) || el("p", { class: "lead" }, plans.text)),
);
