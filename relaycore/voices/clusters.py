"""Clusters utterances into voices. It is done afresh at every turn, so that an early mistake is corrected.

`python -m benchmarks.households` measures the effect of each constant.
"""

import importlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from relaycore.calibration import Array, Calibration, unit

Labels = NDArray[np.int_]

#: The first guess joins only groups whose utterances, pair by pair, have these mean log odds of one speaker.
_PLAINLY_ALIKE = 1.0
#: A voice that was heard n times is n to this power likelier than a stranger to be heard again.
_FAMILIARITY = 0.5
#: The log odds against one voice having introduced itself by two different names.
_TWO_NAMES = 5.0
_ROUNDS = 3


class Grouping(NamedTuple):
    """Both arrays have a row for each utterance, and a column for each voice."""

    #: The probability that the utterance is that voice's. The rest of a row, up to 1, is the chance of a stranger.
    shares: Array
    #: The log odds of that from the sound alone. 0 where the utterance is all that the voice has.
    fits: Array


def worth(clarity: Array) -> Array:
    """An utterance's signal-to-noise ratio, which is its weight in a voice."""
    return clarity**2 / (1 - clarity**2)


def pooled(total_worth: Array) -> Array:
    """The clarity of several utterances taken together."""
    return np.asarray(np.sqrt(total_worth / (1 + total_worth)))


def group(points: Array, clarity: Array, given: Array, labels: Labels, calibration: Calibration) -> Grouping:
    """Cluster the points, starting from the `labels` of a first guess.

    `given` is utterances by names, with 1 where the speaker gave that name as their own.
    """
    weights = worth(clarity)
    for _ in range(_ROUNDS):
        labels = _merge(points, weights, given, labels, calibration)
        grouping = _compare(points, clarity, given, labels, calibration)
        shares, sizes = grouping.shares, np.bincount(labels)
        best = shares.argmax(axis=1)
        # Lone utterances only merge: two that moved to each other would just swap.
        moved = np.where((sizes[labels] > 1) | (sizes[best] > 1), best, labels)
        strangers = 1 - shares.sum(axis=1) > shares.max(axis=1)
        moved[strangers] = len(sizes) + np.arange(strangers.sum())
        if (moved == labels).all():
            return grouping
        labels = np.unique(moved, return_inverse=True)[1]
    return _compare(points, clarity, given, labels, calibration)


def _clash(first: Array, second: Array) -> Array:
    """The penalty on each pair's log odds of being one voice, if they have introduced themselves by different names."""
    differ = np.outer(first.any(axis=1), second.any(axis=1)) & (first @ second.T == 0)
    return np.asarray(differ * _TWO_NAMES, np.float32)


def warm_up() -> None:
    """Import SciPy now. That takes a third of a second, which a command that hears no voice is spared."""
    importlib.import_module("scipy.cluster.hierarchy")


def first_guess(points: Array, clarity: Array, given: Array, calibration: Calibration) -> Labels:
    from scipy.cluster import hierarchy
    from scipy.spatial.distance import squareform

    if len(points) == 1:
        return np.zeros(1, int)
    pairs = calibration.log_odds(points @ points.T, np.outer(clarity, clarity)) - _clash(given, given)
    odds = squareform(pairs, checks=False)
    tree = hierarchy.linkage(odds.max() - odds, "average")
    return np.asarray(hierarchy.fcluster(tree, odds.max() - _PLAINLY_ALIKE, "distance") - 1)


def _totals(points: Array, weights: Array, labels: Labels) -> tuple[Array, Array, Array]:
    members = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    return members, (members.T * weights) @ points, weights @ members


def _merge(points: Array, weights: Array, given: Array, labels: Labels, calibration: Calibration) -> Labels:
    """Join the voices that are each other's best match, until none is more likely one than two."""
    while True:
        members, sums, totals = _totals(points, weights, labels)
        centres, clarity, names = unit(sums), pooled(totals), members.T @ given
        odds = calibration.log_odds(centres @ centres.T, np.outer(clarity, clarity)) - _clash(names, names)
        np.fill_diagonal(odds, -np.inf)
        voices, best = np.arange(len(odds)), odds.argmax(axis=1)
        joins = (best[best] == voices) & (odds[voices, best] > 0)
        if not joins.any():
            return labels
        labels = np.unique(np.where(joins, np.minimum(voices, best), voices)[labels], return_inverse=True)[1]


def _compare(points: Array, clarity: Array, given: Array, labels: Labels, calibration: Calibration) -> Grouping:
    """Score each utterance against each voice. It is left out of its own voice, or it would always seem to fit."""
    weights = worth(clarity)
    members, sums, totals = _totals(points, weights, labels)
    own = members * weights[:, None]
    dots = points @ sums.T
    lengths = np.sqrt(np.maximum((sums**2).sum(axis=1) - 2 * own * dots + own**2, 1e-6))
    others = members.sum(axis=0) - members
    cosine = np.clip((dots - own) / lengths, -1, 1)
    fits = calibration.log_odds(cosine, clarity[:, None] * pooled(np.maximum(totals - own, 0))) * (others > 0)
    names = members.T @ given
    clash = np.where(members, _clash(given, names[labels] - given).diagonal()[:, None], _clash(given, names))
    odds = np.exp(fits - clash) * np.maximum(others, 1) ** _FAMILIARITY
    # A lone utterance's own voice already stands for the stranger.
    return Grouping(odds / (odds.sum(axis=1) + others.all(axis=1))[:, None], fits)
