"""Moves a home's voices to a better speaker model, whose voiceprints cannot be compared with the stored ones.

The old model goes on deciding, and each new sample keeps a voiceprint from both. Once those samples are enough to
know everybody by, the new model takes over.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from relaycore.voices.naming import LIKELIHOODS
from relaycore.voices.samples import Sample

#: How many of a person's samples must have both a new voiceprint and a cue to their name.
_ENOUGH = 4
#: Somebody who has not been heard for this long is not waited for. Their name is learned afresh.
_PATIENCE = timedelta(days=45)


def is_complete(samples: Sequence[Sample]) -> bool:
    """Whether the new model could know everybody. `samples` are in the order in which they were heard."""
    if not (newest := samples[-1]).successor:
        return False
    proofs = Counter(
        person
        for each in samples
        if _is_ready(each, newest)
        for person in {person for cue, person in each.cues if LIKELIHOODS[cue].own > 1 and person in each.owners}
    )
    present = (each.owners for each in samples if each.owners and newest.at - each.at < _PATIENCE)
    return all(max(proofs[person] for person in owners) >= _ENOUGH for owners in present)


def handed_over(samples: Sequence[Sample]) -> list[Sample]:
    """The samples that the new model can read, with only its voiceprints."""
    return [
        replace(each, model=each.successor.model, vector=each.successor.vector, steadiness=None, successor=None)
        for each in samples
        if each.successor and _is_ready(each, samples[-1])
    ]


def _is_ready(sample: Sample, newest: Sample) -> bool:
    return bool(sample.successor and newest.successor and sample.successor.model == newest.successor.model)
