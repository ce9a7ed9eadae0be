"""Simulated family days from `../shared/households`, with each utterance's voiceprint already taken."""

import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.corpus import SHARED, Reader, index
from benchmarks.support.ears import Ears
from relaycore.audio import Audio, decode_file
from relaycore.pipeline.voiceprints import find_speech, print_of, prints_of_parts
from relaycore.values import Vector


@dataclass(frozen=True)
class Spoken:
    #: A line of `days.jsonl`, and the same line of `truth.jsonl`.
    line: dict[str, Any]
    truth: dict[str, Any]
    vector: Vector | None
    seconds: float
    parts: tuple[Vector, ...]


def hear(ears: Ears, audio: Audio) -> tuple[Vector | None, float, tuple[Vector, ...]]:
    _, speech = find_speech(ears, audio)
    return print_of(ears, speech), speech.seconds, prints_of_parts(ears, speech)


def days(ears: Ears, cast: Sequence[Reader], count: int, noisy: float, seed: int) -> list[Spoken]:
    """`count` days of each kind of household, spoken by `cast`."""
    ids = [reader.id for reader in cast]
    options = ["--days", str(count), "--noisy", str(noisy), "--seed", str(seed)]
    fields = ears.remembered(f"days {ears.model} {options} {ids}", lambda: _make(ears, ids, options))
    return [Spoken(*each) for each in fields]


def _make(ears: Ears, ids: list[str], options: list[str]) -> list[tuple[Any, ...]]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows = [row for row in index() if row["speaker"] in ids]
        with (folder / "index.tsv").open("w") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter="\t")
            writer.writeheader()
            writer.writerows(rows)
        for id_ in ids:
            (folder / f"{id_}.opus").symlink_to(SHARED / "voices" / f"{id_}.opus")
        script = SHARED / "households" / "make_days.py"
        subprocess.run([sys.executable, script, folder, "--voices", folder, *options], check=True)

        made = []
        lines, truths = ((folder / name).read_text().splitlines() for name in ("days.jsonl", "truth.jsonl"))
        for line, truth in zip(map(json.loads, lines), map(json.loads, truths), strict=True):
            made.append((line, truth, *hear(ears, decode_file(folder / line["audio"]))))
        return made
