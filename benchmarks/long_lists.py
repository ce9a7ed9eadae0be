"""How long does changing every item of a full list hold the household up, beside adding them?"""

import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from relaycore.cli import assembly
from relaycore.household import people
from relaycore.household.callers import Caller
from relaycore.inputs import limits
from relaycore.skills.lists import lists

_THINGS = ("apples", "rye bread", "oat milk", "tinned tomatoes", "AA batteries")
ITEMS = [f"brand {number} {_THINGS[number % len(_THINGS)]}" for number in range(limits.LIST_ITEMS)]
_STEPS: dict[str, Callable[..., Any]] = {
    "add": partial(lists.add, items=ITEMS),
    "tick": partial(lists.tick, items=ITEMS),
    "untick, by other spellings": partial(lists.tick, items=[f"the {each.upper()}" for each in ITEMS], is_done=False),
    "remove absent ones": partial(lists.remove, items=[f"other {each}" for each in ITEMS]),
    "remove": partial(lists.remove, items=ITEMS),
}


@click.command()
@click.option("--rounds", default=9, show_default=True)
def main(rounds: int) -> None:
    seconds = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as folder,
        assembly.open_homes(assembly.configure(profile="demo", data_dir=Path(folder))) as homes,
    ):
        caller = Caller((homes.apply("home", people.add, "Ada", "adult"),))
        for _ in range(rounds):
            for name, step in _STEPS.items():
                began = time.perf_counter()
                homes.apply("home", step, caller, "Groceries")
                seconds[name].append(time.perf_counter() - began)
    for name, each in seconds.items():
        median = statistics.median(each)
        click.echo(f"{name}: {median * 1000:.0f} ms, {median / statistics.median(seconds['add']):.1f}x of adding")


if __name__ == "__main__":
    main()
