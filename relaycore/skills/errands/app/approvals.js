// The Approvals tab. Nothing here is queued or kept on the phone: an answer needs the hub, now.
import { hubNow, isReachable } from "../../../server/web/app/hub.js";
import { section } from "../../../server/web/controls/controls.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";
import { taskCard } from "../cards/board-tasks.js";

/** @import { Part, Tab } from "../../../server/web/app/types.js" */
/** @import { TaskView } from "../cards/types.js" */
/** @import { ApprovalsTab } from "./types.js" */

/** @type {Tab} */
const TAB = {
  id: "approvals",
  title: t("Approvals"),
  order: 40,
  icon: "M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6zM8.5 12l2.5 2.5 4.5-5",
};

/** @param {TaskView} task */
const needsViewer = (task) => task.may_approve || task.takeover_url !== null;

/** @param {ApprovalsTab} view */
function draw({ viewer, tasks }) {
  const setting = { viewer, now: hubNow(), board_url: null, isCutOff: !isReachable };
  const past = tasks.filter((each) => !each.is_open).reverse();
  const pictured = location.hash === `#${TAB.id}` ? past.find((each) => each.has_screenshot) : undefined;
  /**
   * @param {string} title
   * @param {TaskView[]} shown
   */
  const group = (title, shown) => {
    const tiles = shown.map((each) => taskCard(each, setting, each === pictured));
    return tiles.length && section(title, el("div", { class: "tiles" }, tiles));
  };
  const nothing = el(
    "div",
    { id: "no-approvals", class: "tile" },
    el("p", { class: "standing" }, t("Nothing is waiting for you.")),
    el(
      "p",
      { class: "quiet" },
      t("An order, or a text or call outside the home, waits here until a grown-up approves it."),
    ),
  );
  return [
    // The oldest is first, so a new request never pushes one aside as it is being answered.
    tasks.some(needsViewer) ? group(t("Waiting for you"), tasks.filter(needsViewer)) : nothing,
    group(
      t("In progress"),
      tasks.filter((each) => each.is_open && !needsViewer(each)),
    ),
    group(t("This week"), past),
  ];
}

/** @type {Part<ApprovalsTab>} */
export const part = { tab: TAB, draw, badge: ({ tasks }) => tasks.filter(needsViewer).length };
