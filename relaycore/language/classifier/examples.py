"""Recognises a kind of request that the model was not fitted to, by its likeness to a skill's examples."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

Vector = dict[str, float]


class Examples:
    """Likeness is the cosine between a sentence and the mean of a kind's examples. Rarer features weigh more."""

    def __init__(self, by_kind: Mapping[str, Sequence[Sequence[str]]], rarity: Callable[[str], float] | None) -> None:
        """Each example is given as its features. With no `rarity`, that is judged from the examples themselves."""
        self._rarity = rarity or _rarity_among([each for examples in by_kind.values() for each in examples])
        self._means = {kind: _direction(map(self._vector, examples)) for kind, examples in by_kind.items()}

    def likeness(self, features: Sequence[str]) -> dict[str, float]:
        """By kind, from 0 to 1."""
        weights = self._vector(features).items()
        return {kind: sum(mean.get(each, 0) * weight for each, weight in weights) for kind, mean in self._means.items()}

    def _vector(self, features: Sequence[str]) -> Vector:
        return _direction([{each: self._rarity(each) for each in features}])


def _rarity_among(sentences: Sequence[Sequence[str]]) -> Callable[[str], float]:
    counts = Counter(feature for each in sentences for feature in each)
    return lambda feature: math.log((len(sentences) + 2) / (counts[feature] + 1))


def _direction(vectors: Iterable[Vector]) -> Vector:
    """Their sum, scaled to a length of 1."""
    total = defaultdict[str, float](float)
    for vector in vectors:
        for feature, weight in vector.items():
            total[feature] += weight
    length = math.hypot(*total.values()) or 1
    return {feature: weight / length for feature, weight in total.items()}
