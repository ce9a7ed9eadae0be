"""Finds the best schedule with CP-SAT, one goal after another. Importing it takes half a second."""

from collections.abc import Sequence
from itertools import pairwise

from ortools.sat.python import cp_model

from relaycore.skills.plans.planning.clock import DAY
from relaycore.skills.plans.planning.first_fit import closed_up, first_fit
from relaycore.skills.plans.planning.problem import Assignment, Problem, Schedule
from relaycore.skills.plans.planning.routine import RoutineTask

#: For each goal, in CP-SAT's units of work. A limit in seconds would give another plan on a busier machine.
#: `python -m benchmarks.plans` measures the effect.
_EFFORT = 0.015
#: Whether the morning fits at all is worth a longer search.
_EFFORT_TO_FIT = 0.05


def solve(problem: Problem) -> Schedule:
    required = [each for each in problem.tasks if each.name in problem.required]
    quickest, is_quickest = _quickest(problem, required)
    if quickest is None:
        return Schedule(False, None, (), (), is_quickest)
    if required and _finish(problem, quickest) > problem.leave_by:
        return Schedule(False, _finish(problem, quickest), tuple(closed_up(problem, quickest)), (), is_quickest)

    start = first_fit(problem, problem.tasks, problem.leave_by, quickest)
    model = _Model(problem, problem.tasks, max(problem.leave_by, problem.start), start)
    if is_quickest:
        model.cp.add(model.finish >= _finish(problem, quickest))
    if len(required) < len(problem.tasks):
        model.minimise(model.dropped())
    if len(model.best or ()) > len(required):
        model.minimise(model.finish)
    else:
        model.cp.add(model.finish <= _finish(problem, model.best or ()))
    model.minimise(model.unfairness())
    if problem.previous:
        model.minimise(model.disturbance())

    plan = closed_up(problem, model.best or ())
    earliest = min(_finish(problem, quickest), _finish(problem, [e for e in plan if e.task in problem.required]))
    deferred = tuple(each.name for each in problem.tasks if each.name not in {done.task for done in plan})
    return Schedule(True, earliest, tuple(plan), deferred, is_quickest and model.is_proven)


def _quickest(problem: Problem, tasks: list[RoutineTask]) -> tuple[list[Assignment] | None, bool]:
    """The schedule that ends soonest, if there is one, and whether that is certain."""
    start = first_fit(problem, tasks, DAY)
    is_whole = len(start) == len(tasks)
    model = _Model(problem, tasks, _finish(problem, start) if is_whole else DAY - 1, start if is_whole else None)
    is_proven = model.minimise(model.finish)
    if not is_proven and (model.best is None or _finish(problem, model.best) > problem.leave_by >= model.bound):
        is_proven = model.minimise(model.finish, _EFFORT_TO_FIT)
    return model.best, is_proven


def _finish(problem: Problem, assignments: Sequence[Assignment]) -> int:
    return max((each.end for each in assignments), default=problem.start)


