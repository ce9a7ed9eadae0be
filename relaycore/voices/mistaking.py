"""The odds that an utterance is not its voice's named owner's, although it matches that voice well.

Nearly every such mistake has one cause: two people who sound alike have been clustered as one voice. A closer match
does not help then, since both match. So this weighs the signs that a voice may be two.
The weights were fitted by logistic regression, to days like those of `python -m benchmarks.households --tuning`.
"""

from typing import NamedTuple

import numpy as np


class Signs(NamedTuple):
    #: The log odds that the utterance shares a speaker with those that earned the name.
    namesake_fit: float
    #: The same for the best of the other voices.
    runner_up_fit: float
    #: How alike the voice's two most different halves are, as a share of what one speaker's would be.
    unity: float
    #: From 0 for an adult's voice to 1 for a child's. Children sound far more alike than adults do.
    youth: float
    #: How many utterances the voice has, and the whole home. Two people talk more than one.
    own: int
    heard: int
    #: The chance that somebody who is spoken to or of has no voice of their own, and so may be hiding in this one.
    missing: float
    #: In log odds: the voice's cues for its name, those against it, and those for a name that no other voice has.
    support: float
    objection: float
    rival: float


#: Days of support outweigh a stray cue, or a name that belongs to somebody who lives elsewhere.
_FIRST_DAYS_SUPPORT = 15
#: By this many utterances most of a household has spoken, and a child's voice has had the chance to meet its double.
_ACQUAINTED = 40


def log_odds(signs: Signs) -> float:
    """Each sign is limited to the range in which it tells anything."""
    newness = _FIRST_DAYS_SUPPORT / max(signs.support, _FIRST_DAYS_SUPPORT)
    heard = np.clip(signs.heard, np.interp(signs.youth, (0, 1), (_ACQUAINTED, 8)), _ACQUAINTED)
    return float(
        9.8
        - 0.4 * min(signs.namesake_fit, 12)
        + 0.3 * max(signs.runner_up_fit, -6)
        - 3.6 * min(signs.unity, 1)
        + 1.2 * signs.youth
        - 1.95 * np.log(heard)
        + 3.7 * np.log(min((signs.own + 1) / (signs.heard + 8), 0.5))
        + newness * (0.6 * signs.missing * signs.youth + 1.9 * min(signs.objection, 2) + min(signs.rival, 2.5))
    )
