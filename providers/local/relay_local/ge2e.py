"""Voiceprints: Resemble AI's GE2E encoder, on onnxruntime."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from relay_local.calibrations import shipped_calibration
from relay_local.fetch import build_once, opening_built
from relay_local.runtime import open_session
from relay_local.wheels import WheelFile
from relaycore import Audio, Setup

#: Its package needs torch.
_WEIGHTS = WheelFile(
    "Resemblyzer==0.1.4",
    "Resemblyzer-0.1.4-py3-none-any.whl",
    "8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f",
    "resemblyzer/pretrained.pt",
    "39373b86598fa3da9fcddee6142382efe09777e8d37dc9c0561f41f0070f134e",
)

# The features that the encoder was trained on.
_FRAME, _HOP, _BANDS = 400, 160, 40
_WINDOW_FRAMES = 160
_LEVEL = 10 ** (-30 / 20)


class GE2E:
    def __init__(self, setup: Setup[Any]) -> None:
        from faster_whisper.feature_extractor import FeatureExtractor

        from relay_local.ge2e_weights import convert

        folder = build_once(setup.cache_dir / "ge2e", lambda out: convert(_WEIGHTS.read(setup), out / "model.onnx"))
        with opening_built(folder):
            self._session = open_session(folder / "model.onnx", threads=1)
        self._mel_filters = FeatureExtractor.get_mel_filters(16_000, _FRAME, _BANDS)
        self.calibration = shipped_calibration("ge2e")

    def voiceprint(self, audio: Audio) -> NDArray[np.float32] | None:
        if not audio.samples.any():
            return None
        mel = self._mel(audio.samples * _LEVEL / np.sqrt(np.mean(audio.samples**2)))
        # Windows overlap by half or more, and are spread to cover the clip exactly.
        spare = max(len(mel) - _WINDOW_FRAMES, 0)
        starts = np.linspace(0, spare, 1 + int(np.ceil(2 * spare / _WINDOW_FRAMES))).astype(int)
        windows = np.stack([mel[start : start + _WINDOW_FRAMES] for start in starts], axis=1)
        (prints,) = self._session.run(None, {"mel": windows})
        mean: NDArray[np.float32] = (prints / np.linalg.norm(prints, axis=1, keepdims=True)).mean(axis=0)
        return mean

    def _mel(self, samples: NDArray[np.float32]) -> NDArray[np.float32]:
        frames = np.lib.stride_tricks.sliding_window_view(np.pad(samples, _FRAME // 2), _FRAME)[::_HOP]
        power = np.abs(np.fft.rfft(frames * np.hanning(_FRAME + 1)[:-1])) ** 2
        return np.asarray(power @ self._mel_filters.T, np.float32)


def on_disk(setup: Setup[Any]) -> bool:
    return (setup.cache_dir / "ge2e").is_dir() or _WEIGHTS.is_in_local_folder(setup)
