// One plan, draft or confirmed, with what the viewer can do about it.
import { act, actButton } from "../../../server/web/controls/controls.js";
import { callTool, canCallTools, report, surface } from "../../../server/web/controls/surface.js";
import { el } from "../../../server/web/dom.js";
import { holdingTap } from "../../../server/web/taps.js";
import { t } from "../../../server/web/translate.js";
import { change, DRAFT_ID, draft, isGrownUp, mayEdit, reveal, workButton } from "./actions.js";
import { group, lazyFold, tickChips } from "./form-parts.js";
import { lanes } from "./plan-lanes.js";
import { dayText, exactly, timeText } from "./times.js";

/** @import { Arguments } from "../../../server/web/types.js" */
/** @import { PlanView, Snapshot, Tick } from "./types.js" */

/**
 * The confirmed plans, the next one first, and then any draft.
 * @param {Snapshot} plans
 */
export const everyPlan = ({ confirmed, also_confirmed, draft }) =>
  [confirmed, ...also_confirmed, draft].filter((each) => each !== null);

/** @param {PlanView} plan */
function status({ state, feasible, confirmed_by }) {
  if (state === "confirmed") return `✓ ${t("Confirmed by {name}", { name: confirmed_by })}`;
  if (!feasible) return t("Draft · cannot fit");
  return state === "stale" ? t("Draft · out of date") : t("Draft · not confirmed");
}

/**
 * Names the whole outing, since the hub's latest draft may by now be another.
 * @param {PlanView} plan
 * @returns {Arguments}
 */
const outing = ({ routine_id, day, leave_by }) => ({ routine: routine_id, day, leave_by: exactly(leave_by) });

/** @param {PlanView} plan */
function helpers(plan) {
  const options = Object.entries(plan.person_ids).map(([name, id]) => ({ id, name }));
  options.sort((one, other) => one.name.localeCompare(other.name));
  /** @param {string[]} including */
  const redraft = (including) => {
    const without = options.map(({ id }) => id).filter((id) => !including.includes(id));
    return change("create_handoff_plan", { ...outing(plan), including, without, redraft: true });
  };
  return options.length > 1 && group(t("Who can help"), tickChips("plan-helper", options, plan.people, redraft));
}

/**
 * @param {PlanView} plan
 * @param {Snapshot} plans
 * @param {boolean} canRedraft
 */
function draftChoices(plan, { standing }, canRedraft) {
  const { id: plan_id, feasible, earliest_finish } = plan;
  const isReady = plan.state === "draft" && feasible;
  const confirm = () => act("apply_handoff_plan", { plan_id }).then(() => reveal(`plan-${plan_id}`));
  /**
   * @param {string} label
   * @param {string} time
   */
  const again = (label, time) =>
    workButton(label, plan_id, () => draft({ ...outing(plan), leave_by: exactly(time) }), { class: "primary" });
  const later = !feasible && earliest_finish;
  return [
    isReady && !isGrownUp(standing) && el("p", { class: "quiet small" }, t("A grown-up has to confirm it.")),
    el(
      "div",
      { class: "row" },
      isReady && isGrownUp(standing) && workButton(t("Confirm…"), plan_id, confirm, { class: "primary" }),
      canRedraft && later && again(t("Leave by {time}", { time: timeText(later) }), later),
      canRedraft && !later && plan.state === "stale" && again(t("Draft again"), plan.leave_by),
      workButton(t("Discard"), plan_id, () => change("withdraw_plan", { plan_id }, t("The draft is discarded."))),
    ),
    canRedraft && plan.state === "draft" && helpers(plan),
  ];
}

/**
 * @param {PlanView} plan
 * @param {Snapshot} plans
 * @param {boolean} canRedraft
 */
function confirmedChoices(plan, { standing }, canRedraft) {
  const plan_id = plan.id;
  const again = canRedraft && workButton(t("Draft again"), plan_id, () => draft(outing(plan)));
  const more = [
    !plan.unplanned.length && again,
    actButton(t("Send everyone their part"), "send_plan", { to: "everyone", plan_id }),
    standing === "signed_in_grown_up" &&
      actButton(t("Withdraw the plan"), "withdraw_plan", { plan_id }, { class: "danger" }),
  ];
  return [
    plan.unplanned.length && el("div", { class: "row" }, again),
    lazyFold(`plan-more-${plan_id}`, t("Change or send it"), () => [el("div", { class: "row" }, more)]),
  ];
}

/**
 * @param {PlanView} plan
 * @param {Snapshot} plans
 * @param {Tick} tick
 */
export function planTile(plan, plans, tick) {
  const { state, feasible, earliest_finish, without, deferred } = plan;
  const { standing, viewer, today } = plans;
  const isConfirmed = state === "confirmed";
  const hasRoutine = plans.routines.some(({ id }) => id === plan.routine_id);
  /** @param {string | null} person */
  const tickFor = (person) =>
    isConfirmed && (mayEdit(standing) || (canCallTools() && person && person === viewer)) ? tick : null;
  /**
   * @param {string} kind
   * @param {string} text
   */
  const note = (kind, text) => el("p", { class: kind }, text);
  const what = `${dayText(plan.day, today)} · ${plan.routine}`;
  const limit = earliest_finish
    ? t("The earliest finish is {time}.", { time: timeText(earliest_finish) })
    : t("It cannot be finished that day.");
  return el(
    "article",
    {
      id: isConfirmed ? `plan-${plan.id}` : DRAFT_ID,
      class: `tile plan ${state}${feasible ? "" : " infeasible"}`,
      "aria-label": `${isConfirmed ? t("Confirmed plan") : t("Draft")}: ${what}`,
      tabindex: -1,
    },
    el(
      "header",
      {},
      note("plan-day", what),
      el("h2", {}, t("Leave by {time}", { time: timeText(plan.leave_by) })),
      el("span", { class: "plan-status" }, status(plan)),
    ),
    !feasible && note("alert standing", limit),
    without.length && note("standing", t("Without {names}", { names: without.join(", ") })),
    deferred.length && note("standing", t("No time for: {tasks}", { tasks: deferred.join(", ") })),
    lanes(plan, viewer, tickFor),
    !plan.proven_best && note("quiet small", t("There may be a better way to share these out.")),
    canCallTools() && (isConfirmed ? confirmedChoices : draftChoices)(plan, plans, hasRoutine),
  );
}

/**
 * The plans as a card shows them.
 * @param {Snapshot} plans
 */
export function planTiles(plans, shown = everyPlan(plans)) {
  /** @type {Tick} */
  const tick = async (args) => {
    const result = await holdingTap(callTool("mark_job_done", args));
    if (!result) return;
    report("");
    // Whatever else the card shows stays where it is.
    const newer = { ...result, about: plans.about };
    await surface.changed?.(newer);
  };
  const tiles = shown.map((each) => planTile(each, plans, tick));
  return tiles.length && el("div", { class: "tiles plans" }, tiles);
}
