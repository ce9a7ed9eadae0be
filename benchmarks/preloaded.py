"""Imported once by the process that `benchmarks.crashes` forks its servers from, so that each starts quickly."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path

import apprise

from relaycore import Setup
from relaycore.cli.serve import serve
from relaycore.hooks import NoOptions
from relaycore.language.plugin import Sentences

Sentences(Setup(NoOptions(), Path()))
apprise.Apprise("json://127.0.0.1")


def run_server(port: int, variables: Mapping[str, str], log: Path) -> None:
    for name in [name for name in os.environ if name.startswith("FR_")]:
        del os.environ[name]
    os.environ.update(variables)
    os.chdir(log.parent)
    sys.stdout = sys.stderr = log.open("a", buffering=1)
    serve([f"--port={port}"])
