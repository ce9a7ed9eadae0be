"""Echo detection: tells a reply that is coming back through a microphone from somebody who is talking over it.

It compares how the energy in each frequency band rises and falls, which a loudspeaker and a room distort less than
they do a waveform. `python -m benchmarks.talking_over` measures the effect of each constant.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from relaycore.audio import RATE, Audio
from relaycore.calibration import Array

#: Seconds for which a reply may still be heard after its device has finished: buffers, then reverberation.
TAIL = 0.4
#: Seconds by which the sound may lead or trail the moment at which it was sent.
_EARLIEST, _LATEST = -0.3, 1.2
_STEP, _FRAME = 320, 512
_BAND_EDGES = np.geomspace(250, 5000, 21) * _FRAME // RATE
#: Whatever is this much weaker than the loudest sound is taken for the room's own noise.
_FLOOR = 0.01
#: How much of a sound is left one step later, in an ordinary room.
_DECAY = 0.5
#: The correlation from which a sound is taken for the reply's echo.
_ALIKE = 0.58


@dataclass(eq=False)
class Playing:
    """A reply as one microphone hears it. Times are seconds into that microphone's stream."""

    speech: Audio
    began: float
    ended: float = math.inf

    def extend(self, speech: Audio) -> None:
        """More of the reply has been made, and `speech` is all of it so far."""
        self.speech = speech
        vars(self).pop("_bands", None)

    def likeness(self, heard: Audio, start: float) -> float:
        """The best correlation between what was heard from `start` on and any part that could have been playing."""
        pattern = _contours(_bands(heard))
        first = round((start - self.began - _LATEST) * RATE / _STEP)
        steps = np.arange(first, first + len(pattern) + round((_LATEST - _EARLIEST) * RATE / _STEP))
        # The first and the last step are silence.
        played = self._bands[np.clip(steps + 1, 0, len(self._bands) - 1)]
        parts = sliding_window_view(played, len(pattern), axis=0).swapaxes(-1, -2)
        return float((_contours(parts) * pattern).sum(axis=(-1, -2)).max())

    def explains(self, heard: Audio, start: float) -> bool:
        return self.likeness(heard, start) >= _ALIKE

    @cached_property
    def _bands(self) -> Array:
        silence = np.zeros(RATE // 2, np.float32)
        bands: Array = np.pad(_bands(Audio(np.r_[self.speech.at_rate(RATE).samples, silence])), ((1, 0), (0, 0)))
        for before, step in pairwise(bands):
            step += _DECAY * before
        return bands


def _bands(audio: Audio) -> Array:
    """Power, by step and band."""
    frames = sliding_window_view(audio.samples, _FRAME)[::_STEP] * np.hanning(_FRAME)
    power = np.abs(np.fft.rfft(frames)) ** 2
    bands: Array = np.add.reduceat(power, _BAND_EDGES.astype(int), axis=1)[:, :-1]
    return bands


def _contours(bands: Array) -> Array:
    """The bands' log levels, normalised to unit length, so that neither volume nor a loudspeaker's tone matters."""
    levels = np.log(bands + _FLOOR * bands.max(axis=-2, keepdims=True) + 1e-9)
    levels -= levels.mean(axis=-2, keepdims=True)
    # All speech grows louder and softer in every band at once, so that says less.
    levels -= 0.5 * levels.mean(axis=-1, keepdims=True)
    contours: Array = levels / (np.sqrt((levels**2).sum(axis=(-1, -2), keepdims=True)) + 1e-9)
    return contours
