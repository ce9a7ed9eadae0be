// A routine: its people and tasks, and the form that drafts a plan from it.
import { choiceBox, textBox } from "../../../server/web/controls/controls.js";
import { redraw } from "../../../server/web/controls/surface.js";
import { el } from "../../../server/web/dom.js";
import { allOf, plural, t } from "../../../server/web/translate.js";
import { change, draft, isGrownUp, mayEdit, reveal, workButton } from "./actions.js";
import { fields, lazyFold, timeBox } from "./form-parts.js";
import { peopleEditor, personSummary } from "./routine-people.js";
import { strandedTiles, taskSummary, tasksEditor } from "./routine-tasks.js";
import { dayAfter, dayText, exactly } from "./times.js";

/** @import { Submitted } from "../../../server/web/controls/controls.js" */
/** @import { Choice } from "../../../server/web/types.js" */
/** @import { Member, RoutineView, Snapshot } from "./types.js" */

/** As `days.MOST_AHEAD`. */
const MOST_DAYS_AHEAD = 14;

/** The ids of the routines that this page has seen unfinished. Each is shown as steps, until a plan is drafted from it. */
const beingMade = new Set();

/**
 * It starts from the routine's draft, if there is one, and so also serves to move that.
 * @param {RoutineView} routine
 * @param {Snapshot} plans
 */
function draftForm({ id, next_day, usual_leave_by }, { today, draft: latest }) {
  const own = latest?.routine_id === id && latest.day >= today ? latest : null;
  /** @type {Choice[]} */
  const days = Array.from({ length: MOST_DAYS_AHEAD + 1 }, (_, ahead) => {
    const day = dayAfter(today, ahead);
    return [day, dayText(day, today)];
  });
  /** @type {Submitted} */
  const submitted = async (day, time) => {
    const result = await draft({ routine: id, day, leave_by: exactly(time) });
    if (result && beingMade.delete(id)) redraw();
    return result;
  };
  const form = fields(
    t("Draft a plan"),
    submitted,
    choiceBox(`day-${id}`, t("Day"), days, own?.day ?? next_day),
    timeBox(`leave-${id}`, t("Leave by"), own?.leave_by ?? usual_leave_by ?? ""),
  );
  if (form) form.classList.add("plans-submit");
  return form;
}

/**
 * The people and tasks, only to be read.
 * @param {RoutineView} routine
 * @param {string[]} about The ids of any tasks to put first.
 */
export function routineContents({ people, tasks }, about = []) {
  const [news, others] = [true, false].map((is) => tasks.filter(({ id }) => about.includes(id) === is));
  const lines = [
    ...news.map((each) => el("li", { class: "new" }, taskSummary(each))),
    ...people.map((each) => el("li", {}, personSummary(each))),
    ...others.map((each) => el("li", {}, taskSummary(each))),
  ];
  return lines.length ? el("ul", { class: "routine-contents" }, lines) : el("p", { class: "quiet" }, t("It is empty."));
}

/**
 * @param {RoutineView} routine
 * @param {Snapshot} plans
 * @param {Member[]} members
 */
function editor(routine, { standing, routines }, members) {
  const { id, name } = routine;
  const isNew = beingMade.has(id);
  const remove = () => change("delete_routine", { routine: id }, t("Deleted “{name}”.", { name }));
  const deleting = () => [
    el("div", { class: "row" }, workButton(t("Delete for good"), id, remove, { class: "danger" })),
  ];
  return [
    el("h4", {}, isNew ? t("1. Who helps?") : t("People")),
    peopleEditor(routine, members, isNew),
    el("h4", {}, isNew ? t("2. What needs doing?") : t("Tasks")),
    tasksEditor(routine, isNew && routines.length === 1),
    isGrownUp(standing) && lazyFold(`delete-${id}`, t("Delete this routine"), deleting),
  ];
}

/**
 * @param {RoutineView} routine
 * @param {Snapshot} plans
 * @param {Member[]} members
 */
function routineTile(routine, plans, members) {
  const { id, name, people, tasks } = routine;
  const [isReady, isEditable] = [people.length > 0 && tasks.length > 0, mayEdit(plans.standing)];
  if (!isReady && isEditable) beingMade.add(id);
  const tally = allOf([
    plural(people.length, "{count} person", "{count} people"),
    plural(tasks.length, "{count} task", "{count} tasks"),
  ]);
  const content = () => (isEditable ? editor(routine, plans, members) : [routineContents(routine)]);
  return el(
    "article",
    { id: `routine-${id}`, class: "tile routine", "aria-label": t("Routine: {name}", { name }), tabindex: -1 },
    el("h3", {}, el("bdi", {}, name)),
    lazyFold(`edit-${id}`, people.length || tasks.length ? tally : t("People and tasks"), content, beingMade.has(id)),
    beingMade.has(id) && el("h4", {}, t("3. When do you leave?")),
    isReady
      ? draftForm(routine, plans)
      : el("p", { class: "quiet" }, t("A plan needs at least one person and one task.")),
  );
}

/** @param {string} suggestion */
function nameForm(suggestion) {
  /** @type {Submitted} */
  const start = async (name) => {
    const result = await change("start_routine", { name });
    reveal(`routine-${result?.about?.[0]}`);
    return result;
  };
  const name = textBox("new-routine-name", t("Name of the routine"), {
    maxlength: 60,
    value: suggestion,
    placeholder: null,
  });
  return el("div", { class: "plans-submit" }, fields(t("Start the routine"), start, name));
}

/** @param {Snapshot} plans */
export function firstRoutine({ standing }) {
  return el(
    "article",
    { class: "tile routine first", "aria-label": t("No routine yet") },
    el("h2", {}, t("Get out of the door on time")),
    el(
      "p",
      {},
      t("A routine says who helps and what needs doing. Give it a time to leave, and it shares out the jobs."),
    ),
    mayEdit(standing)
      ? nameForm(t("School morning"))
      : el("p", { class: "quiet" }, t("The family can make one in the app on their own phone.")),
  );
}

/**
 * @param {Snapshot} plans
 * @param {Member[]} members
 */
export function routineTiles(plans, members = []) {
  const tiles = plans.routines.map((each) => routineTile(each, plans, members));
  return [
    el("div", { class: "tiles routines" }, tiles),
    mayEdit(plans.standing) && lazyFold("new-routine", t("New routine"), () => [nameForm("")]),
  ];
}

/**
 * All that the board's card shows below the plans.
 * @param {Snapshot} plans
 */
export function routinePanel(plans) {
  const stranded = plans.routines.flatMap((each) => strandedTiles(each, plans.standing));
  return el(
    "div",
    { class: "plans-stack" },
    stranded,
    plans.routines.length ? routineTiles(plans) : firstRoutine(plans),
  );
}
