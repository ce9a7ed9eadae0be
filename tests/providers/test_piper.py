from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
from piper import SynthesisConfig

from benchmarks.speech import piper_voice
from relay_local import piper_tts
from relaycore import Audio, Setup
from relaycore.settings import load_settings

pytestmark = pytest.mark.models

TEXT = "I'll tell Leo that dinner is in the oven when he is next here."


@pytest.fixture(scope="module")
def voice():
    return piper_tts.Piper(Setup(piper_tts.Options(steady=True), load_settings().cache_dir))


@pytest.fixture(scope="module")
def pieces(voice):
    return list(voice.speak(TEXT))


def test_the_pieces_are_the_samples_of_the_whole_sentence_about_as_loud(pieces):
    (whole,) = piper_voice("ljspeech").synthesize(TEXT, SynthesisConfig(noise_scale=0, noise_w_scale=0))
    dropped, rest = np.split(whole.audio_float_array, [-len(Audio.join(pieces).samples)])
    assert np.abs(dropped).max(initial=0) < 0.01
    for piece, own in zip(pieces, np.split(rest, list(accumulate(len(each.samples) for each in pieces))), strict=False):
        gain = np.abs(piece.samples).max() / np.abs(own).max()
        assert 0.7 < gain < 1.4 and np.abs(piece.samples).max() <= 1
        assert np.allclose(piece.samples, gain * own, atol=1e-4)


def test_the_first_piece_is_short_and_each_ends_quietly(pieces):
    assert 0.1 < pieces[0].seconds < 0.4 and len(pieces) > 3
    assert max(abs(each.samples[-1]) for each in pieces) < 0.02


@pytest.mark.slow
def test_a_cache_that_cannot_be_written_gives_the_same_speech(pieces):
    Path("cache").touch()
    again = piper_tts.Piper(Setup(piper_tts.Options(steady=True), Path("cache"))).speak(TEXT)
    assert np.allclose(next(again).samples, pieces[0].samples, atol=1e-4)


def test_text_with_nothing_to_say_gives_no_piece(voice):
    assert list(voice.speak("")) == []
