import json
from pathlib import Path

import click

from relaycore.errors import ConfigError, Refusal
from relaycore.skills.plans.planning import clock
from relaycore.skills.plans.planning.problem import Problem, Schedule, pose
from relaycore.skills.plans.planning.routine import load_routine

#: The most columns that a timeline's bars take.
_WIDTH = 48


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--leave-by", required=True, metavar="HH:MM", help="The deadline.")
@click.option("--without", multiple=True, metavar="NAME", help="Somebody who cannot help. It can be repeated.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def plan(file: Path, leave_by: str, without: tuple[str, ...], as_json: bool) -> None:
    """Draft who does which task of the routine in FILE. It stores nothing."""
    try:
        problem = pose(load_routine(file), clock.minutes(clock.read(leave_by)), without)
    except Refusal as error:
        raise ConfigError(str(error)) from error
    from relaycore.skills.plans.planning.solver import solve

    schedule = solve(problem)
    click.echo(json.dumps(_as_json(schedule)) if as_json else "\n".join(_drawn(problem, schedule)))


def _as_json(schedule: Schedule) -> dict[str, object]:
    assignments = [
        vars(each) | {"start": clock.written(each.start), "end": clock.written(each.end)}
        for each in schedule.assignments
    ]
    return {
        "feasible": schedule.feasible,
        "earliest_finish": None if schedule.earliest_finish is None else clock.written(schedule.earliest_finish),
        "assignments": assignments if schedule.feasible else [],
        "deferred": schedule.deferred,
    } | ({} if schedule.proven_best else {"proven_best": False})


def _drawn(problem: Problem, schedule: Schedule) -> list[str]:
    deadline = clock.written(problem.leave_by)
    if schedule.earliest_finish is None:
        lines = [f"It cannot fit by {deadline}, or by any time that day."]
    elif not schedule.feasible:
        lines = [f"It cannot fit by {deadline}. The earliest finish is {clock.written(schedule.earliest_finish)}:"]
    else:
        finish = max((each.end for each in schedule.assignments), default=problem.leave_by)
        lines = [f"Leave by {deadline}. Done at {clock.written(finish)}:"]
    lines += _timeline(problem, schedule)
    lines += [f"Deferred: {', '.join(schedule.deferred)}"] if schedule.deferred else []
    return lines + ([] if schedule.proven_best else ["Not proven best: the search was cut short."])


def _timeline(problem: Problem, schedule: Schedule) -> list[str]:
    """A row for each task, by person. `|` marks the deadline."""
    first = min([problem.leave_by, *(each.start for each in schedule.assignments)])
    last = max([problem.leave_by, *(each.end for each in schedule.assignments)])
    scale, width, rows = min(2, _WIDTH / max(last - first, 1)), max(map(len, problem.free)), []
    for each in sorted(schedule.assignments, key=lambda each: list(problem.free).index(each.person)):
        start, end, deadline, whole = (
            round((at - first) * scale) for at in (each.start, each.end, problem.leave_by, last)
        )
        bar = ("." * start + "#" * max(end - start, 1)).ljust(whole, ".")
        times = f"{clock.written(each.start)}-{clock.written(each.end)}"
        rows.append(f"{each.person:<{width}}  {bar[:deadline]}|{bar[deadline:]}  {times}  {each.task}")
    return rows
