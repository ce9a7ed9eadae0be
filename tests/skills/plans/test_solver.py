import itertools
import random
from collections import Counter
from dataclasses import replace

import pytest

from benchmarks.plans import random_routine
from relaycore.errors import Refusal
from relaycore.skills.plans.planning import clock, solver
from relaycore.skills.plans.planning.problem import pose
from relaycore.skills.plans.planning.routine import Routine
from relaycore.skills.plans.planning.solver import solve


def free_minutes(person):
    busy = {at for start, end in person.busy for at in range(clock.minutes(start), clock.minutes(end))}
    until = clock.minutes(person.free_until) if person.free_until else 1439
    return set(range(clock.minutes(person.free_from), until)) - busy


def every_schedule(routine):
    """Every order of every choice of tasks by every choice of people, each task as early as it can be."""
    free = {each.name: free_minutes(each) for each in routine.people}

    def extend(placed):
        if all(task.optional or task.name in placed for task in routine.tasks):
            yield placed
        for task, person in itertools.product(routine.tasks, free):
            if task.name in placed or not {*task.after} <= {*placed} or person not in (task.who or free):
                continue
            ready = max([420, *(end for name, (who, end) in placed.items() if who == person or name in task.after)])
            start = next(at for at in itertools.count(ready) if free[person] >= {*range(at, at + task.minutes)})
            yield from extend(placed | {task.name: (person, start + task.minutes)})

    return list(extend({}))


def merit(routine, placed, previous=()):
    loads = Counter()
    for task in routine.tasks:
        if task.name in placed:
            loads[placed[task.name][0]] += task.minutes
    kept = sum(placed.get(each.task, [None])[0] == each.person for each in previous)
    finish = max((end for _, end in placed.values()), default=0)
    return -len(placed), finish, sum(each**2 for each in loads.values()), -kept


def assert_possible(routine, schedule, by):
    tasks, done = {each.name: each for each in routine.tasks}, {each.task: each for each in schedule.assignments}
    free = {each.name: free_minutes(each) for each in routine.people}
    assert sorted([*done, *schedule.deferred]) == sorted(tasks)
    assert all(tasks[name].optional for name in schedule.deferred)
    for each in schedule.assignments:
        task, taken = tasks[each.task], {*range(each.start, each.end)}
        assert (len(taken), each.end <= by, each.person in (task.who or free)) == (task.minutes, True, True)
        assert all(done[name].end <= each.start for name in task.after)
        assert taken <= free[each.person]
        free[each.person] -= taken


@pytest.mark.parametrize("seed", range(60))
def test_it_agrees_with_brute_force(seed):
    chance = random.Random(seed)
    routine = random_routine(chance, chance.randint(2, 5), chance.randint(1, 3), longest=4)
    schedules, previous = every_schedule(routine), ()
    earliest = min(merit(routine, each)[1] for each in schedules)
    for by in chance.sample(range(421, 440), 3):
        found = solve(pose(routine, by, previous=previous))
        fitting = [merit(routine, each, previous) for each in schedules if merit(routine, each)[1] <= by]
        assert (found.feasible, found.proven_best) == (bool(fitting), True)
        assert found.earliest_finish == earliest or not earliest
        if fitting:
            assert_possible(routine, found, by)
            placed = {each.task: (each.person, each.end) for each in found.assignments}
            assert merit(routine, placed, previous) == min(fitting)
            previous = found.assignments


@pytest.mark.parametrize("seed", range(20))
def test_a_redraft_midway_keeps_what_is_under_way_and_puts_nothing_else_in_the_past(seed):
    routine = random_routine(random.Random(seed), 8, 3)
    plan = solve(pose(routine, 9 * 60)).assignments
    now = plan[len(plan) // 2].start + 1
    rest = routine.without_tasks([each.task for each in plan if each.end <= now])
    begun = [each for each in plan if each.start < now < each.end]
    found = solve(problem := pose(rest, 9 * 60, (), now, plan, begun))
    assert_possible(rest, found, 9 * 60)
    assert {each for each in found.assignments if each.start < now} == {e for e in begun if e.task in problem.required}


def test_a_big_morning_is_possible_repeatable_and_left_alone_by_a_redraft():
    routine = random_routine(random.Random(3), 25, 6)
    first = solve(problem := pose(routine, 8 * 60))
    assert_possible(routine, first, 8 * 60)
    assert solve(problem) == first
    assert solve(replace(problem, previous=first.assignments)).assignments == first.assignments


def test_a_search_that_is_cut_short_still_answers_and_says_so(monkeypatch):
    monkeypatch.setattr(solver, "_EFFORT", 1e-9)
    routine = random_routine(random.Random(3), 25, 6)
    found = solve(pose(routine, 9 * 60))
    assert_possible(routine, found, 9 * 60)
    assert not found.proven_best


def test_work_that_outlasts_everybodys_free_time_has_no_finish():
    people = [{"name": "Ada", "free_from": "8", "free_until": "8:05"}]
    routine = Routine.model_validate({"people": people, "tasks": [{"name": each, "minutes": 3} for each in "AB"]})
    found = solve(pose(routine, 9 * 60))
    assert (found.feasible, found.earliest_finish, found.proven_best) == (False, None, True)


@pytest.mark.parametrize(
    "text", ["8:12", "08:12", "8.12", "8:12 am", " 8:12AM ", "8:12 a.m.", "08:12:00", "812", "8h12"]
)
def test_one_time_in_every_spelling(text):
    assert f"{clock.read(text):%H:%M}" == "08:12"


@pytest.mark.parametrize(("text", "meant"), [("12 am", "00:00"), ("12:30 pm", "12:30"), ("8:12\u202fPM", "20:12")])
def test_noon_and_midnight(text, meant):
    assert f"{clock.read(text):%H:%M}" == meant


@pytest.mark.parametrize("text", ["", "8:60", "24:00", "8.5", "13 am", "-8", "soon"])
def test_what_is_no_time_is_named(text):
    with pytest.raises(Refusal, match=f"{text!r} is not a time"):
        clock.read(text)
