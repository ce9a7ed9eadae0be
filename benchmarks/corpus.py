"""The real voices in `../shared`. Run it to write them out for `relay calibrate`."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import click
import soundfile

from relaycore import Audio

SHARED = Path(__file__).resolve().parents[2] / "shared"
_GROWN_UP = 16


@dataclass(frozen=True)
class Reader:
    id: str
    age: int
    gender: str
    spans: tuple[tuple[int, int], ...]

    @property
    def is_child(self) -> bool:
        return self.age < _GROWN_UP

    def recordings(self) -> list[Audio]:
        samples, rate = soundfile.read(SHARED / "voices" / f"{self.id}.opus", dtype="float32")
        return [Audio(samples[start:end], rate) for start, end in self.spans]


def index() -> list[dict[str, str]]:
    if not SHARED.is_dir():
        raise click.ClickException(f"the benchmarks read their data from {SHARED}, which does not exist")
    with (SHARED / "voices" / "index.tsv").open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


@cache
def readers() -> list[Reader]:
    """In order of age and gender, so that every third one makes a balanced fold."""
    rows = index()
    return [
        Reader(id_, age, gender, tuple((int(r["start"]), int(r["end"])) for r in rows if r["speaker"] == id_))
        for gender, age, id_ in sorted({(row["gender"], int(row["age"]), row["speaker"]) for row in rows})
    ]


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def main(out: Path) -> None:
    """Write the recordings to OUT, in a folder for each speaker."""
    for reader in readers():
        folder = (out / "children" if reader.is_child else out) / reader.id
        folder.mkdir(parents=True, exist_ok=True)
        for number, recording in enumerate(reader.recordings()):
            (folder / f"{number:02}.wav").write_bytes(recording.to_wav())


if __name__ == "__main__":
    main()
