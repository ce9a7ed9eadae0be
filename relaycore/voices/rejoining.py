"""Lets names follow a household to a new microphone, through which everybody may sound like a new voice.

A claim to a name that another voice has counts for nothing, or anybody could take it. One like voice is not enough
either: a guest can be as like a member as that member is through another microphone. So claims are believed only when
the old voices have all fallen silent, and two new ones each claim the name of the member whom they are most like.
`python -m benchmarks.intruders` measures both risks.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from relaycore.voices.naming import LIKELIHOODS
from relaycore.voices.samples import Sample
from relaycore.voices.sounds import Voices

#: How often the new voice must have been heard since the old one last was.
_HEARD = 4
#: The log odds of its cues: an introduction, or about three answers.
_SUPPORT = 4.5
#: Its least likeness to the old voice. About one stranger in eight reaches it.
_ALIKE = 0.2
#: The household sounds new if none of its old voices is among this many of the latest utterances.
_LATEST = 8


def rejoined(samples: Sequence[Sample], voices: Voices) -> str | None:
    """The member whose new voice the latest sample is in, if that has just become clear."""
    voice, latest = voices.voice_of[-1], set(voices.voice_of[-_LATEST:].tolist())
    if voice in voices.named or not latest.isdisjoint(voices.holders.values()):
        return None
    person = _claimed_by(voice, samples, voices)
    others = {each for other in latest - {voice} for each in _new_names(other, samples, voices)}
    return person if others - {person} else None


def _new_names(voice: int, samples: Sequence[Sample], voices: Voices) -> Iterator[str]:
    yield from (person for person, each in voices.pinned if each == voice)
    if voice not in voices.named and (person := _claimed_by(voice, samples, voices)):
        yield person


def _claimed_by(voice: int, samples: Sequence[Sample], voices: Voices) -> str | None:
    """The member whom this voice is most like, if its cues say the same and they have not been heard meanwhile."""
    rows = np.flatnonzero(voices.voice_of == voice).tolist()
    if len(rows) < _HEARD or not voices.holders or voices.is_background[voice]:
        return None
    evidence = Counter[str]()
    for cue, person in (each for row in rows for each in samples[row].cues):
        evidence[person] += np.log(LIKELIHOODS["introduced" if cue == "contested" else cue].own)
    person = max(voices.holders, key=lambda each: (voices.likeness(voice, voices.holders[each]), evidence[each]))
    is_heard = any(person in each.owners for each in samples[rows[-_HEARD] :])
    is_alike = voices.likeness(voice, voices.holders[person]) >= _ALIKE
    return person if is_alike and evidence[person] >= _SUPPORT and not is_heard else None
