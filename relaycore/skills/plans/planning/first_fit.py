"""A quick schedule that is seldom the best. The search starts from it, so it has an answer however soon it stops."""

from collections.abc import Iterator, Sequence

from relaycore.skills.plans.planning.problem import Assignment, Problem
from relaycore.skills.plans.planning.routine import RoutineTask


def first_fit(
    problem: Problem, tasks: Sequence[RoutineTask], by: int, placed: Sequence[Assignment] = ()
) -> list[Assignment]:
    """`placed`, and each other of `tasks` that can end by then, the longest chain first."""
    chain = {each.name: each.minutes for each in problem.tasks}
    for task in reversed(problem.tasks):
        for name in task.after:
            own = next(each.minutes for each in problem.tasks if each.name == name)
            chain[name] = max(chain[name], own + chain[task.name])
    done = {each.task: each for each in (*problem.under_way, *placed)}
    for task in sorted(tasks, key=lambda each: -chain[each.name]):
        if task.name not in done and all(name in done for name in task.after):
            options = (each for person in problem.able(task) for each in _openings(problem, task, person, done))
            if (best := min(options, key=lambda each: each.end, default=None)) and best.end <= by:
                done[task.name] = best
    return list(done.values())


def closed_up(problem: Problem, assignments: Sequence[Assignment]) -> list[Assignment]:
    """The same people doing the same tasks, each as early as it can be unless it is where it was before."""
    tasks = {each.name: each for each in problem.tasks}
    done = {each.task: each for each in assignments}
    were = {each.task: each.start for each in problem.previous}
    for each in sorted(assignments, key=lambda each: each.start):
        if were.get(each.task) != each.start:
            del done[each.task]
            done[each.task] = next(_openings(problem, tasks[each.task], each.person, done))
    return sorted(done.values(), key=lambda each: (each.start, list(problem.free).index(each.person)))


def _openings(problem: Problem, task: RoutineTask, person: str, done: dict[str, Assignment]) -> Iterator[Assignment]:
    """The earliest place for the task in each of the person's free spans."""
    ready = max((done[name].end for name in task.after), default=0)
    own = sorted((each.start, each.end) for each in done.values() if each.person == person)
    for first, last in problem.free[person]:
        start = max(first, ready)
        for taken_from, taken_until in own:
            if taken_from < start + task.minutes:
                start = max(start, taken_until)
        if start + task.minutes <= last:
            yield Assignment(task.name, person, start, start + task.minutes)
