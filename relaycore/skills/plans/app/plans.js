// The Plans tab.
import { enqueue } from "../../../server/web/app/calls.js";
import { hub, state } from "../../../server/web/app/hub.js";
import { section } from "../../../server/web/controls/controls.js";
import { el } from "../../../server/web/dom.js";
import { endReview } from "../../../server/web/review.js";
import { holdingTap } from "../../../server/web/taps.js";
import { t } from "../../../server/web/translate.js";
import { isGrownUp, mayEdit } from "../cards/actions.js";
import { described, lazyFold } from "../cards/form-parts.js";
import { everyPlan, planTile } from "../cards/plan-tile.js";
import { strandedIn, strandedTiles } from "../cards/routine-tasks.js";
import { firstRoutine, routineTiles } from "../cards/routine-tile.js";
import { dayText, timeText } from "../cards/times.js";
import { withTick } from "./ticks.js";

/** @import { Part } from "../../../server/web/app/types.js" */
/** @import { PlansTab, PlanView, Snapshot, Tick } from "../cards/types.js" */

/** @type {Tick} */
function tick(args) {
  // The second tap of a double tap must not take the tick off again.
  holdingTap(Promise.resolve());
  return enqueue("mark_job_done", args);
}

/**
 * @param {PlanView} plan
 * @param {Snapshot} plans
 */
const ownJobs = ({ assignments }, { viewer }) => assignments.filter(({ person }) => person === viewer);

/**
 * A plan for a later day, as one line that opens.
 * @param {PlanView} plan
 * @param {Snapshot} plans
 */
function laterPlan(plan, plans) {
  const title = `${dayText(plan.day, plans.today)} · ${plan.routine}`;
  const summary = described(
    title,
    t("Leave by {time}", { time: timeText(plan.leave_by) }),
    plan.unplanned.length && t("a task has nobody"),
  );
  return lazyFold(`later-${plan.id}`, summary, () => [planTile(plan, plans, tick)]);
}

/** @param {PlansTab} view */
function draw({ plans, members }) {
  const confirmed = everyPlan(plans).filter((each) => each !== plans.draft);
  const lastShown = [plans.today, plans.confirmed?.day ?? ""].sort()[1];
  const [near, later] = [true, false].map((is) => confirmed.filter(({ day }) => day <= lastShown === is));
  /** @param {PlanView} plan */
  const rank = (plan) => (plan.day === plans.confirmed?.day && ownJobs(plan, plans).length ? 0 : 1);
  const shown = [...near.sort((one, other) => rank(one) - rank(other)), ...(plans.draft ? [plans.draft] : [])];
  const tiles = [
    ...shown.map((each) => planTile(each, plans, tick)),
    ...plans.routines.flatMap((each) => strandedTiles(each, plans.standing)),
  ];
  return [
    tiles.length && el("div", { class: "tiles plans" }, tiles),
    later.length && section(t("Coming up"), ...later.map((each) => laterPlan(each, plans))),
    plans.routines.length ? section(t("Make a plan"), routineTiles(plans, members)) : firstRoutine(plans),
  ];
}

/**
 * The viewer's jobs for today, and whatever waits for them to decide.
 * @param {PlansTab} view
 */
function badge({ plans }) {
  const { draft, today, standing, routines } = plans;
  const todays = everyPlan(plans).filter((each) => each !== draft && each.day === today);
  const jobs = todays.flatMap((each) => ownJobs(each, plans)).filter(({ is_done }) => !is_done);
  const toConfirm = isGrownUp(standing) && draft?.state === "draft" && draft.feasible;
  return jobs.length + Number(toConfirm) + (mayEdit(standing) ? routines.flatMap(strandedIn).length : 0);
}

/** @type {string | undefined} */
let draftId;
// The hub would refuse a yes to a draft that has been replaced, so the question does not stay on the screen.
hub.addEventListener("change", () => {
  const id = /** @type {PlansTab | undefined} */ (state?.["part:plans"])?.plans.draft?.id;
  if (id !== draftId) endReview("cancel");
  draftId = id;
});

/** @type {Part<PlansTab>} */
export const part = {
  tab: { id: "plans", title: t("Plans"), order: 30, icon: "M4 5h16v16H4zM4 10h16M8 3v4M16 3v4M8 14h3M13 17h3" },
  draw,
  badge,
  predict: (view, call) =>
    call.name === "mark_job_done" ? { ...view, plans: withTick(view.plans, call.arguments) } : view,
};
