"""The fitted model: a bag of features, one hidden layer, and a chance for each kind of request.

`python -m scripts.classifier` fits it. Its file holds only arrays, so loading one runs no code.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from relaycore.errors import ConfigError

#: The kind of all that the house does not do.
FOREIGN = "foreign"
Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Model:
    features: Sequence[str]
    #: For each feature, the logarithm of how many sentences there are to one that has it.
    rarity: Floats
    #: A row for each feature. They are small whole numbers, which keeps the file small.
    embeddings: NDArray[np.int8]
    weights: Floats
    biases: Floats
    #: The kind of each output. Many are foreign, since the model learns better if songs and bills are kept apart.
    kinds: Sequence[str]

    @classmethod
    def load(cls, path: Path) -> "Model":
        try:
            with np.load(path, allow_pickle=False) as file:
                features, kinds = (file[name].tobytes().decode().split("\n") for name in ("features", "kinds"))
                rarity, weights, biases = (file[name].astype(np.float32) for name in ("rarity", "weights", "biases"))
                return cls(features, rarity, file["embeddings"], weights, biases, kinds)
        except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
            raise ConfigError(f"{path}: it is not a classifier. Fit it again, or remove it") from error

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            features=np.frombuffer("\n".join(self.features).encode(), np.uint8),
            kinds=np.frombuffer("\n".join(self.kinds).encode(), np.uint8),
            rarity=self.rarity.astype(np.float16),
            embeddings=self.embeddings,
            weights=self.weights.astype(np.float16),
            biases=self.biases.astype(np.float16),
        )

    def chances(self, features: Sequence[str]) -> dict[str, float]:
        """By kind. Features that it never met dilute the rest, so that strange words make it less sure."""
        bag = self.embeddings[self._rows_of(features)].sum(axis=0) / np.sqrt(len(features) or 1)
        scores = np.maximum(bag, 0) @ self.weights + self.biases
        odds = np.exp(scores - scores.max())
        chances = dict.fromkeys(self.kinds, 0.0)
        for kind, chance in zip(self.kinds, (odds / odds.sum()).tolist(), strict=True):
            chances[kind] += chance
        return chances

    def rarity_of(self, feature: str) -> float:
        return float(self.rarity[self._rows[feature]]) if feature in self._rows else self._rarest

    def _rows_of(self, features: Iterable[str]) -> list[int]:
        return [self._rows[each] for each in features if each in self._rows]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.features)}

    @cached_property
    def _rarest(self) -> float:
        return float(self.rarity.max())
