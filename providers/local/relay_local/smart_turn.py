"""End of turn: Smart Turn 3.2, on onnxruntime. It goes by intonation as well as by words, in any of 23 languages."""

from pathlib import Path
from typing import Any

import numpy as np

from relay_local.fetch import build_once, opening_built
from relay_local.runtime import open_session
from relay_local.wheels import WheelFile
from relaycore import Audio, Setup

_WEIGHTS = WheelFile(
    "pipecat-ai==1.19.0",
    "pipecat_ai-1.19.0-py3-none-any.whl",
    "c64cb496400753d764db4695a5ca0fc5d3280d069112ae26d64286c1a9ca2d19",
    "pipecat/audio/turn/smart_turn/data/smart-turn-v3.2-cpu.onnx",
    "2bb026316b14a660486a75b1733cd3fbab8c2fd0314dc9af7be49f8cca967e4f",
)
#: It was trained on the last 8 s of a turn, with zeros before a shorter one.
_SECONDS = 8


def _folder(setup: Setup[Any]) -> Path:
    return setup.cache_dir / "smart-turn-3.2"


def on_disk(setup: Setup[Any]) -> bool:
    return _folder(setup).is_dir() or _WEIGHTS.is_in_local_folder(setup)


class SmartTurn:
    def __init__(self, setup: Setup[Any]) -> None:
        from faster_whisper.feature_extractor import FeatureExtractor

        def unpack(out: Path) -> None:
            (out / "model.onnx").write_bytes(_WEIGHTS.read(setup))

        with opening_built(folder := build_once(_folder(setup), unpack)):
            self._session = open_session(folder / "model.onnx", threads=1)
        self._features = FeatureExtractor()

    def completeness(self, audio: Audio) -> float:
        last = audio.samples[-_SECONDS * audio.rate :]
        window = np.pad(last, (_SECONDS * audio.rate - len(last), 0))
        levelled = (window - window.mean()) / np.sqrt(window.var() + 1e-7)
        (chance,) = self._session.run(None, {"input_features": self._features(levelled, padding=0)[None]})
        return float(chance.item())
