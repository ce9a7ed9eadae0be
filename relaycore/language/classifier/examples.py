"""Recognises a kind of request that the model was not fitted to, by its likeness to a skill's examples."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

#: How many of a kind's nearest examples count. With one alone, a single shared word can decide.
_NEIGHBOURS = 2
Vector = dict[str, float]


class Examples:
    """Compares sentences by the cosine of their features, in which rarer ones weigh more."""

    def __init__(self, by_kind: Mapping[str, Sequence[Sequence[str]]], rarity: Callable[[str], float] | None) -> None:
        """Each example is given as its features. With no `rarity`, that is judged from the examples themselves."""
        self._rarity = rarity or _rarity_among([each for examples in by_kind.values() for each in examples])
        self._by_kind = {kind: [self._vector(each) for each in examples] for kind, examples in by_kind.items()}

    def likeness(self, features: Sequence[str]) -> dict[str, float]:
        """By kind, from 0 to 1."""
        vector = self._vector(features)
        return {kind: _mean_of_best(_dot(vector, each) for each in own) for kind, own in self._by_kind.items()}

    def _vector(self, features: Sequence[str]) -> Vector:
        weights = {each: self._rarity(each) for each in features}
        length = math.hypot(*weights.values()) or 1
        return {feature: weight / length for feature, weight in weights.items()}


def _rarity_among(sentences: Sequence[Sequence[str]]) -> Callable[[str], float]:
    counts = Counter(feature for each in sentences for feature in each)
    return lambda feature: math.log((len(sentences) + 2) / (counts[feature] + 1))


def _dot(first: Vector, second: Vector) -> float:
    return sum(first[each] * second[each] for each in first.keys() & second.keys())


def _mean_of_best(values: Iterable[float]) -> float:
    best = sorted(values)[-_NEIGHBOURS:]
    return sum(best) / len(best)
