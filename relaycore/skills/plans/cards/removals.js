// Takes a person or a task out of a routine, and offers to put everything back as it was.
import { report, surface } from "../../../server/web/controls/surface.js";
import { t } from "../../../server/web/translate.js";
import { change } from "./actions.js";
import { exactly } from "./times.js";

/** @import { Arguments } from "../../../server/web/types.js" */
/** @import { PersonView, RoutineTaskView, RoutineView, Time } from "./types.js" */

/** @param {Time[][]} spans */
export const busyArgument = (spans) => spans.map((span) => span.map(exactly).join("-"));

/**
 * @param {string} routine
 * @param {PersonView | RoutineTaskView} entry
 * @param {[tool: string, args: Arguments][]} restoring The calls that undo it, in order. With none, it cannot be undone.
 */
async function remove(routine, { id, name }, restoring) {
  const result = await change("remove_from_routine", { routine, name: id });
  const undo = async () => {
    for (const [tool, args] of restoring) if (!(await change(tool, { routine, ...args }))) return;
    report(t("“{name}” is back.", { name }));
  };
  if (result && surface.isApp)
    report(t("Took “{name}” out of the routine.", { name }), restoring.length ? { undo } : {});
  return result;
}

/**
 * @param {RoutineView} routine
 * @param {PersonView} person
 */
export function removePerson({ id: routine, tasks }, person) {
  const { id, name, free_from, free_until, busy } = person;
  const times = { free_from: exactly(free_from), free_until: exactly(free_until ?? ""), busy: busyArgument(busy) };
  /** @type {[string, Arguments][]} */
  const theirs = tasks
    .filter(({ who }) => who?.includes(name))
    .map(({ id: task, who }) => ["set_routine_task", { task, who }]);
  return remove(routine, person, [["set_routine_person", { person: id, ...times }], ...theirs]);
}

/**
 * @param {RoutineView} routine
 * @param {RoutineTaskView} task
 */
export function removeTask({ id: routine, tasks }, task) {
  const { name, minutes, after, who, optional } = task;
  // A task that has nobody would come back as anyone's.
  if (who?.length === 0) return remove(routine, task, []);
  /** @type {[string, Arguments][]} */
  const later = tasks
    .filter((each) => each.after.includes(name))
    .map((each) => ["set_routine_task", { task: each.id, after: each.after }]);
  return remove(routine, task, [
    ["set_routine_task", { task: name, minutes, after, who, optional, is_new: true }],
    ...later,
  ]);
}
