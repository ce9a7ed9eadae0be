"""Made-up voices, for testing the rules without a model. A clip's first samples are its voiceprints."""

import zlib

import numpy as np

from relaycore import Audio, Calibration, Provider
from tests.support.family import plugin

_SIZE = 128
_RANDOM = np.random.default_rng(0)


def reseed():
    _RANDOM.bit_generator.state = np.random.default_rng(0).bit_generator.state


def _direction(random):
    vector = random.normal(size=_SIZE)
    return vector / np.linalg.norm(vector)


def timbre(name):
    return _direction(np.random.default_rng(zlib.crc32(name.encode())))


def voice(who, seconds=3):
    """One more utterance by a name or a timbre. Two of one voice have a cosine of about 0.8."""
    vector = (timbre(who) if isinstance(who, str) else who) + 0.5 * _direction(_RANDOM)
    return Audio(np.tile(vector / 2, seconds * 16_000 // _SIZE // 2 * 2).astype(np.float32))


class MadeUpSpeaker:
    #: Every utterance is equally clear and an adult's, and the odds of one voice are even at a cosine of 0.5.
    calibration = Calibration(
        np.zeros(_SIZE),
        np.eye(_SIZE),
        np.r_[0.89, np.zeros(_SIZE + 1)],
        np.array([0, 0, 30, -19]),
        np.r_[np.zeros(_SIZE), -9],
        np.array(0),
    )

    def voiceprint(self, audio):
        return audio.samples.reshape(-1, _SIZE).mean(axis=0)


def made_up_speaker(name="made-up"):
    return plugin([Provider("speaker", name, lambda setup: MadeUpSpeaker())])


#: Settings for a real home, as opposed to the demo, that needs no model.
NO_MODELS = {"vad": "whole", "stt": "browser", "speaker": "made-up", "tts": "browser"}
