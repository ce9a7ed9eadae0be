// A routine's tasks, and the question of who should do one that has nobody.
import { textBox } from "../../../server/web/controls/controls.js";
import { el } from "../../../server/web/dom.js";
import { anyOf, t, tNodes } from "../../../server/web/translate.js";
import { change, mayEdit, workButton } from "./actions.js";
import { described, fields, group, lazyFold, tickChip, tickChips } from "./form-parts.js";
import { removeTask } from "./removals.js";

/** @import { Submitted } from "../../../server/web/controls/controls.js" */
/** @import { Arguments } from "../../../server/web/types.js" */
/** @import { RoutineTaskView, RoutineView, Standing } from "./types.js" */

const USUAL_MINUTES = 5;
/**
 * Offered for a family's first routine.
 * @type {[task: string, minutes: number][]}
 */
const IDEAS = [
  [t("Make breakfast"), 10],
  [t("Pack the lunches"), 8],
  [t("Pack the bags"), 5],
  [t("Find the keys"), 2],
];

/** @param {RoutineView} routine */
export const strandedIn = ({ tasks }) => tasks.filter(({ who }) => who?.length === 0);

/** @param {RoutineTaskView} task */
export const taskSummary = ({ name, minutes, after, who, optional }) =>
  described(
    name,
    t("{count} min", { count: minutes }).replace(" ", "\u00a0"),
    after.length && t("after {tasks}", { tasks: after.join(", ") }),
    who && (who.length ? t("only {names}", { names: anyOf(who) }) : t("nobody to do it")),
    optional && t("optional"),
  );

/**
 * @param {string} id
 * @param {number} value
 */
const minutesBox = (id, value) =>
  textBox(id, t("Minutes"), { type: "number", inputmode: "numeric", min: 1, max: 600, value });

/**
 * @param {RoutineView} routine
 * @param {RoutineTaskView} task
 */
const removeButton = (routine, task) =>
  workButton(t("Remove the task"), `${routine.id} ${task.id}`, () => removeTask(routine, task), { class: "danger" });

/**
 * @param {RoutineTaskView} whole
 * @param {RoutineView} within
 */
function taskEditor(whole, within) {
  const { id: routine, people, tasks } = within;
  const { id: task, name, minutes, after, who, optional } = whole;
  const id = `task-${routine}-${task}`;
  /** @param {Arguments} changes */
  const set = (changes) => change("set_routine_task", { routine, task, ...changes }, t("Saved “{name}”.", { name }));
  const others = tasks.filter((each) => each.id !== task);
  return lazyFold(id, taskSummary(whole), () => [
    fields(t("Save"), (typed) => set({ minutes: Number(typed) }), minutesBox(`${id}-minutes`, minutes)),
    group(
      t("Who can do it"),
      tickChip(`${id}-anyone`, t("Anyone"), who === null, () => set({ who: [] })),
      tickChips(`${id}-who`, people, who ?? [], (ids) => set({ who: ids })),
    ),
    others.length &&
      group(
        t("Only after"),
        tickChips(`${id}-after`, others, after, (ids) => set({ after: ids })),
      ),
    group(
      t("If time is short"),
      tickChip(`${id}-optional`, t("It can be left out"), optional, (isChecked) => set({ optional: isChecked })),
    ),
    el("div", { class: "row" }, removeButton(within, whole)),
  ]);
}

/**
 * @param {RoutineView} whole
 * @param {boolean} offersIdeas
 */
export function tasksEditor(whole, offersIdeas) {
  const { id: routine, tasks } = whole;
  /** @type {Submitted} */
  const add = (task, minutes) =>
    change(
      "set_routine_task",
      { routine, task, minutes: Number(minutes), is_new: true },
      t("Added “{task}”.", { task }),
    );
  const ideas = (offersIdeas ? IDEAS : []).map(([idea, minutes], index) => {
    const added = tasks.find(({ name }) => name === idea);
    return tickChip(`idea-${routine}-${index}`, idea, Boolean(added), async (isChecked) =>
      isChecked ? add(idea, String(minutes)) : added && removeTask(whole, added),
    );
  });
  return [
    ideas.length && group(t("Some to start with"), ideas),
    el("div", { id: `tasks-${routine}` }, ...tasks.map((each) => taskEditor(each, whole))),
    fields(
      t("Add task"),
      add,
      textBox(`new-task-${routine}`, t("Task"), { maxlength: 60, placeholder: null }),
      minutesBox(`new-minutes-${routine}`, USUAL_MINUTES),
    ),
  ];
}

/**
 * For each task whose only people have left the routine, a tile that asks who should do it now.
 * @param {RoutineView} whole
 * @param {Standing} standing
 */
export function strandedTiles(whole, standing) {
  const { id: routine, name, people } = whole;
  return strandedIn(whole).map((task) => {
    /**
     * @param {string} label
     * @param {string[]} who
     */
    const giveTo = (label, who) =>
      workButton(label, `${routine} ${task.id}`, () =>
        change(
          "set_routine_task",
          { routine, task: task.id, who },
          who.length
            ? t("{name} can do “{task}” from the next draft on.", { name: label, task: task.name })
            : t("Anyone can do “{task}” from the next draft on.", { task: task.name }),
        ),
      );
    const choices = [...people.map((each) => giveTo(each.name, [each.id])), giveTo(t("Anyone"), [])];
    return el(
      "article",
      {
        id: `stranded-${routine}-${task.id}`,
        class: "tile stranded",
        "aria-label": t("Nobody to do {task}", { task: task.name }),
      },
      el("h2", {}, tNodes("Who should do “{task}”?", { task: el("bdi", {}, task.name) })),
      el(
        "p",
        {},
        t("Whoever it was for is no longer in {routine}. Until the family chooses, nobody is given it.", {
          routine: name,
        }),
      ),
      mayEdit(standing) && el("div", { class: "row" }, choices, removeButton(whole, task)),
    );
  });
}
