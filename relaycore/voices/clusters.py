"""Groups utterances into voices. It is done afresh at every turn, so an early mistake heals."""

import numpy as np
from numpy.typing import NDArray

from relaycore.calibration import Array, Calibration, unit

Labels = NDArray[np.int_]

CUT = 0.6
MERGE = 0.0
NEW = 0.0
SIZE = 0.5
ROUNDS = 3


def worth(clarity: Array) -> Array:
    """An utterance's signal-to-noise ratio, which is its weight in a voice."""
    return clarity**2 / (1 - clarity**2)


def pooled(total_worth: Array) -> Array:
    """The clarity of several utterances taken together."""
    return np.asarray(np.sqrt(total_worth / (1 + total_worth)))


def memberships(points: Array, clarity: Array, calibration: Calibration) -> Array:
    """For each utterance, the probability that it belongs to each voice. What a row lacks of 1 is a stranger's."""
    weights = worth(clarity)
    labels = _first_guess(points, clarity)
    for _ in range(ROUNDS):
        labels = _merge(points, weights, labels, calibration)
        shares = _shares(points, clarity, labels, calibration)
        best = shares.argmax(axis=1)
        sizes = np.bincount(labels)
        # Lone utterances only merge: two that moved to each other would just swap.
        moved = np.where((sizes[labels] > 1) | (sizes[best] > 1), best, labels)
        strangers = 1 - shares.sum(axis=1) > shares.max(axis=1)
        moved[strangers] = len(sizes) + np.arange(strangers.sum())
        if (moved == labels).all():
            return shares
        labels = np.unique(moved, return_inverse=True)[1]
    return _shares(points, clarity, labels, calibration)


def _first_guess(points: Array, clarity: Array) -> Labels:
    from scipy.cluster import hierarchy

    if len(points) == 1:
        return np.zeros(1, int)
    likeness = points @ points.T / np.outer(clarity, clarity)
    distances = np.maximum(1.5 - likeness[np.triu_indices(len(points), 1)], 0)
    return np.asarray(hierarchy.fcluster(hierarchy.linkage(distances, "average"), 1.5 - CUT, "distance") - 1)


def _totals(points: Array, weights: Array, labels: Labels) -> tuple[Array, Array, Array]:
    members = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    return members, (members.T * weights) @ points, weights @ members


def _merge(points: Array, weights: Array, labels: Labels, calibration: Calibration) -> Labels:
    """Join the voices that are each other's best match, until none is more likely one than two."""
    while True:
        _, sums, totals = _totals(points, weights, labels)
        centres, clarity = unit(sums), pooled(totals)
        odds = calibration.log_odds(centres @ centres.T, np.outer(clarity, clarity))
        np.fill_diagonal(odds, -np.inf)
        voices, best = np.arange(len(odds)), odds.argmax(axis=1)
        joins = (best[best] == voices) & (odds[voices, best] > MERGE)
        if not joins.any():
            return labels
        labels = np.unique(np.where(joins, np.minimum(voices, best), voices)[labels], return_inverse=True)[1]


def _shares(points: Array, clarity: Array, labels: Labels, calibration: Calibration) -> Array:
    """Each utterance is compared with its own voice as that would be without it, or it would always seem to fit."""
    weights = worth(clarity)
    members, sums, totals = _totals(points, weights, labels)
    own = members * weights[:, None]
    dots = points @ sums.T
    lengths = np.sqrt(np.maximum((sums**2).sum(axis=1) - 2 * own * dots + own**2, 1e-6))
    others = members.sum(axis=0) - members
    cosine = np.clip((dots - own) / lengths, -1, 1)
    odds = calibration.log_odds(cosine, clarity[:, None] * pooled(np.maximum(totals - own, 0)))
    alone = others == 0
    odds = np.exp(np.where(alone, NEW, odds + SIZE * np.log(np.maximum(others, 1))))
    stranger = np.where(alone.any(axis=1), 0, np.exp(NEW))
    return np.asarray(odds / (odds.sum(axis=1) + stranger)[:, None])
