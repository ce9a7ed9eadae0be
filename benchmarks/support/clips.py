"""The utterances that speed and word errors are measured on, and how errors are counted."""

import itertools
import json
import random
import re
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
from relaycore.language.classifier.model import FOREIGN
from scripts.classifier import data

#: A hundredth of a second that is 30 dB below the loudest is no part of a word. So a breath does not count as one.
_FRAME_S, _SILENT = 0.01, 10 ** (-30 / 20)
_QUESTION = re.compile(r"(what|when|where|who|why|which|how|is|are|am|do|does|did|can|could|will|would)\b", re.I)


@dataclass(frozen=True)
class Clip:
    audio: Audio
    words: str


@dataclass(frozen=True)
class Request(Clip):
    #: Whether it leaves a message, whose words are free and may go on.
    is_message: bool


def _family_lines(tuning: bool) -> list[dict[str, str]]:
    lines = map(json.loads, Path(__file__).parent.with_name("sentences.jsonl").read_text().splitlines())
    return [line for line in lines if line["intent"] != "none"][tuning::2]


def family(count: int, tuning: bool = False) -> list[Clip]:
    """Requests to the device, in Piper's voices. Constants are chosen on the `tuning` half, and judged on the other."""
    texts = [line["text"] for line in _family_lines(tuning)]
    chosen = zip(itertools.cycle(VOICES.values()), random.Random(1).sample(texts, count))
    return [Clip(spoken(voice, words), words) for voice, words in chosen]


def requests(count: int, tuning: bool = False, call: str = "") -> list[Request]:
    """Those of `script`, each after `call`."""
    return [
        Request(spoken(voice, call + words), words, is_message) for voice, words, is_message in script(count, tuning)
    ]


def script(count: int, tuning: bool = False) -> list[tuple[str, str, bool]]:
    """Each request's voice and words, and whether it is a message: in turn the family's, and one that people wrote.

    The people's are of kinds that the house serves. Unless `tuning`, no model or constant was fitted to them.
    """
    own = [(line["text"], line["intent"] in ("leave_message", "reply")) for line in _family_lines(tuning)]
    written = [
        (each.words, each.kind == "messages.leave")
        for each in data.written_by_people(data.REQUESTS, data.REQUESTS.parent)
        if each.is_scored and each.kind != FOREIGN and (each.is_for_tuning if tuning else each.is_held_out)
    ]
    for each in (own, written):
        random.Random(1).shuffle(each)
    voices = itertools.cycle(voice for voice in VOICES.values() for _ in range(2))
    chosen = itertools.islice(itertools.chain(*zip(own, written, strict=False)), count)
    return [(next(voices), _ended(words), is_message) for words, is_message in chosen]


def _ended(words: str) -> str:
    """Many were written with no punctuation, without which Piper's voice does not come to an end."""
    return words if words.endswith((".", "?", "!")) else words + ("?" if _QUESTION.match(words) else ".")


def speech_span(audio: Audio) -> tuple[float, float]:
    """When the first word begins and the last ends, in a clip with no noise."""
    size = round(_FRAME_S * audio.rate)
    levels = np.sqrt((audio.samples[: len(audio.samples) // size * size].reshape(-1, size) ** 2).mean(axis=1))
    loud = np.flatnonzero(levels > _SILENT * levels.max())
    return float(loud[0] * _FRAME_S), float((loud[-1] + 1) * _FRAME_S)


def unbroken_talk(seconds: float) -> Audio:
    """Two real people, with no pause that would end an utterance."""
    return Audio.join([each for reader in readers()[-2:] for each in reader.recordings()]).between(0, seconds)


def television(seconds: float, seed: int, tuning: bool = False) -> Audio:
    """Real adults' sentences. The gaps are about half a second, and one in eight is over a second."""
    chance, adults = random.Random(seed), [each for each in readers() if not each.is_child][tuning::2]
    parts: list[Audio] = []
    while sum(each.seconds for each in parts) < seconds:
        for sentence in chance.sample(chance.choice(adults).recordings(), 3):
            gap = round(0.45 * chance.lognormvariate(0, 0.7) * sentence.rate)
            parts += [sentence, Audio(np.zeros(gap, np.float32), sentence.rate)]
    return Audio.join(parts).between(0, seconds)


def recorded(count: int, children: bool, tuning: bool = False) -> list[Clip]:
    """Real people. The `tuning` half has other speakers."""
    return read_by([each for each in readers() if each.is_child == children][tuning::2], count)


def read_by(speakers: Sequence[Reader], count: int) -> list[Clip]:
    rows, clips = index(), list[Clip]()
    for reader in speakers:
        texts = [row["text"] for row in rows if row["speaker"] == reader.id]
        clips += map(Clip, reader.recordings(), texts)
    return random.Random(1).sample(clips, count)


def across_a_room(clips: Sequence[Clip], homes: Sequence[str], seed: int = 1) -> list[Clip]:
    """The clips as a device hears them from across the measured rooms of these homes, with an appliance running."""
    folder = SHARED / "kitchen"
    kitchen = runpy.run_path(str(folder / "kitchen.py"))["Kitchen"](folder, np.random.default_rng(seed))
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
