// The Family Board: a card in a host, and the page at /board.

import { act, choiceBox, entry, folded, refresh, section } from "../../../server/web/cards/board-controls.js";
import { isOnItsOwn, runCard, showing } from "../../../server/web/cards/card.js";
import { counted, el } from "../../../server/web/dom.js";
import { taskCard } from "../../errands/cards/board-tasks.js";
import { happenings, newThread, threadCard } from "../../lists/cards/board-threads.js";
import { routineEditor } from "../../plans/cards/board-routines.js";
import { planTiles } from "../../plans/cards/plan-lanes.js";

const REFRESH_MS = 2000;
const IDLE_MS = 60_000;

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

function channelChoice({ is_signed_in, channels, chosen_channel }) {
  if (!is_signed_in || !channels.length) return null;
  const options = [["", "Nowhere"], ...channels.map((each) => [each, `By ${each}`])];
  const choose = (channel) => act("choose_channel", { channel: channel || null });
  return section(
    "Receipts and requests",
    entry("Choose", choose, choiceBox("channel", "Send them", options, chosen_channel ?? "")),
  );
}

function wholeBoard(board) {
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
    section("Plan", planTiles(board.plans), routineEditor(board.plans)),
    others.length && section("Tasks", tiles(others, taskCard)),
    section(
      "Threads",
      open.length ? tiles(open, threadCard) : el("p", { class: "quiet" }, "None yet."),
      board.viewer.name && newThread(),
      closed.length && folded("closed", `Closed: ${closed.length}`, tiles(closed, threadCard)),
    ),
    board.activity.length && section("Activity", happenings(board.activity, board, true)),
    channelChoice(board.viewer),
  ];
}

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

runCard("family-board", (board) =>
  el(
    "div",
    { class: board.is_whole ? "board" : "board part" },
    board.is_whole ? wholeBoard(board) : partOfBoard(board),
  ),
);
if (isOnItsOwn) {
  refresh();
  setInterval(() => document.hidden || refresh(), REFRESH_MS);
  // The display is not listening while it shows this.
  let idle;
  const stir = () => {
    clearTimeout(idle);
    idle = setTimeout(() => (showing()?.viewer.is_signed_in === false ? location.assign("/") : stir()), IDLE_MS);
  };
  ["pointerdown", "keydown"].forEach((type) => addEventListener(type, stir));
  stir();
}