class _Model:
    """Every schedule of `tasks` that ends by `horizon`, and the best that is known."""

    def __init__(
        self, problem: Problem, tasks: Sequence[RoutineTask], horizon: int, best: list[Assignment] | None
    ) -> None:
        self.problem, self.tasks, self.horizon = problem, tasks, horizon
        self.best, self.is_proven, self.bound = best, True, 0.0
        self.cp = cp = cp_model.CpModel()
        self.finish = cp.new_int_var(problem.start, horizon, "finish")
        self.start = {each.name: cp.new_int_var(problem.start, horizon, "start") for each in tasks}
        self.is_done = {each.name: cp.new_int_var(each.name in problem.required, 1, "done") for each in tasks}
        self.does = {(each.name, person): cp.new_bool_var("does") for each in tasks for person in problem.able(each)}
        minutes = {each.name: each.minutes for each in tasks}
        for task in tasks:
            start, is_done = self.start[task.name], self.is_done[task.name]
            cp.add(sum(self.does[task.name, person] for person in problem.able(task)) == is_done)
            cp.add(self.finish >= start + task.minutes).only_enforce_if(is_done)
            for name in task.after:
                cp.add_implication(is_done, self.is_done[name])
                cp.add(start >= self.start[name] + minutes[name]).only_enforce_if(is_done)
        for each in problem.under_way:
            cp.add(self.start[each.task] == each.start)
        self.loads = [self._add_person(person) for person in problem.free]

    def _add_person(self, person: str) -> cp_model.IntVar:
        """One task at a time, and only while they are free. Returns their minutes of work."""
        cp, spans = self.cp, self.problem.free[person]
        own = [(task, self.does[task.name, person]) for task in self.tasks if (task.name, person) in self.does]
        away = [(end, start) for (_, end), (start, _) in pairwise([(0, 0), *spans, (2 * DAY, 0)]) if start > end]
        cp.add_no_overlap(
            [cp.new_optional_fixed_size_interval_var(self.start[t.name], t.minutes, does, "") for t, does in own]
            + [cp.new_fixed_size_interval_var(start, end - start, "") for start, end in away]
        )
        load = cp.new_int_var(0, sum(max(min(end, self.horizon) - start, 0) for start, end in spans), "load")
        cp.add(load == sum(task.minutes * does for task, does in own))
        # This follows from the rest, but it is what lets the solver prove that no earlier finish exists.
        free_by_the_finish = cp.new_int_var(0, DAY, "")
        cp.add_max_equality(free_by_the_finish, [0, self.finish - spans[0][0]])
        cp.add(load <= free_by_the_finish)
        return load

    def dropped(self) -> cp_model.LinearExprT:
        return len(self.tasks) - sum(self.is_done.values())

    def unfairness(self) -> cp_model.LinearExprT:
        """The sum of the squares of everybody's minutes, which is least when they are most alike."""
        longest = _finish(self.problem, self.best or ()) - self.problem.start
        squares = [self.cp.new_int_var(0, longest**2, "") for _ in self.loads]
        for square, load in zip(squares, self.loads, strict=True):
            self.cp.add_multiplication_equality(square, load, load)
        return sum(squares)

    def disturbance(self) -> cp_model.LinearExprT:
        """A task that changes hands counts for more than all that change their time."""
        kept: list[cp_model.LinearExprT] = []
        for before in self.problem.previous:
            if (does := self.does.get((before.task, before.person))) is not None:
                stays = self.cp.new_bool_var("")
                self.cp.add(self.start[before.task] == before.start).only_enforce_if(stays)
                self.cp.add_implication(stays, does)
                kept += [(len(self.tasks) + 1) * does, stays]
        return -sum(kept)

    def minimise(self, goal: cp_model.LinearExprT, effort: float | None = None) -> bool:
        """Improve `best`, and hold every later goal to what this one reached. Returns whether that is its least."""
        self.cp.minimize(goal)
        self._hint()
        solver = cp_model.CpSolver()
        solver.parameters.num_workers = 1
        solver.parameters.max_deterministic_time = effort or _EFFORT
        # At this size these cost more than they save.
        solver.parameters.cut_level = 0
        solver.parameters.cp_model_presolve = False
        solver.parameters.cp_model_probing_level = 0
        solver.parameters.symmetry_level = 0
        # Otherwise it takes over the process's handler.
        solver.parameters.catch_sigint_signal = False
        status = solver.solve(self.cp)
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            self.best, self.bound = self._found(solver), solver.best_objective_bound
            self.cp.add(goal <= solver.value(goal))
        is_proven = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
        self.is_proven &= is_proven
        return is_proven

    def _hint(self) -> None:
        self.cp.clear_hints()  # type: ignore[no-untyped-call]
        if self.best is None:
            return
        known = {each.task: each for each in self.best}
        for (name, person), does in self.does.items():
            self.cp.add_hint(does, name in known and known[name].person == person)
        for each in self.best:
            self.cp.add_hint(self.start[each.task], each.start)
        self.cp.add_hint(self.finish, _finish(self.problem, self.best))

    def _found(self, solver: cp_model.CpSolver) -> list[Assignment]:
        starts = {name: solver.value(start) for name, start in self.start.items()}
        return [
            Assignment(task.name, person, starts[task.name], starts[task.name] + task.minutes)
            for task in self.tasks
            for person in self.problem.able(task)
            if solver.value(self.does[task.name, person])
        ]
