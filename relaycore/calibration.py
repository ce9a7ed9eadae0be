"""A speaker model's calibration, which turns the cosine of two voiceprints into the odds of one speaker."""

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
    """How one speaker model's voiceprints vary. `relay calibrate` makes one, and a `Speaker` hands it to the core.

    Only `load` is part of the plugin API.
    """

    #: The mean of voiceprints of unit length, which is subtracted from each.
    centre: Array
    #: The square matrix that then evens out the ways in which one voice varies.
    whitening: Array
    #: The weights of `clarity`, one for each column of `clarity_terms`.
    clarity_weights: Array
    #: The weights of `log_odds`, one for each of `odds_terms`.
    odds_weights: Array
    #: The weights of `youth`, followed by its bias. All are 0 if there were too few children or adults to fit them.
    youth_weights: Array
    #: One number from 0 to 1: how often the odds point the wrong way, among speakers who sound alike.
    error_rate: Array

    @classmethod
    def cautious(cls, size: int, spread: float) -> Self:
        """Defaults for a model that has no calibration, and whose voiceprints have `size` numbers.

        `spread` is 1 minus the usual cosine between two halves of one utterance, which is all that there is to go by.
        `python -m benchmarks.households --uncalibrated` measures the effect.
        """
        expected, slope = 1 - spread, _ODDS_A_SPREAD / spread
        clarity = np.r_[np.sqrt(expected) - 0.2 * spread, 0.2 * spread, np.zeros(size)]
        odds = np.array([0, 0, slope, _ODDS_AT_EXPECTED / expected - slope])
        return cls(np.zeros(size), np.eye(size), clarity, odds, np.zeros(size + 1), np.array(_CAUTIOUS_ERROR_RATE))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a file that `relay calibrate` wrote. Raises `Unavailable` if it is missing or is not such a file."""
        try:
            with np.load(path) as file:
                return cls(*(file[field.name].astype(np.float32) for field in fields(cls)))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise Unavailable(f"{path} is not a calibration that `relay calibrate` made") from error

    def save(self, path: Path) -> None:
        """Write the `.npz` file that `load` reads, in half precision."""
        arrays: dict[str, Any] = {field.name: getattr(self, field.name).astype(np.float16) for field in fields(self)}
        with path.open("wb") as file:
            np.savez_compressed(file, **arrays)

    def project(self, prints: Array) -> Array:
        """Voiceprints, one in each row, as centred and whitened unit vectors, to be compared by cosine."""
        return unit((unit(prints) - self.centre) @ self.whitening)

    def clarity(self, prints: Array, seconds: Array) -> Array:
        """The cosine to expect between each utterance and its speaker's true voice. Low if short or noisy."""
        return np.clip(clarity_terms(prints, seconds) @ self.clarity_weights, 0.15, 0.97)

    def log_odds(self, cosine: Array, expected: Array) -> Array:
        """The log odds of one speaker against two who sound alike, where one would give the `expected` cosine."""
        return np.asarray(
            sum(w * term for w, term in zip(self.odds_weights, odds_terms(cosine, expected), strict=True))
        )

    def youth(self, points: Array) -> Array:
        """The probability that each row of `points`, as `project` gives them, is a child's voice."""
        return np.asarray(0.5 + 0.5 * np.tanh((points @ self.youth_weights[:-1] + self.youth_weights[-1]) / 2))


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def clarity_terms(prints: Array, seconds: Array) -> Array:
    # Past the lengths that a calibration is made from, longer counts as no better.
    length = np.log(np.clip(seconds, 0.3, 4))
    return np.column_stack([np.ones_like(length), length, unit(prints)])


def odds_terms(cosine: Array, expected: Array) -> list[Array]:
    return [cosine * expected, expected * expected, cosine, expected]
