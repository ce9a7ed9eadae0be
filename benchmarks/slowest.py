"""Searches for the sentence, the pipeline and the routine that take longest to read."""

import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import click
from hypothesis import HealthCheck, given, settings, target
from hypothesis.strategies import SearchStrategy

from benchmarks.corpus import SHARED
from benchmarks.support import jumbles
from relaycore.cli import assembly
from relaycore.errors import ConfigError
from relaycore.inputs.files import shipped


def search(texts: SearchStrategy[str], read: Callable[[str], object], examples: int) -> dict[str, float]:
    times: dict[str, float] = {}

    def time_once(text: str) -> float:
        started = time.perf_counter()
        with suppress(ConfigError):
            read(text)
        return time.perf_counter() - started

    @settings(
        max_examples=examples, derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
    )
    @given(texts)
    def attempt(text: str) -> None:
        target(times.setdefault(text, time_once(text)))

    attempt()
    # A template is read when it is first needed, which is not the input's doing.
    return times | {text: time_once(text) for text in sorted(times, key=times.__getitem__)[-30:]}


@click.command()
@click.option("--examples", default=2000, show_default=True)
def main(examples: int) -> None:
    chosen = assembly.configure(profile="local")
    pipelines = jumbles.mutations([path.read_text() for path in sorted(shipped("pipelines").iterdir())])
    routines = jumbles.mutations([(SHARED / "morning.toml").read_text()])
    with tempfile.TemporaryDirectory() as folder, assembly.open_homes(chosen, throwaway=True) as homes:
        path, host = Path(folder, "own.toml"), assembly.build_host(chosen, homes)
        for label, times in {
            "sentences": search(jumbles.sentences, jumbles.understand, examples),
            "pipelines": search(pipelines, partial(jumbles.read_pipeline_text, path=path, host=host), examples),
            "routines": search(routines, partial(jumbles.read_routine_text, path=path), examples),
        }.items():
            slowest, usual = max(times, key=times.__getitem__), statistics.median(times.values())
            row = f"{label:10} median {1000 * usual:5.1f} ms, slowest {1000 * times[slowest]:6.1f} ms"
            click.echo(f"{row}: {len(slowest)} characters, {slowest[:60]!r}")


if __name__ == "__main__":
    main()
