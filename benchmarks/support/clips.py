"""The utterances that speed and word errors are measured on, and how errors are counted."""

import itertools
import json
import random
import runpy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import jiwer
import numpy as np
from whisper_normalizer.english import EnglishTextNormalizer

from benchmarks.corpus import SHARED, Reader, index, readers
from benchmarks.speech import VOICES, spoken
from relaycore import Audio


@dataclass(frozen=True)
class Clip:
    audio: Audio
    words: str


def family(count: int, tuning: bool = False) -> list[Clip]:
    """Requests to the device, in Piper's voices. Constants are chosen on the `tuning` half, and judged on the other."""
    lines = map(json.loads, Path(__file__).parent.with_name("sentences.jsonl").read_text().splitlines())
    requests = [line["text"] for line in lines if line["intent"] != "none"][tuning::2]
    chosen = zip(itertools.cycle(VOICES.values()), random.Random(1).sample(requests, count))
    return [Clip(spoken(voice, words), words) for voice, words in chosen]


def recorded(count: int, children: bool, tuning: bool = False) -> list[Clip]:
    """Real people. The `tuning` half has other speakers."""
    return read_by([each for each in readers() if each.is_child == children][tuning::2], count)


def read_by(speakers: Sequence[Reader], count: int) -> list[Clip]:
    rows, clips = index(), list[Clip]()
    for reader in speakers:
        texts = [row["text"] for row in rows if row["speaker"] == reader.id]
        clips += map(Clip, reader.recordings(), texts)
    return random.Random(1).sample(clips, count)


def across_a_room(clips: Sequence[Clip], homes: Sequence[str]) -> list[Clip]:
    """The clips as a device hears them from across the measured rooms of these homes, with an appliance running."""
    folder = SHARED / "kitchen"
    kitchen = runpy.run_path(str(folder / "kitchen.py"))["Kitchen"](folder, np.random.default_rng(1))
    kitchen._places = sorted(place for home in homes for place in (folder / "homes" / home).iterdir())
    return [replace(clip, audio=Audio(kitchen.hear(clip.audio.samples).astype(np.float32))) for clip in clips]


def word_error_rate(clips: Sequence[Clip], heard: Sequence[str], is_capped: bool = False) -> float:
    """Case, punctuation and the spelling of numbers do not count, as in Whisper's own evaluation.

    Capped, a clip has no more errors than words, so that a few transcripts that repeat themselves cannot decide it.
    """
    said = [_normalizer()(clip.words) for clip in clips]
    rates = np.array([jiwer.wer(one, _normalizer()(other)) for one, other in zip(said, heard, strict=True)])
    return float(np.average(rates.clip(max=1) if is_capped else rates, weights=[len(each.split()) for each in said]))


_normalizer = cache(EnglishTextNormalizer)
