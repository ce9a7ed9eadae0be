"""How one speaker model's voiceprints vary: what turns a cosine into odds."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from relaycore.errors import Unavailable

Array = NDArray[np.floating[Any]]

#: For an uncalibrated model: the log odds at the expected cosine, how they grow with it, and the error rate.
_ODDS_AT_EXPECTED, _ODDS_A_SPREAD, _CAUTIOUS_ERROR_RATE = 3, 30, 0.3


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """Made by `relay calibrate`. Only `load` is part of the plugin API."""

    #: The mean voiceprint, and the matrix that evens out the ways in which one voice varies.
    centre: Array
    whitening: Array
    #: Weights over `clarity_terms`, over `odds_terms`, and over a direction followed by 1.
    clarity_weights: Array
    odds_weights: Array
    youth_weights: Array
    #: How often the odds point the wrong way, among speakers who sound alike.
    error_rate: Array

    @classmethod
    def cautious(cls, size: int, spread: float) -> Self:
        """For a model that has none. Its cosines can be judged only by `spread`: how far from 1 the cosine of two
        halves of one utterance is. `python -m benchmarks.households --uncalibrated` measures the effect."""
        expected, slope = 1 - spread, _ODDS_A_SPREAD / spread
        clarity = np.r_[np.sqrt(expected) - 0.2 * spread, 0.2 * spread, np.zeros(size)]
        odds = np.array([0, 0, slope, _ODDS_AT_EXPECTED / expected - slope])
        return cls(np.zeros(size), np.eye(size), clarity, odds, np.zeros(size + 1), np.array(_CAUTIOUS_ERROR_RATE))

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path) as file:
                return cls(*(file[field.name].astype(np.float32) for field in fields(cls)))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise Unavailable(f"{path} is not a calibration that `relay calibrate` made") from error

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {field.name: getattr(self, field.name).astype(np.float16) for field in fields(self)}
        with path.open("wb") as file:
            np.savez_compressed(file, **arrays)

    def project(self, prints: Array) -> Array:
        """Directions, to be compared by cosine."""
        return unit((unit(prints) - self.centre) @ self.whitening)

    def clarity(self, prints: Array, seconds: Array) -> Array:
        """The cosine to expect between each utterance and its speaker's true voice. Low if short or noisy."""
        return np.clip(clarity_terms(prints, seconds) @ self.clarity_weights, 0.15, 0.97)

    def log_odds(self, cosine: Array, expected: Array) -> Array:
        """One speaker against two who sound alike, where one speaker would give the `expected` cosine."""
        return np.asarray(
            sum(w * term for w, term in zip(self.odds_weights, odds_terms(cosine, expected), strict=True))
        )

    def youth(self, points: Array) -> Array:
        """The probability that each direction is a child's voice."""
        return np.asarray(0.5 + 0.5 * np.tanh((points @ self.youth_weights[:-1] + self.youth_weights[-1]) / 2))


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def clarity_terms(prints: Array, seconds: Array) -> Array:
    # Past the lengths that a calibration is made from, longer counts as no better.
    length = np.log(np.clip(seconds, 0.3, 4))
    return np.column_stack([np.ones_like(length), length, unit(prints)])


def odds_terms(cosine: Array, expected: Array) -> list[Array]:
    return [cosine * expected, expected * expected, cosine, expected]
