"""Requests in Piper's voices, each broken by a pause after a word that is drawn at random."""

import random
from dataclasses import dataclass
from functools import cache
from typing import Literal

import onnx
import onnxruntime
from piper import PiperVoice, SynthesisConfig
from piper.patch_voice_with_alignment import add_alignment_output

from benchmarks.speech import piper_voice, voice_files
from benchmarks.support.clips import speech_span
from relaycore.audio import RATE, Audio

#: How the speaker comes to the pause: not at all, in mid-flow, drawing the word out as before a comma, or with an "um".
Manner = Literal["fluent", "abrupt", "trailing", "um"]


@dataclass(frozen=True)
class Paused:
    """Neither part has silence at its ends. A fluent request is all in the first."""

    before: Audio
    after: Audio | None


@cache
def _timed_voice(name: str) -> PiperVoice:
    """The voice with one more output: each phoneme's length."""
    add_alignment_output(model := onnx.load(voice_files(name)[0]))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return PiperVoice(session=session, config=piper_voice(name).config)


def paused(voice: str, words: str, manner: Manner, slowness: float = 1.0) -> Paused:
    """The pause comes after the wake word's comma at the earliest. The same arguments give the same place."""
    said = words.split()
    at = random.Random(words).randrange(1, len(said))
    first, rest = " ".join(said[:at]).rstrip(",.?!"), " ".join(said[at:])
    match manner:
        case "fluent":
            return Paused(_trimmed(_spoken(voice, f"Hey Relay, {words}", slowness)[0]), None)
        case "abrupt":
            audio, gaps = _spoken(voice, f"Hey Relay, {words}", slowness)
            cut = random.Random(words).choice(gaps[2:] or gaps[-1:])
        case _:
            lead = f"Hey Relay, {first}, um," if manner == "um" else f"Hey Relay, {first},"
            audio, gaps = _spoken(voice, f"{lead} {rest}", slowness)
            cut = gaps[sum(len("".join(each).split()) for each in _timed_voice(voice).phonemize(lead)) - 1]
    return Paused(_trimmed(audio.between(0, cut)), _trimmed(audio.between(cut, audio.seconds)))


def _spoken(voice: str, text: str, slowness: float) -> tuple[Audio, list[float]]:
    """The speech, and the moment of each gap between two words."""
    manner = SynthesisConfig(length_scale=slowness, noise_scale=0, noise_w_scale=0)
    pieces, gaps, samples = [], [], 0
    for sentence in _timed_voice(voice).synthesize(text, manner, include_alignments=True):
        pieces.append(Audio(sentence.audio_float_array, sentence.sample_rate))
        for each in sentence.phoneme_alignments or ():
            if each.phoneme in " $":
                gaps.append((samples + each.num_samples / 2) / sentence.sample_rate)
            samples += each.num_samples
    return Audio.join(pieces).at_rate(RATE), gaps[:-1]


def _trimmed(audio: Audio) -> Audio:
    return audio.between(*speech_span(audio))
