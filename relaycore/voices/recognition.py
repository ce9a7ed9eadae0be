"""Who is who, given all that is remembered. When in doubt, nobody.

`python -m benchmarks.households` measures the effect of each constant.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from relaycore.values import State
from relaycore.voices import naming
from relaycore.voices.samples import Cue, Sample
from relaycore.voices.sounds import Voices

#: Why an utterance was or was not confirmed.
Reason = Literal[
    "no_voice", "two_speakers", "new_voice", "no_name", "name_taken", "background", "conflicting", "weak_name",
    "unclear", "opted_out", "switch", "introduced", "learned",
]  # fmt: skip

#: The chance at which a voice is given a name, and the one below which it loses it.
_SURE, _LOST = 0.92, 0.5
#: With no more support than one answered call gives, in log odds, the chance must be higher.
_ONE_ANSWER, _SURE_ON_ONE_ANSWER = 2.0, 0.96
#: Nobody calls their own name, though a mother calls hers "Mom". So support must be several times the objection,
#: unless that is too slight to be more than another voice's stray utterance.
_SUPPORT_PER_OBJECTION, _SLIGHT_OBJECTION = 6, 0.95
#: This much support for a name that no voice has is a sign that two people were taken for one.
_RIVAL_SUPPORT = 2.2
#: The share from which an utterance is kept as its voice's.
_BELONGS = 0.9


@dataclass(frozen=True)
class Verdict:
    state: State = "unknown"
    #: Who it is, if confirmed. More than one when names that were learned apart turn out to be one person's.
    people: tuple[str, ...] = ()
    reason: Reason = "no_voice"


class Recognition:
    def __init__(self, samples: Sequence[Sample], voices: Voices, titled: Mapping[str, bool]) -> None:
        self.samples, self.voices = samples, voices
        self._evidence = evidence = naming.weigh(samples, voices, titled)
        held = np.zeros(evidence.chances.shape, bool)
        for column, person in enumerate(evidence.people):
            if person in voices.holders:
                held[voices.holders[person], column] = True
        objection = evidence.objection
        calls_it = (objection > _SLIGHT_OBJECTION) & (evidence.support < _SUPPORT_PER_OBJECTION * objection)
        # Voices by people.
        self._likely = (evidence.chances >= _LOST) & (evidence.support > 0)
        self._sure = (
            evidence.chances >= np.where(evidence.support > _ONE_ANSWER, _SURE, _SURE_ON_ONE_ANSWER)
        ) & ~calls_it
        self._is_background = voices.is_background & ~held.any(axis=1)
        self._owned = (self._sure & ~self._is_background[:, None]) | (held & self._likely & ~calls_it)

    def verdict(self, sample: str) -> Verdict:
        if (row := self.voices.rows.get(sample)) is None:
            return Verdict()
        voice = self.voices.voice_of[row]
        people = self._named(voice, self._sure[voice])
        introduces = any(cue == "introduced" and person in people for cue, person in self.samples[row].cues)
        if doubt := self._doubt(row, introduces):
            is_familiar = self.voices.heard[voice] > 1 or self._likely[voice].any()
            return Verdict("tentative" if is_familiar else "unknown", reason=doubt)
        gave_name = ("introduced", people[0]) in self._cues_of(voice)
        return Verdict("confirmed", people, "introduced" if gave_name else "learned")

    def owners(self) -> list[tuple[str, ...]]:
        """For each sample, whose it is now taken to be."""
        named = {
            voice: self._named(voice, self._owned[voice]) for voice in np.flatnonzero(self._owned.any(axis=1)).tolist()
        }
        # The utterances that earned a name must last as long as the name does.
        has_earned = (self._evidence.earned * self._owned[self.voices.voice_of]).any(axis=1)
        belongs = has_earned | (self.voices.shares.max(axis=1) >= _BELONGS)
        return [
            tuple(sorted(named.get(voice, ()))) if sure else ()
            for voice, sure in zip(self.voices.voice_of.tolist(), belongs.tolist(), strict=True)
        ]

    def probably_of(self, person: str) -> list[Sample]:
        if person not in self._evidence.people:
            return []
        chances = self.voices.shares @ self._likely[:, self._evidence.people.index(person)]
        return [self.samples[row] for row in np.flatnonzero(chances >= _LOST).tolist()]

    def _cues_of(self, voice: int) -> set[tuple[Cue, str]]:
        return {cue for row in np.flatnonzero(self.voices.voice_of == voice).tolist() for cue in self.samples[row].cues}

    def _named(self, voice: int, among: NDArray[np.bool_]) -> tuple[str, ...]:
        """The best supported first."""
        evidence = self._evidence
        return tuple(evidence.people[column] for column in np.argsort(-evidence.support[voice]) if among[column])

    def _doubt(self, row: int, introduces: bool) -> Reason | None:
        voices, voice = self.voices, self.voices.voice_of[row]
        if not self._sure[voice].any():
            if any(cue == "contested" for cue, _ in self._cues_of(voice)):
                return "name_taken"
            return "weak_name" if self._likely[voice].any() else "no_name" if voices.heard[voice] > 1 else "new_voice"
        if self._is_background[voice]:
            return "background"
        if self._has_rival(voice):
            return "conflicting"
        # Whoever first gives a name has nothing yet to be matched against.
        earned = self._evidence.earned @ self._sure[voice]
        is_clear = introduces or (voices.matches_well(row) and voices.shares_in(row, earned))
        return None if is_clear and voices.stands_apart(row) else "unclear"

    def _has_rival(self, voice: int) -> bool:
        evidence, sure = self._evidence, self._sure[voice]
        elsewhere = evidence.chances.sum(axis=0) - evidence.chances[voice] >= _LOST
        # Dad may also be turning out to be Mark.
        same_kind = np.isin(evidence.is_title, evidence.is_title[sure])
        return bool(((evidence.support[voice] >= _RIVAL_SUPPORT) & same_kind & ~sure & ~elsewhere).any())
