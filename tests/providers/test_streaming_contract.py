"""`StreamingSTTContract` passes a sound recogniser, and catches each of the usual faults."""

from functools import cache

import numpy as np
import pytest

from relaycore import Audio, Provider
from relaycore.plugins import Plugins
from relaycore.testing import StreamingSTTContract
from relaycore.testing.recordings import SCRIPT, recording
from tests.support.family import plugin


@cache
def marks():
    """Each word of the two recordings, with a few samples from its place in them."""
    found = []
    for name in ("question", "same_voice"):
        samples, words = recording(name).samples, SCRIPT[name][1].split()
        parts = np.array_split(samples, len(words))
        found += [
            (part[np.abs(part).argmax() :][:400].tobytes(), word) for part, word in zip(parts, words, strict=True)
        ]
    return found


def words_in(pieces):
    """A recogniser that knows the recordings by heart."""
    sound = b"".join(each.samples.tobytes() for each in pieces)
    return " ".join(word for _, word in sorted((sound.find(mark), word) for mark, word in marks() if mark in sound))


class Sound:
    def __init__(self, shared, names):
        self.shared, self.names, self.pieces, self.asked = shared, names, [], []

    def feed(self, audio):
        self.pieces.append(audio)

    def so_far(self):
        self.asked.append(words_in(self.pieces))
        return self.asked[-1]

    def finish(self):
        return words_in(self.pieces)

    def close(self):
        pass


class Lags(Sound):
    def so_far(self):
        super().so_far()
        return ["", "", "", *self.asked][-4]


class DropsPartFrames(Sound):
    def feed(self, audio):
        super().feed(Audio(audio.samples[: len(audio.samples) // 160 * 160]))


class DropsTheTail(Sound):
    def finish(self):
        return words_in(self.pieces[:-1])


class HasNoPartials(Sound):
    def so_far(self):
        return ""


class FinishesWithItsLastPartial(Sound):
    def finish(self):
        return self.asked[-1] if self.asked else super().finish()


class JoinsItsPartials(Sound):
    def finish(self):
        return " ".join([*self.asked, super().finish()])


class RepeatsTheNames(Sound):
    def finish(self):
        return " ".join([*self.names, super().finish()])


class SharesOneBuffer(Sound):
    def __init__(self, shared, names):
        super().__init__(shared, names)
        self.pieces = shared
        shared.clear()


class TidiesOnlyAtFinish(Sound):
    def close(self):
        self.shared += self.pieces

    def finish(self):
        words, self.shared[:], self.pieces = words_in(self.shared + self.pieces), [], []
        return words


class InventsWords(Sound):
    def finish(self):
        return super().finish() or "Thank you."


class ScalesInPlace(Sound):
    def feed(self, audio):
        super().feed(Audio(audio.samples.copy()))
        audio.samples[:] *= 32_767


def failures(transcription, monkeypatch):
    class Recogniser:
        def __init__(self, setup):
            self.shared = []

        def transcribe(self, audio, names):
            return words_in([audio])

        def listen(self, names):
            return transcription(self.shared, names)

    plugins = Plugins()
    plugins.add(plugin([Provider("stt", "mine", Recogniser)]))
    monkeypatch.setattr(Plugins, "installed", lambda: plugins)
    monkeypatch.setattr("relaycore.testing.streaming_contract.recording", lambda name: Audio(decoded(name).copy()))
    suite = type("Suite", (StreamingSTTContract,), {"name": "mine", "lag_s": 5 if transcription is Lags else 0.1})()
    for name in vars(StreamingSTTContract):
        try:
            if name.startswith("test_"):
                getattr(suite, name)()
        except AssertionError:
            yield name


@cache
def decoded(name):
    return recording(name).samples


@pytest.mark.parametrize("transcription", [Sound, Lags])
def test_a_sound_recogniser_passes_even_if_its_partials_lag(transcription, monkeypatch):
    assert list(failures(transcription, monkeypatch)) == []


@pytest.mark.parametrize(
    ("transcription", "test"),
    [
        (DropsPartFrames, "pieces_of_any_length"),
        (DropsTheTail, "pieces_of_any_length"),
        (HasNoPartials, "words_before_the_end"),
        (FinishesWithItsLastPartial, "words_before_the_end"),
        (JoinsItsPartials, "words_before_the_end"),
        (RepeatsTheNames, "only_a_hint"),
        (SharesOneBuffer, "kept_apart"),
        (TidiesOnlyAtFinish, "closed_unfinished"),
        (InventsWords, "nothing_fed"),
        (ScalesInPlace, "left_alone"),
    ],
)
def test_a_fault_fails_its_test(transcription, test, monkeypatch):
    assert any(test in name for name in failures(transcription, monkeypatch))
