"""Estimates what all the voices of one home share: an accent, a room and a microphone that no calibration has heard.

It makes any two of them more alike than the odds expect, so that two people could pass for one.
`python -m benchmarks.households --tuning` measures the effect of each constant.
"""

import numpy as np

from relaycore.calibration import Array
from relaycore.voices.clusters import Labels, pooled, worth

#: Nine homes in ten stay under these when the calibration suits them: the mean cosine between different voices, and
#: how far one voice's utterances agree beyond what is expected, as a share of the most that they could.
_USUAL_LIKENESS, _USUAL_EXCESS = 0.04, 0.33
#: The first guess has joined the voices that are most alike, and a weaker model more of them. So the likeness is
#: understated, by this many times the model's error rate.
_UNDERSTATED = 7


def common_part(points: Array, clarity: Array, labels: Labels, error_rate: float) -> Array:
    """The vector to subtract from every point. It is 0 in most homes that the calibration suits.

    `labels` is a first guess at their voices.
    """
    # Each voice counts about once, however much it talks.
    totals = np.bincount(labels, worth(clarity)).astype(points.dtype)
    votes = pooled(totals) ** 2
    weights = worth(clarity) * (votes / totals)[labels]
    cosines, expected, pairs = points @ points.T, np.outer(clarity, clarity), np.outer(weights, weights)
    np.fill_diagonal(pairs, 0)
    is_one_voice = labels[:, None] == labels
    likeness = _mean(cosines, pairs * ~is_one_voice)
    # The only sign there is, while all that has been heard seems to be one voice.
    excess = _mean((cosines - expected) / (1 - expected), pairs * is_one_voice)
    aloneness = max(2 * np.sum((votes / votes.sum()) ** 2) - 1, 0)
    shared = max(
        (1 + _UNDERSTATED * error_rate) * (likeness - _USUAL_LIKENESS), aloneness * (excess - _USUAL_EXCESS), 0
    )
    middle = weights @ points / weights.sum()
    # Taking out the share s of the middle lowers the mean product of two points by (1 - (1 - s)²) times its square.
    share = 1 - np.sqrt(max(1 - shared / max(middle @ middle, 1e-9), 0))
    return np.asarray(share * middle, points.dtype)


def _mean(values: Array, weights: Array) -> float:
    return float(np.average(values, weights=weights)) if weights.any() else 0.0
