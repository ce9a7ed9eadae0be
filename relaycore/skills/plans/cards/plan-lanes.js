// A plan's lanes: each person's jobs as a list, and as bars on the way to the deadline.
import { tickBox } from "../../../server/web/controls/controls.js";
import { el } from "../../../server/web/dom.js";
import { t } from "../../../server/web/translate.js";
import { minutesOf, spanText } from "./times.js";

/** @import { Children } from "../../../server/web/types.js" */
/** @import { PlanView, Tick, Time } from "./types.js" */

/** A name of more characters than this gets a line of its own, above its bars. */
const NAME_BESIDE_BARS = 8;

/**
 * @param {PlanView} plan
 * @param {{ id: string, is_done: boolean }} job The id may be the task's name.
 * @param {Tick | null} tick
 * @param {Children[]} words
 */
function jobLine({ id: plan_id }, { id: task, is_done }, tick, ...words) {
  const id = `job-${plan_id}-${encodeURIComponent(task)}`;
  const box = tick && tickBox(id, is_done, (done) => tick({ plan_id, task, done }));
  const state = is_done && !box && el("span", { class: "unseen" }, t("done"));
  return el("li", { class: is_done && "ticked" }, el(box ? "label" : "div", {}, box, ...words, state));
}

/**
 * The tasks that are nobody's. Whoever does one can still tick it off.
 * @param {PlanView} plan
 * @param {Tick | null} tick
 */
function looseEnds(plan, tick) {
  const { unplanned, also_done } = plan;
  const title = unplanned.length ? t("Nobody has these yet") : t("Done already");
  const lines = [...unplanned, ...also_done]
    .sort()
    .map((id) => jobLine(plan, { id, is_done: also_done.includes(id) }, tick, el("bdi", {}, id)));
  return (
    lines.length &&
    el(
      "li",
      { "aria-label": title, class: "loose" },
      el("h3", { class: unplanned.length ? "alert" : "quiet" }, title),
      el("ul", { class: "jobs" }, lines),
    )
  );
}

/**
 * @param {PlanView} plan
 * @param {string | null} viewer Their lane comes first.
 * @param {(person: string | null) => Tick | null} tickFor How to tick off this person's jobs, if the viewer may.
 */
export function lanes(plan, viewer, tickFor) {
  const times = [plan.leave_by, ...plan.assignments.flatMap(({ start, end }) => [start, end])].map(minutesOf);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  /** @param {Time} time */
  const share = (time) => (minutesOf(time) - first) / Math.max(last - first, 1);
  /** @param {string} person */
  const lane = (person) => {
    const own = plan.assignments.filter((each) => each.person === person);
    const bars = own.map(({ start, end, is_done }) =>
      el("i", { class: is_done && "ticked", "--from": share(start), "--to": share(end) }),
    );
    const lines = own.map((job) => {
      const span = el("span", { class: "quiet when" }, spanText(job.start, job.end));
      return jobLine(plan, job, tickFor(person), el("bdi", {}, job.task), span);
    });
    return el(
      "li",
      { "aria-label": person, class: person === viewer && "own" },
      el("h3", {}, el("bdi", {}, person)),
      el("div", { class: "track", "aria-hidden": "true", "--deadline": share(plan.leave_by) }, bars),
      own.length ? el("ol", { class: "jobs" }, lines) : el("p", { class: "quiet jobs" }, t("Nothing to do")),
    );
  };
  const people = plan.assignments.length ? [...plan.people] : [];
  people.sort((one, other) => Number(other === viewer) - Number(one === viewer));
  const isStacked = people.some((name) => name.length > NAME_BESIDE_BARS);
  return el("ul", { class: isStacked ? "lanes stacked" : "lanes" }, people.map(lane), looseEnds(plan, tickFor(null)));
}
