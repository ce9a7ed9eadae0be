// The Family Board: a card for the display and for other hosts.

import { runCard } from "../../../server/web/cards/card.js";
import { folded, section } from "../../../server/web/controls/controls.js";
import { el } from "../../../server/web/dom.js";
import { plural, t } from "../../../server/web/translate.js";
import { taskCard } from "../../errands/cards/board-tasks.js";
import { newThread, threadCard } from "../../lists/cards/board-threads.js";
import { happenings } from "../../lists/cards/list-parts.js";
import { planTiles } from "../../plans/cards/plan-tile.js";
import { routinePanel } from "../../plans/cards/routine-tile.js";

/** @import { Board } from "./types.js" */

/** @type {Record<string, string | undefined>} */
const ROLES = { adult: t("adult"), guardian: t("guardian"), child: t("child"), helper: t("helper") };

/** @param {Board} board */
function heading({ viewer, counts }) {
  const who = viewer.name
    ? [viewer.name, ROLES[viewer.role ?? ""] ?? viewer.role].filter(Boolean).join(" · ")
    : t("Nobody is signed in, so this is only what anyone at home may see");
  const tally = [
    plural(counts.threads, "{count} list", "{count} lists"),
    plural(counts.tasks, "{count} open task", "{count} open tasks"),
    t("{count} to approve", { count: counts.approvals }),
  ];
  return el(
    "header",
    {},
    el("h1", {}, t("Family Board")),
    el("p", { class: "quiet small" }, who),
    el("p", { class: "quiet small" }, tally.join(" · ")),
  );
}

/** @param {Board} board */
function wholeBoard(board) {
  /**
   * @template Shown
   * @param {Shown[]} each
   * @param {(one: Shown, board: Board) => HTMLElement} draw
   */
  const tiles = (each, draw) =>
    el(
      "div",
      { class: "tiles" },
      each.map((one) => draw(one, board)),
    );
  const [waiting, others] = [true, false].map((is) =>
    board.tasks.filter((task) => (task.state === "waiting") === is).reverse(),
  );
  const [closed, open] = [true, false].map((is) => board.threads.filter((thread) => thread.is_closed === is));
  return [
    heading(board),
    waiting.length && section(t("Approvals"), tiles(waiting, taskCard)),
    board.plans && section(t("Plan"), planTiles(board.plans), routinePanel(board.plans)),
    others.length && section(t("Tasks|errands"), tiles(others, taskCard)),
    section(
      t("Lists"),
      open.length ? tiles(open, threadCard) : el("p", { class: "quiet" }, t("None yet.")),
      board.viewer.name && newThread(),
      closed.length && folded("closed", t("Closed: {count}", { count: closed.length }), tiles(closed, threadCard)),
    ),
    board.activity.length && section(t("Activity"), happenings(board.activity, board.now, true)),
  ];
}

/** @param {Board} board */
function partOfBoard(board) {
  const tiles = [
    ...board.tasks.map((each) => taskCard(each, board)),
    ...board.threads.map((each) => threadCard(each, board)),
  ];
  return [
    el("h1", { class: "eyebrow" }, t("Family Board")),
    tiles.length ? tiles : el("p", { class: "lead" }, board.text),
  ].flat();
}

/** @param {Board} board */
function draw(board) {
  return el(
    "div",
    { class: board.is_whole ? "board" : "board part" },
    board.is_whole ? wholeBoard(board) : partOfBoard(board),
  );
}

runCard("family-board", draw);
