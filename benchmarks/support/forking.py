"""Servers that start quickly, since they are forked from a process that has done the slow imports once."""

import multiprocessing
import os
from collections.abc import Mapping, Sequence
from contextlib import chdir
from multiprocessing import forkserver
from multiprocessing.process import BaseProcess
from pathlib import Path

from relaycore.cli import main


def fork_relay(
    arguments: Sequence[str], variables: Mapping[str, str], folder: Path, out: Path, log: Path
) -> BaseProcess:
    """Run the `relay` command in `folder`, with only these variables."""
    forks = multiprocessing.get_context("forkserver")
    forks.set_forkserver_preload(["benchmarks.support.preloaded"])
    # Python 3.11 looks for what it preloads in the current folder, and says nothing if it is not there.
    with chdir(Path(__file__).parents[2]):
        forkserver.ensure_running()
    process = forks.Process(target=_run, args=(arguments, dict(variables), folder, out, log))
    process.start()
    return process


def _run(arguments: Sequence[str], variables: Mapping[str, str], folder: Path, out: Path, log: Path) -> None:
    os.environ.clear()
    os.environ.update(variables)
    os.chdir(folder)
    for descriptor, path in ((1, out), (2, log)):
        with path.open("a") as file:
            os.dup2(file.fileno(), descriptor)
    main(arguments)
