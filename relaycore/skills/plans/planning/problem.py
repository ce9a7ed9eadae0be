"""What the planner is asked, and what it answers. Times are minutes after midnight."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from relaycore.skills.plans.planning.refusals import refusal
from relaycore.skills.plans.planning.routine import Routine, RoutineTask


@dataclass(frozen=True)
class Assignment:
    task: str
    person: str
    start: int
    end: int


@dataclass(frozen=True)
class Schedule:
    feasible: bool
    #: When the required tasks can end, whatever the deadline. None if they cannot be done that day at all.
    earliest_finish: int | None
    #: By start. If it is not feasible, they are the required tasks at their quickest.
    assignments: tuple[Assignment, ...]
    deferred: tuple[str, ...]
    #: False if the search was cut short, so that a better one may exist.
    proven_best: bool


@dataclass(frozen=True)
class Problem:
    #: Each after those that it waits for.
    tasks: tuple[RoutineTask, ...]
    #: Those that are not optional, and all that they wait for.
    required: frozenset[str]
    #: The spans in which each person is free.
    free: Mapping[str, list[tuple[int, int]]]
    leave_by: int
    #: The plan to stay close to.
    previous: tuple[Assignment, ...] = ()
    #: Required tasks that have begun, and stay as they are.
    under_way: tuple[Assignment, ...] = ()

    @property
    def start(self) -> int:
        return min(spans[0][0] for spans in self.free.values())

    def able(self, task: RoutineTask) -> list[str]:
        if doing := [each.person for each in self.under_way if each.task == task.name]:
            return doing
        allowed = (name for name in self.free if task.who is None or name in task.who)
        return [name for name in allowed if any(end - start >= task.minutes for start, end in self.free[name])]


def pose(
    routine: Routine,
    leave_by: int,
    without: Collection[str] = (),
    not_before: int = 0,
    previous: tuple[Assignment, ...] = (),
    begun: Collection[Assignment] = (),
) -> Problem:
    """The problem for one deadline.

    What has `begun` stays under way if the routine still allows it. No other task starts before `not_before`.
    """
    absent = {routine.person(name) for name in without}
    free = {each.name: spans for each in routine.people if each.name not in absent and (spans := each.free(not_before))}
    if not routine.tasks:
        raise refusal("bad_routine", "routine_has_no_tasks")
    if not free:
        names = ", ".join(each.name for each in routine.people)
        raise refusal("nobody_free", "nobody_can_help" if names else "routine_has_no_people", names=names)
    tasks, required = routine.in_order(), {each.name for each in routine.tasks if not each.optional}
    for task in reversed(tasks):
        required.update(task.after if task.name in required else ())
    kept = tuple(each for each in begun if each.task in required and each.person in free and _allows(routine, each))
    free |= {one.name: one.free(each.start) for each in kept for one in routine.people if one.name == each.person}
    problem = Problem(tuple(tasks), frozenset(required), free, leave_by, previous, kept)
    for task in tasks:
        if task.name in required and not problem.able(task):
            reply = "nobody_allowed_is_free" if task.who else "nobody_is_free"
            raise refusal("nobody_free", reply, task=repr(task.name), names=", ".join(task.who or ()))
    return problem


def _allows(routine: Routine, begun: Assignment) -> bool:
    task = next(each for each in routine.tasks if each.name == begun.task)
    person = next(each for each in routine.people if each.name == begun.person)
    is_free = any(start == begun.start and end >= begun.end for start, end in person.free(begun.start))
    is_theirs = task.who is None or person.name in task.who
    return is_free and is_theirs and not task.after and task.minutes == begun.end - begun.start
