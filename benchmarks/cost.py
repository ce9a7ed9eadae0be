"""What a turn costs apart from its models, as a home's history and a server's households grow.

The history is `benchmarks.year`'s, with more messages, and with the television only in its last week. Two of three
timed requests leave a message, and the rest ask the time. A hands-free one goes through both pipelines.
"""

import gc
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

import anyio
import click

from benchmarks.corpus import readers
from benchmarks.support.days import Spoken
from benchmarks.support.ears import Ears
from benchmarks.support.folds import FOLDS
from benchmarks.support.playing import Player, player
from benchmarks.support.spread import median_and_95th
from benchmarks.year import MEMBERS, Talk
from relaycore.pipeline.calibrating import Recording, gather
from relaycore.store import Store
from relaycore.store.postgres import PostgresStore
from relaycore.store.sqlite import SQLiteStore
from relaycore.voices.fitting import Corpus

_TIMED_DAYS, _AT_ONCE = 8, 8


def few_voices(ears: Ears) -> Corpus:
    adults = [each for each in readers() if not each.is_child][:18]
    clips = (Recording(FOLDS * n, False, audio) for n, each in enumerate(adults) for audio in each.recordings()[:8])
    return Corpus(**ears.remembered(f"few voices {ears.model}", lambda: vars(gather(clips, ears, ears))))


def day_of(talk: Talk, number: int, has_television: bool = False) -> Iterator[Spoken]:
    """Every member leaves two messages."""
    for index, spoken in enumerate(talk.day(number)):
        if index < 3 * len(MEMBERS) and index % 3:
            other = MEMBERS[(index // 3 + index % 3) % len(MEMBERS)]
            yield replace(spoken, line=spoken.line | {"text": f"Tell {other} that the shop shuts early today."})
        elif has_television or spoken.truth["who"] != "television":
            yield spoken


def copy(source: Store, kinds: list[str], target: Store, households: list[str]) -> None:
    records = {(kind, key): each for kind in kinds for key, each in source.read("home", kind, 0).items()}
    for household in households:
        target.commit(household, 0, records, source.revision("home"))


def to(household: str, spoken: Spoken) -> Spoken:
    return replace(spoken, line=spoken.line | {"household": household})


def hands_free(spoken: Spoken) -> Spoken:
    return replace(spoken, line=spoken.line | {"text": f"Hey Relay. {spoken.line['text']}", "hands_free": True})


async def timed(playing: Player, spoken: Spoken) -> tuple[float, float]:
    """Seconds until the reply is ready to be spoken, and until its playback has been recorded too."""
    started = time.perf_counter()
    await playing.play(spoken)
    return playing.answered_at - started, time.perf_counter() - started


async def turns_a_second(playing: Player, households: list[str], day: list[Spoken]) -> float:
    started = time.perf_counter()
    async with anyio.create_task_group() as tasks:
        for first in range(_AT_ONCE):
            tasks.start_soon(playing.play_all, [to(name, each) for name in households[first::_AT_ONCE] for each in day])
    return len(households) * len(day) / (time.perf_counter() - started)


async def measure(talk: Talk, ears: Ears, days: int, crowd: int, folder: Path, postgres: str | None) -> None:
    def open_store(kind: str, label: str) -> Store:
        if kind == "SQLite":
            return SQLiteStore(folder / label)
        return PostgresStore(postgres or "", f"benchmark_{label}_{time.time_ns()}")

    async with player(ears.calibration) as playing:
        homes = playing.host.homes
        kinds = homes.apply("home", lambda home: list(home.tables))
        await playing.play_all(day_of(talk, 0, has_television=True))
        year, day = homes.store, SQLiteStore(None)
        copy(year, kinds, day, ["home"])
        for number in range(1, days):
            await playing.play_all(day_of(talk, number, has_television=number >= days - 7))
        early, late = ([each for each in day_of(talk, n) if not each.line["overheard"]] for n in (1, days))
        playing.purges = False
        # As `relay serve` does once it has started.
        gc.freeze()

        click.echo(f"{'ms: median, 95th':42}{'to the reply':>14}{'whole turn':>14}")
        for kind in ["SQLite", "PostgreSQL"] if postgres else ["SQLite"]:
            names = [f"{kind} {number}" for number in range(crowd)]
            times: dict[str, list[tuple[float, float]]] = defaultdict(list)
            with closing(open_store(kind, "crowded")) as crowded:
                copy(year, kinds, crowded, names)
                for round_ in range(_TIMED_DAYS):
                    with (
                        closing(open_store(kind, f"new{round_}")) as new,
                        closing(open_store(kind, f"old{round_}")) as old,
                    ):
                        own = [f"{kind} {each} {round_}" for each in ("new", "old", "open")]
                        copy(day, kinds, new, own[:1])
                        copy(year, kinds, old, own[1:])
                        # Turn and turn about, so that all meet the same machine.
                        for first, second in zip(early, late, strict=False):
                            for label, store, name, spoken in (
                                ("a day's history", new, own[0], first),
                                (f"{days} days'", old, own[1], second),
                                ("the same, hands-free", old, own[2], hands_free(second)),
                                (f"among {crowd:,} households", crowded, names[round_], second),
                            ):
                                homes.store = store
                                times[label].append(await timed(playing, to(name, spoken)))
                rate = await turns_a_second(playing, list(islice(reversed(names), 4 * _AT_ONCE)), late)
            for label, taken in times.items():
                figures = (each for column in zip(*taken, strict=True) for each in median_and_95th(column))
                click.echo(f"{kind:12}{label:30}{''.join(f'{each:7.1f}' for each in figures)}")
            click.echo(f"{kind:12}{rate:.0f} turns a second, {_AT_ONCE} at once. {len(taken)} turns in each row.")


@click.command()
@click.option("--days", default=365, show_default=True)
@click.option("--households", default=1000, show_default=True, type=click.IntRange(_TIMED_DAYS + 4 * _AT_ONCE))
@click.option("--postgres", metavar="URL", help="A scratch database, to measure that too. Schemas are left in it.")
def main(days: int, households: int, postgres: str | None) -> None:
    ears = Ears("campplus")
    with tempfile.TemporaryDirectory() as folder:
        anyio.run(measure, Talk(few_voices(ears), 1), ears, days, households, Path(folder), postgres)


if __name__ == "__main__":
    main()
