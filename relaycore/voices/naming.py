"""Weighs all the ways of giving names to voices together, so that one voice's name tells on another's."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relaycore.calibration import Array
from relaycore.voices.samples import Cue, Sample


class Likelihood(NamedTuple):
    """How much likelier a cue is if the name is this voice's, or another's, than if its owner was never heard."""

    own: float
    other: float


LIKELIHOODS: dict[Cue, Likelihood] = {
    "introduced": Likelihood(1000, 0.05),
    "announced": Likelihood(5, 0.5),
    "answered": Likelihood(5, 0.35),
    "thanked": Likelihood(10, 0.2),
    "addressed": Likelihood(0.02, 1),
    "mentioned": Likelihood(0.15, 1),
}
MIXED, SAME = 0.02, 0.001
_BEAM = 128


def weigh(samples: list[Sample], shares: Array, known: Collection[str]) -> tuple[list[str], Array, Array]:
    """The people whom some cue points to; and by voice and person, the odds and the evidence in favour."""
    cues = [
        (row, person, *LIKELIHOODS[cue])
        for row, sample in enumerate(samples)
        for cue, person in sample.cues
        if person in known
    ]
    people = list(dict.fromkeys(person for _, person, own, _ in cues if own > 1))
    cues = [cue for cue in cues if cue[1] in people]
    about = np.array([[cue[1] == person for person in people] for cue in cues], float).reshape(len(cues), len(people))
    own, other = (np.array([cue[column] for cue in cues])[:, None] for column in (2, 3))
    heard = shares[[cue[0] for cue in cues]]
    odds = np.exp(np.log(heard * own + (1 - heard) * other).T @ about)
    support = (heard * np.log(np.maximum(own, 1))).T @ about
    return people, odds * np.minimum(shares.sum(axis=0), 10)[:, None] ** 0.7 * (support > 1), support


def name_posterior(odds: Array, is_title: NDArray[np.bool_]) -> Array:
    """From each (voice, name) pair's own odds, the probability of each pair when all are weighed together."""
    voices, names = odds.shape
    # Each row is one way of naming: the voice of each name so far, with `voices` for "not heard yet".
    ways, weights = np.zeros((1, 0), int), np.ones(1)
    order = np.argsort(-odds.max(axis=0))
    for step, name in enumerate(order):
        second_name = np.where(is_title[order[:step]] == is_title[name], SAME, MIXED)
        taken = np.where(ways[:, :, None] == np.arange(voices), second_name[:, None], 1).prod(axis=1)
        extended = (weights[:, None] * np.column_stack([taken * odds[:, name], np.ones(len(ways))])).ravel()
        best = np.argsort(-extended)[:_BEAM]
        ways = np.column_stack([ways[best // (voices + 1)], best % (voices + 1)])
        weights = extended[best] / extended[best].sum()
    posterior = np.zeros((voices + 1, names))
    np.add.at(posterior, (ways, order), weights[:, None])
    return posterior[:voices]
