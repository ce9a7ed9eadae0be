// The Family Board: a card in a host, and the page at /board.

import { act, choiceBox, entry, folded, refresh, section } from "../../../server/web/cards/board-controls.js";
import { isOnItsOwn, runCard, showing } from "../../../server/web/cards/card.js";
import { counted, el } from "../../../server/web/dom.js";
import { taskCard } from "../../errands/cards/board-tasks.js";
import { showVoices, voicesPanel } from "../../identity/cards/board-voices.js";
import { happenings, newThread, threadCard } from "../../lists/cards/board-threads.js";
import { waitingTile } from "../../messages/cards/board-messages.js";
import { routineEditor } from "../../plans/cards/board-routines.js";
import { planTiles } from "../../plans/cards/plan-lanes.js";

/** @import { Choice } from "../../../server/web/types.js" */
/** @import { Board, Viewer } from "./types.js" */

const REFRESH_MS = 2000;
const IDLE_MS = 60_000;

/** @param {Board} board */
function heading({ viewer, counts }) {
  const who = viewer.name
    ? `${viewer.name} · ${viewer.role}`
    : "Nobody is signed in, so this is only what anyone at home may see";
  const tally = [
    counted(counts.threads, "thread"),
    counted(counts.tasks, "open task"),
    `${counts.approvals} to approve`,
  ];
  const signOut = () => fetch("/sign-out", { method: "POST" }).then(() => location.reload());
  const mayManage = [null, "adult", "guardian"].includes(viewer.role);
  const links = viewer.is_signed_in
    ? [
        mayManage && el("a", { class: "button", href: "/settings" }, "Settings"),
        el("button", { click: signOut }, "Sign out"),
      ]
    : el("a", { class: "button", href: "/" }, "Back to the display");
  return el(
    "header",
    { class: "row" },
    el(
      "div",
      {},
      el("h1", {}, "Family Board"),
      el("p", { class: "quiet small" }, who),
      el("p", { class: "quiet small" }, tally.join(" · ")),
    ),
    isOnItsOwn && el("nav", { class: "row" }, links),
  );
}

/** @param {Viewer} viewer */
function channelChoice({ is_signed_in, channels, chosen_channel }) {
  if (!is_signed_in || !channels.length) return null;
  /** @type {Choice[]} */
  const options = [["", "Nowhere"]];
  for (const each of channels) options.push([each, `By ${each}`]);
  /** @param {string} channel */
  const choose = (channel) => act("choose_channel", { channel: channel || null });
  return section(
    "Receipts and requests",
    entry("Choose", choose, choiceBox("channel", "Send them", options, chosen_channel ?? "")),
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
    waiting.length && section("Approvals", tiles(waiting, taskCard)),
    board.waiting_messages.length &&
      section(
        "Your messages that wait",
        tiles(board.waiting_messages, (each) => waitingTile(each, board.now, board.voices && showVoices)),
      ),
    board.plans && section("Plan", planTiles(board.plans), routineEditor(board.plans)),
    others.length && section("Tasks", tiles(others, taskCard)),
    section(
      "Threads",
      open.length ? tiles(open, threadCard) : el("p", { class: "quiet" }, "None yet."),
      board.viewer.name && newThread(),
      closed.length && folded("closed", `Closed: ${closed.length}`, tiles(closed, threadCard)),
    ),
    board.voices && voicesPanel(board.voices, board.now),
    board.activity.length && section("Activity", happenings(board.activity, board, true)),
    channelChoice(board.viewer),
  ];
}

/** @param {Board} board */
function partOfBoard(board) {
  const tiles = [
    ...board.tasks.map((each) => taskCard(each, board)),
    ...board.threads.map((each) => threadCard(each, board)),
  ];
  return [
    el("h1", { class: "eyebrow" }, "Family Board"),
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
if (isOnItsOwn) {
  refresh();
  setInterval(() => document.hidden || refresh(), REFRESH_MS);
  // A kitchen display is not listening while it shows this page, so it goes back when it is left alone.
  /** @type {number | undefined} */
  let idle;
  const stir = () => {
    clearTimeout(idle);
    idle = setTimeout(() => {
      const board = /** @type {Board | undefined} */ (showing());
      if (board && !board.viewer.is_signed_in) location.assign("/");
      else stir();
    }, IDLE_MS);
  };
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, stir);
  stir();
}
