"""Fits a `Model` by AdaGrad, with dropout. The same sentences give the same model."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from relaycore.language.classifier.model import Floats, Model

# Chosen by cross-validation. Dropout is the only regularisation.
_HIDDEN, _EPOCHS, _BATCH = 64, 14, 128
_FEATURE_DROPOUT, _HIDDEN_DROPOUT = 0.5, 0.2
_EMBEDDING_RATE, _OUTPUT_RATE = 0.3, 0.1
#: A feature must be in this many sentences.
_FEWEST = 2
#: An embedding is stored in whole steps of this size.
_STEP = 0.25


class Sample(NamedTuple):
    features: Sequence[str]
    label: str
    kind: str


def fit(samples: Sequence[Sample]) -> Model:
    counts = Counter(feature for each in samples for feature in each.features)
    features = sorted(feature for feature, count in counts.items() if count >= _FEWEST)
    kinds = dict(sorted({(each.label, each.kind) for each in samples}))
    outputs = {label: index for index, label in enumerate(kinds)}
    bags, wanted = _bags(samples, features), np.array([outputs[each.label] for each in samples])
    random = np.random.default_rng(0)
    network = _Network(len(features), len(kinds), random)
    for _ in range(_EPOCHS):
        for batch in np.array_split(random.permutation(len(samples)), len(samples) // _BATCH + 1):
            network.learn(bags[batch], wanted[batch])
    rarity = np.log(len(samples) / np.array([counts[each] for each in features])).astype(np.float32)
    embeddings = np.round(network.embeddings / _STEP).clip(-127, 127).astype(np.int8)
    return Model(features, rarity, embeddings, network.weights * np.float32(_STEP), network.biases, [*kinds.values()])


def _bags(samples: Sequence[Sample], features: Sequence[str]) -> csr_array:
    """A row for each sample, scaled as `Model.chances` scales it."""
    columns = {feature: index for index, feature in enumerate(features)}
    cells = [
        (row, columns[feature], len(sample.features) ** -0.5)
        for row, sample in enumerate(samples)
        for feature in sample.features
        if feature in columns
    ]
    rows, places, values = zip(*cells, strict=True)
    return csr_array((values, (rows, places)), shape=(len(samples), len(features)), dtype=np.float32)


class _Network:
    def __init__(self, features: int, outputs: int, random: np.random.Generator) -> None:
        self._random = random
        self.embeddings = random.normal(0, 0.02, (features, _HIDDEN)).astype(np.float32)
        self.weights = random.normal(0, 0.15, (_HIDDEN, outputs)).astype(np.float32)
        self.biases = np.zeros(outputs, np.float32)
        # AdaGrad's sums of squared gradients. An embedding has one for its whole row.
        self._embedding_sums = np.full((features, 1), 0.1, np.float32)
        self._weight_sums, self._bias_sums = np.full_like(self.weights, 1e-6), np.full_like(self.biases, 1e-6)

    def learn(self, bags: csr_array, wanted: NDArray[np.int_]) -> None:
        """One step down the gradient of the cross-entropy. It touches only the embeddings that the batch uses."""
        used, columns = np.unique(bags.indices, return_inverse=True)
        bags = csr_array((bags.data * self._dropout(bags.data.shape, _FEATURE_DROPOUT), columns, bags.indptr))
        sums = bags @ self.embeddings[used]
        gates = (sums > 0) * self._dropout(sums.shape, _HIDDEN_DROPOUT)
        hidden = sums * gates
        scores = hidden @ self.weights + self.biases
        errors = np.exp(scores - scores.max(axis=1, keepdims=True))
        errors /= errors.sum(axis=1, keepdims=True)
        errors[np.arange(len(wanted)), wanted] -= 1

        gradient = bags.T @ (errors @ self.weights.T * gates)
        self._embedding_sums[used] += (gradient**2).mean(axis=1, keepdims=True)
        self.embeddings[used] -= _EMBEDDING_RATE * gradient / np.sqrt(self._embedding_sums[used])
        _descend(self.weights, self._weight_sums, hidden.T @ errors)
        _descend(self.biases, self._bias_sums, errors.sum(axis=0))

    def _dropout(self, shape: tuple[int, ...], share: float) -> Floats:
        return ((self._random.random(shape) > share) / (1 - share)).astype(np.float32)


def _descend(values: Floats, sums: Floats, gradient: Floats) -> None:
    sums += gradient**2
    values -= _OUTPUT_RATE * gradient / np.sqrt(sums)
