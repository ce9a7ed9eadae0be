"""The local profile's models of who is speaking, remembering on disk what they made of each clip."""

import hashlib
import pickle
import sqlite3
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from benchmarks.corpus import SHARED
from benchmarks.support.english import SKILLS
from relaycore import Audio, Calibration
from relaycore.cli.logs import configure_logging
from relaycore.pipeline.providers import Providers
from relaycore.settings import load_settings
from relaycore.values import Vector

T = TypeVar("T")


class Ears:
    """A VAD, a Speaker and an Overlap."""

    def __init__(self, model: str) -> None:
        configure_logging("error")
        settings = load_settings(profile="local", speaker=model, local_models=SHARED / "models")
        providers = Providers(settings, SKILLS.plugins, SKILLS.grammar)
        providers.load("vad")
        providers.load("speaker")
        providers.load("overlap")
        self._overlap = providers.one("overlap").instance
        self._vad, self.speaker = providers.one("vad").instance, providers.one("speaker").instance
        self.model = model
        self.calibration: Calibration | None = self.speaker.calibration
        settings.cache_dir.mkdir(parents=True, exist_ok=True)
        path = settings.cache_dir / "benchmarks.sqlite3"
        self._db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self._db.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS made (key TEXT PRIMARY KEY, value BLOB)"
        )

    def find_speech(self, audio: Audio) -> Sequence[tuple[float, float]]:
        return self.remembered(f"vad {_digest(audio)}", lambda: list(self._vad.find_speech(audio)))

    def voiceprint(self, audio: Audio) -> Vector | None:
        vector: Vector | None = self.remembered(
            f"{self.model} {_digest(audio)}", lambda: self.speaker.voiceprint(audio)
        )
        return vector

    def overlap(self, audio: Audio) -> float:
        return self.remembered(f"overlap {_digest(audio)}", lambda: float(self._overlap.overlap(audio)))

    def remembered(self, key: str, make: Callable[[], T]) -> T:
        row: Any = self._db.execute("SELECT value FROM made WHERE key = ?", (key,)).fetchone()
        if row is None:
            row = (pickle.dumps(make()),)
            self._db.execute("REPLACE INTO made VALUES (?, ?)", (key, *row))
        value: T = pickle.loads(row[0])
        return value


def _digest(audio: Audio) -> str:
    return hashlib.sha256(audio.samples.tobytes()).hexdigest()
