"""Lets a name follow its owner to a new microphone or room, where they may sound like a new voice.

A claim to a name that another voice has counts for nothing, or anybody could take it. It is believed only if the new
voice is like the old one, and the old one has fallen silent. `python -m benchmarks.intruders` measures both risks.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from relaycore.voices.naming import LIKELIHOODS
from relaycore.voices.samples import Sample
from relaycore.voices.sounds import Voices

#: How often the new voice must have been heard since the old one last was.
_HEARD = 4
#: The log odds of its cues: an introduction, or about three answers.
_SUPPORT = 4.5
#: Its likeness to the old voice. One stranger in eight reaches the first, which will do only if the whole household
#: sounds new. Under one in a hundred reaches the second, which will do alone.
_FAINT, _PLAIN = 0.2, 0.55
#: The household sounds new if none of its old voices is among this many of the latest utterances.
_LATEST = 8


def uphold_claims(samples: list[Sample], voices: Voices) -> None:
    """Count a claim as an introduction if it is in the name's own voice, which has gone on sounding like it."""
    for row, sample in enumerate(samples):
        for person in (person for cue, person in sample.cues if cue == "contested"):
            since = (np.arange(len(samples)) > row) & (voices.voice_of == voices.voice_of[row])
            is_own = voices.holders.get(person) == voices.voice_of[row] and since.sum() >= _HEARD - 1
            if is_own and voices.matches(row, among=since):
                others = tuple(each for each in sample.cues if each != ("contested", person))
                samples[row] = replace(sample, cues=(*others, ("introduced", person)))


def rejoined(samples: Sequence[Sample], voices: Voices) -> str | None:
    """The member whose new voice the latest sample is in, if that has just become clear."""
    voice = voices.voice_of[-1]
    if voice in voices.named or (person := _claimed_by(voice, samples, voices)) is None:
        return None
    if voices.likeness(voice, voices.holders[person]) >= _PLAIN:
        return person
    latest = set(voices.voice_of[-_LATEST:].tolist())
    others = {each for other in latest - {voice} for each in _new_names(other, samples, voices)}
    return person if others - {person} and latest.isdisjoint(voices.holders.values()) else None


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
    is_alike = voices.likeness(voice, voices.holders[person]) >= _FAINT
    return person if is_alike and evidence[person] >= _SUPPORT and not is_heard else None
