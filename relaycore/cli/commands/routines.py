from pathlib import Path

import click

from relaycore.cli import assembly
from relaycore.cli.rows import print_rows
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.skills.plans import routines as stored_routines
from relaycore.skills.plans.kinds import ROUTINES
from relaycore.skills.plans.planning.routine import load_routine


@click.group()
def routines() -> None:
    """The routines that plans are drafted from."""


@routines.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@assembly.household_option
@assembly.with_homes
def load(homes: Homes, file: Path, household: str) -> None:
    """Add the routine in FILE, or replace the one of its name."""
    routine = homes.apply(household, stored_routines.store, load_routine(file))
    click.echo(f"Loaded {routine.name}. People: {len(routine.people)}. Tasks: {len(routine.tasks)}.")


@routines.command("list")
@assembly.json_option
@assembly.household_option
@assembly.with_homes
def list_(homes: Homes, as_json: bool, household: str) -> None:
    """List the routines, with their people and tasks."""

    def rows(home: Home) -> list[dict[str, object]]:
        found = sorted((stored_routines.named(home, key) for key in home[ROUTINES]), key=lambda each: each.name)
        return [
            {"name": each.name, "people": [p.name for p in each.people], "tasks": [t.name for t in each.tasks]}
            for each in found
        ]

    print_rows(homes.apply(household, rows), as_json)


@routines.command()
@click.argument("name")
@assembly.household_option
@assembly.with_homes
def remove(homes: Homes, name: str, household: str) -> None:
    """Delete a routine."""
    click.echo(f"Removed {homes.apply(household, stored_routines.discard, name).name}.")
