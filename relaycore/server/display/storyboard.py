"""The family scenario's script, and its recordings, which are made on first use."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import time
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
from pydantic import BaseModel, ConfigDict, model_validator

from relaycore.audio import Audio, decode_file
from relaycore.errors import Unavailable, reason
from relaycore.inputs.files import read_model
from relaycore.pipeline.host import Host
from relaycore.pipeline.providers import setup_for
from relaycore.protocols import TTS

_LANGUAGES = Path(__file__).parents[2] / "language"


class Step(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")
    day: int = 1
    at: time
    who: str
    says: str
    #: What to watch for.
    note: str
    overheard: bool = False
    #: The level of kitchen noise to mix in, as a share of the voice's.
    noise: float = 0


class Storyboard(BaseModel):
    language: str
    #: The provider that speaks the parts, and each part's options for it.
    tts: str
    cast: dict[str, dict[str, Any]]
    #: The pitch of the browser's voice for each part, where there are no recordings.
    pitches: dict[str, float] = {}
    steps: list[Step]

    @model_validator(mode="after")
    def _check_cast(self) -> Self:
        if strangers := {step.who for step in self.steps} - self.cast.keys():
            raise ValueError(f"{min(strangers)} is not in the cast")
        return self


def load_storyboard(code: str = "en", folders: Sequence[Path] = ()) -> Storyboard:
    """The language's own, from the last of the folders that has one, or else the English one."""
    paths = (folder / code / "scenario" / "storyboard.toml" for folder in reversed([_LANGUAGES, *folders]))
    return read_model(next(filter(Path.is_file, paths), _LANGUAGES / "en" / "scenario" / "storyboard.toml"), Storyboard)


class Recorder:
    def __init__(self, storyboard: Storyboard, host: Host) -> None:
        self._storyboard, self._host = storyboard, host
        self._voices: dict[str, TTS] = {}

    def record(self, step: Step) -> Audio:
        key = hashlib.sha256(repr((self._storyboard.cast[step.who], step.says)).encode()).hexdigest()[:16]
        path = self._host.settings.cache_dir / "scenario" / f"{key}.wav"
        if not path.exists():
            speech = Audio.join(list(self._voice(step.who).speak(step.says)))
            path.parent.mkdir(parents=True, exist_ok=True)
            (unfinished := path.with_suffix(f".{id(self)}.part")).write_bytes(speech.to_wav())
            unfinished.replace(path)
        return _with_noise(decode_file(path), step.noise)

    def _voice(self, who: str) -> TTS:
        if who not in self._voices:
            try:
                provider = self._host.plugins.providers["tts", self._storyboard.tts]
                setup = replace(
                    setup_for(provider, self._host.settings), options=provider.options(**self._storyboard.cast[who])
                )
                provider.check(setup)
                self._voices[who] = cast(TTS, provider.load(setup))
            except Exception as error:
                raise Unavailable(f"its voices are made with {self._storyboard.tts}: {reason(error)}") from error
        return self._voices[who]


def _with_noise(speech: Audio, strength: float) -> Audio:
    """Mix in noise like a running tap and a blender."""
    seconds = np.arange(len(speech.samples)) / speech.rate
    drone = sum(np.sin(2 * np.pi * 170 * harmonic * seconds) / harmonic for harmonic in range(1, 12))
    noise = np.random.default_rng(0).normal(size=len(seconds)) + drone
    mixed = speech.samples + noise * strength * speech.samples.std() / noise.std()
    return Audio((mixed / max(np.abs(mixed).max(), 1)).astype(np.float32))
