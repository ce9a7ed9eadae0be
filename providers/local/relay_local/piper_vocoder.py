"""Runs Piper's vocoder on one window of a sentence at a time, so that its first sound need not wait for its last."""

from collections.abc import Iterator
from itertools import chain, repeat
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from relay_local.runtime import open_session

#: The frames, of about 12 ms, in the first windows and then in each later one. A short window comes sooner, and
#: must last while the next is made. A longer one than these would need fresh memory for each layer.
_FIRST_WINDOWS, _WINDOW = (32, 48, 64), 96
#: Frames on either side that a sample depends on. With them, a window's samples are those of the whole sentence.
_CONTEXT = 12
#: The samples around a cut that should be quiet.
_QUIET = 64

Floats = NDArray[np.float32]


class Vocoder:
    def __init__(self, model: Path) -> None:
        self._session = open_session(model)
        self._input = self._session.get_inputs()[0].name

    def pieces(self, frames: Floats) -> Iterator[Floats]:
        """A player resamples each piece by itself, which would click in the middle of a vowel. So they end quietly."""
        start, total, samples = 0, frames.shape[1], np.zeros(0, np.float32)
        for size in chain(_FIRST_WINDOWS, repeat(_WINDOW)):
            end = total if start + size + _CONTEXT >= total else start + size
            samples = np.concatenate([samples, self._window(frames, start, end)])
            if end == total:
                break
            cut = _quietest(samples)
            yield samples[:cut]
            start, samples = end, samples[cut:]
        yield samples

    def _window(self, frames: Floats, start: int, end: int) -> Floats:
        first = max(start - _CONTEXT, 0)
        given = frames[:, first : end + _CONTEXT]
        (samples,) = self._session.run(None, {self._input: given[None]})
        return np.ravel(samples.reshape(given.shape[1], -1)[start - first : end - first])


def _quietest(samples: Floats) -> int:
    """A place in the second half: the sample nearest to zero in its quietest stretch."""
    half = len(samples) // 2
    loudness = np.abs(samples[half:])
    stretch = int(np.convolve(loudness, np.ones(_QUIET), "valid").argmin())
    return half + stretch + int(loudness[stretch : stretch + _QUIET].argmin())
