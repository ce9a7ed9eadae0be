"""How soon the planner answers for 25 tasks and 6 people, and what cutting its search short costs."""

import random
import statistics
import time
from dataclasses import replace
from unittest.mock import patch

import click

from relaycore.skills.plans.planning import clock, solver
from relaycore.skills.plans.planning.problem import Problem, Schedule, pose
from relaycore.skills.plans.planning.routine import Routine

_START = 7 * 60


def random_routine(chance: random.Random, tasks: int, people: int, longest: int = 10) -> Routine:
    names = [f"Person {number}" for number in range(people)]

    def person(name: str) -> dict[str, object]:
        start = _START + chance.randint(0, longest)
        away = start + chance.randint(1, 2 * longest)
        busy = [f"{clock.written(away)}-{clock.written(away + chance.randint(1, longest))}"]
        return {"name": name, "free_from": clock.written(start), "busy": busy * (chance.random() < 0.25)}

    def task(number: int) -> dict[str, object]:
        return {
            "name": f"Task {number}",
            "minutes": chance.randint(1, longest),
            "after": [
                f"Task {each}" for each in chance.sample(range(number), min(number, chance.choice([0, 0, 1, 2])))
            ],
            "who": chance.sample(names, chance.randint(1, people)) if chance.random() < 0.4 else None,
            "optional": chance.random() < 0.3,
        }

    return Routine.model_validate({"people": [*map(person, names)], "tasks": [*map(task, range(tasks))]}).checked()


def _timed(problem: Problem) -> tuple[Schedule, float]:
    started = time.perf_counter()
    return solver.solve(problem), time.perf_counter() - started


def _merit(schedule: Schedule) -> tuple[bool, int | None, int, int]:
    finish = max((each.end for each in schedule.assignments), default=0)
    return schedule.feasible, schedule.earliest_finish, len(schedule.deferred), finish


@click.command(help=__doc__)
@click.option("--mornings", default=50, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--longer", default=25, show_default=True, help="How many times longer the reference search is.")
def main(mornings: int, seed: int, longer: int) -> None:
    chance, problems = random.Random(seed), []
    for _ in range(mornings):
        draft = pose(random_routine(chance, 25, 6), _START + chance.randint(28, 50))
        problems += [draft, replace(draft, leave_by=draft.leave_by - 2, previous=solver.solve(draft).assignments)]
    answers, seconds = zip(*map(_timed, problems), strict=True)
    with patch.multiple(solver, _EFFORT=solver._EFFORT * longer, _EFFORT_TO_FIT=solver._EFFORT_TO_FIT * longer):
        better, longer_seconds = zip(*map(_timed, problems), strict=True)
    pairs = [(_merit(one), _merit(other)) for one, other in zip(answers, better, strict=True)]
    click.echo(f"{len(answers)} drafts and redrafts, {sum(each.feasible for each in answers)} feasible")
    click.echo(f"median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")
    click.echo(f"proven best: {sum(each.proven_best for each in answers)}")
    click.echo(
        f"a search {longer} times longer took {sum(longer_seconds) / sum(seconds):.1f} times as long, and changed"
    )
    for index, what in enumerate(["whether it fits", "the earliest finish", "how many are deferred", "the finish"]):
        click.echo(f"  {what}: {sum(one[index] != other[index] for one, other in pairs)}")


if __name__ == "__main__":
    main()
