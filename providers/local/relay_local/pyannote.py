"""Two voices at once: pyannote's segmentation model 3.0, on onnxruntime."""

import math
from typing import Any

import numpy as np

from relay_local.fetch import HubFiles
from relay_local.runtime import open_session
from relaycore import Audio, Setup, give_way

FILES = HubFiles("onnx-community/pyannote-segmentation-3.0", ("onnx/model.onnx",))
#: Seconds. The model was trained on windows of the longer length, and its convolutions need the shorter.
_SHORTEST, _LONGEST = 0.2, 10
#: Its classes are silence, each of three voices alone, and then each pair of them.
_VOICED, _PAIRS = slice(1, None), slice(4, None)


class Segmentation:
    def __init__(self, setup: Setup[Any]) -> None:
        self._session = open_session(FILES.fetch(setup)[0], threads=1)

    def overlap(self, audio: Audio) -> float:
        if audio.seconds < _SHORTEST:
            return 0.0
        frames = np.zeros(7)
        for window in np.array_split(audio.samples, math.ceil(audio.seconds / _LONGEST)):
            give_way()
            (log_chances,) = self._session.run(None, {"input_values": window[None, None]})
            frames += np.exp(log_chances[0]).sum(axis=0)
        # At least one frame, or the little that is made of silence would be divided by next to nothing.
        return float(frames[_PAIRS].sum() / max(frames[_VOICED].sum(), 1))
