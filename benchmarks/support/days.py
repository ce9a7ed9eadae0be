"""Simulated family days from `../shared/households`, with each utterance's voiceprint already taken.

The casts, the scripts and the rooms are the shared set's own. But a recording is put in each place only once or
twice, and its voiceprint serves every day that draws it there. Otherwise thousands of messages would take hours.
"""

import json
import random
import runpy
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from benchmarks.corpus import SHARED, Reader, readers
from benchmarks.support.ears import Ears
from relaycore.audio import Audio
from relaycore.pipeline.voiceprints import find_speech, take_voiceprint
from relaycore.values import Voiceprint

#: Where a recording can be put, besides the homes in `../shared/kitchen`.
CLOSE, NOISY = "close", "noisy"
_LONGEST, _SHORT = 4.0, (0.7, 1.3)


@dataclass(frozen=True)
class Spoken:
    #: A line of `days.jsonl`, and the same line of `truth.jsonl`.
    line: dict[str, Any]
    truth: dict[str, Any]
    voiceprint: Voiceprint | None


@dataclass(frozen=True)
class Take:
    """One recording in one place. Takes that differ only in `draw` have other positions, noises and levels."""

    reader: Reader
    recording: int
    place: str
    is_short: bool = False
    draw: int = 0

    @property
    def key(self) -> str:
        return f"{self.reader.id} {self.recording} {self.place} {self.is_short} {self.draw}"

    def audio(self) -> Audio:
        chance = np.random.default_rng(zlib.crc32(self.key.encode()))
        seconds = chance.uniform(*_SHORT) if self.is_short else _LONGEST
        return placed(_recordings(self.reader)[self.recording].between(0, seconds), self.place, chance)

    def heard(self, ears: Ears) -> Voiceprint | None:
        return ears.remembered(f"voiceprint {ears.model} {self.key}", lambda: hear(ears, self.audio()))


def hear(ears: Ears, audio: Audio) -> Voiceprint | None:
    """As the `speaker` stage would give it, but with no calibration."""
    around, speech = find_speech(ears, audio)
    taken = take_voiceprint(ears.model, ears, speech)
    return taken and replace(taken, calibration=None, overlap=ears.overlap(around))


def placed(audio: Audio, place: str, chance: np.random.Generator) -> Audio:
    if place == CLOSE:
        return audio
    if place == NOISY:
        samples = _maker().in_noisy_room(audio.samples, chance)
    else:
        samples = _maker().Kitchen(Path(_kitchen_with_only(place).name), chance).hear(audio.samples)
    return Audio(np.clip(samples, -1, 1).astype(np.float32))


def days(
    ears: Ears, cast: Sequence[Reader], count: int, places: Sequence[str], seed: int, noisy: float = 0, draws: int = 1
) -> Iterator[list[Spoken]]:
    """`count` days of each kind of household, spoken by `cast`. Each day is in one of the `places`."""
    maker, phrases = _maker(), json.loads((SHARED / "households" / "phrases.json").read_text())
    for kind in maker.KINDS:
        for day in range(count):
            chance = random.Random(f"{seed}-{kind}-{day}")
            home: dict[str, Reader] = maker.cast(kind, list(cast), phrases["names"], chance)
            unheard = {who: chance.sample(range(len(each.spans)), len(each.spans)) for who, each in home.items()}
            name, now, spoken = f"{kind}-{seed}-{day:03}", maker.MORNING, []
            for line in maker.script([who for who in home if who != maker.GUEST], phrases, chance):
                if not unheard[line.who]:
                    break
                place = NOISY if chance.random() < noisy else places[day % len(places)]
                take = Take(home[line.who], unheard[line.who].pop(), place, line.short, chance.randrange(draws))
                now += timedelta(seconds=round(line.pause))
                shared = {"household": name, "overheard": line.overheard}
                truth = shared | {"who": line.who, "message": line.message, "voice": take.reader.id}
                spoken.append(Spoken(shared | {"at": now.isoformat(), "text": line.text}, truth, take.heard(ears)))
            yield spoken


@cache
def _maker() -> SimpleNamespace:
    readers()
    return SimpleNamespace(**runpy.run_path(str(SHARED / "households" / "make_days.py")))


@cache
def _kitchen_with_only(home: str) -> tempfile.TemporaryDirectory[str]:
    folder = tempfile.TemporaryDirectory()
    Path(folder.name, "homes").mkdir()
    for part in ("noise", f"homes/{home}"):
        Path(folder.name, part).symlink_to(SHARED / "kitchen" / part)
    return folder


_recordings = cache(Reader.recordings)
