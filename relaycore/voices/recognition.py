"""Decides who is speaking, from the stored samples. When in doubt, it names nobody.

`python -m benchmarks.households` measures the effect of each constant.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from relaycore.values import State
from relaycore.voices import mistaking, naming
from relaycore.voices.samples import RENEWALS, Cue, Sample
from relaycore.voices.sounds import Voices

#: Why an utterance was or was not confirmed.
Reason = Literal[
    "no_voice", "two_speakers", "new_voice", "no_name", "name_taken", "background", "conflicting", "weak_name",
    "unclear", "opted_out", "not_allowed", "switch", "address", "introduced", "learned", "familiar", "pin", "no_pin",
]  # fmt: skip

#: From the first share of overlap an utterance is not confirmed, and from the second nothing is learned from it.
#: A ringing room can make one voice reach the first.
OVERLAPPED, JUMBLED = 0.15, 0.3
#: The chance at which a voice is given a name, and the one below which it loses it.
_SURE, _LOST = 0.95, 0.5
#: With no more support than one answered call gives, in log odds, the chance must be higher.
_ONE_ANSWER, _SURE_ON_ONE_ANSWER = 2.0, 0.96
#: Two voices whose likeness is over this may each hold some of the other's utterances, and so have each other's cues.
#: For each tenth more, a name needs odds that are higher by this factor.
_CLOSE, _ODDS_A_TENTH = 0.45, 2.5
#: The log odds of a mistake from which an utterance is not confirmed, and how they fall with a model's `weakness`.
_TOO_RISKY, _RISK_OF_WEAKNESS = -6.6, 1.0
#: The log odds that it needs against those utterances alone that earned the voice its name.
_NAMESAKE_FIT = 2.0
#: The chances of being a child's between which a voice's risk goes from an adult's to a child's.
_CHILDLIKE = (0.1, 0.6)
#: The least support, in log odds, so that no name is given by elimination alone.
_SOME_SUPPORT = 1.0
#: Using a name for somebody else is evidence against having it, though a mother calls her own mother "Mom". So support
#: must be several times that objection, unless it is slight enough to be another voice's stray utterance.
_SUPPORT_PER_OBJECTION, _SLIGHT_OBJECTION = 6, 0.95
#: This much support for a name that no voice has is a sign that two people were taken for one,
#: unless it is under this share of the support for the voice's own.
_RIVAL_SUPPORT, _RIVAL_SHARE = 2.2, 0.2
#: The share from which an utterance is kept as its voice's.
_BELONGS = 0.9
#: Once a name has stood this long, each confirmed utterance counts as a cue for it, so that it outlives its first cues.
_PROBATION = timedelta(days=2)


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
            held[:, column] = [voices.belongs_to(voice, person) for voice in range(len(held))]
        objection = evidence.objection
        calls_it = (objection > _SLIGHT_OBJECTION) & (evidence.support < _SUPPORT_PER_OBJECTION * objection)
        # Voices by people.
        self._likely = (evidence.chances >= _LOST) & (evidence.support > _SOME_SUPPORT)
        needed = np.where(evidence.support > _ONE_ANSWER, _SURE, _SURE_ON_ONE_ANSWER)
        odds = needed / (1 - needed) * _ODDS_A_TENTH ** (10 * np.clip(voices.closeness() - _CLOSE, 0, 0.4))[:, None]
        self._sure = (evidence.chances >= odds / (1 + odds)) & (evidence.support > _SOME_SUPPORT) & ~calls_it
        # A member does not turn into a television by talking a lot.
        self._is_background = voices.is_background & ~(held.any(axis=1) & (voices.requests > 0))
        self._owned = (self._sure | (held & self._likely & ~calls_it)) & ~self._is_background[:, None]
        #: By voice, since many utterances that still wait for a name are of the same one.
        self._doubts: dict[int, Reason | None] = {}

    def verdict(self, sample: str, after: str | None = None) -> Verdict:
        """`after` is the sample of the request just before, if the two are one exchange with the device."""
        if (row := self.voices.rows.get(sample)) is None:
            return Verdict()
        voice = int(self.voices.voice_of[row])
        if voice not in self._doubts:
            self._doubts[voice] = self._doubt(voice)
        if (doubt := self._doubts[voice]) or not (people := self._confirmed(row, after)):
            is_familiar = self.voices.heard[voice] > 1 or self._likely[voice].any()
            return Verdict("tentative" if is_familiar else "unknown", reason=doubt or "unclear")
        cues = {cue for cue, person in self._cues_of(voice) if person == people[0]}
        reason: Reason = "familiar" if cues & RENEWALS else "introduced" if "introduced" in cues else "learned"
        return Verdict("confirmed", people, reason)

    def _confirmed(self, row: int, after: str | None) -> tuple[str, ...]:
        """Whose the utterance plainly is, given that its voice's name is in no doubt."""
        voice = self.voices.voice_of[row]
        people = self._named(voice, self._sure[voice])
        claims = [(cue, person) for cue, person in self.samples[row].cues if cue in ("introduced", "contested")]
        if any(not self.voices.belongs_to(voice, person) or cue == "contested" for cue, person in claims):
            # A name that is new to this voice needs no match, and brings nothing that belongs to another name.
            people = tuple(person for person in people if ("introduced", person) in claims)
        elif not (self.voices.stands_apart(row, self._rivals(voice)) and (claims or self._is_clear(row, after))):
            people = ()
        if any(cue == "announced" and person not in people for cue, person in self.samples[row].cues):
            # "It's Zoe" in Mia's voice may be Mia presenting her, or Zoe herself, who sounds alike.
            people = ()
        return people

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

    def unnamed(self) -> tuple[int, ...]:
        """How often each voice that has no name has been heard, the most first."""
        heard = self.voices.heard[~self._owned.any(axis=1)]
        return tuple(sorted(heard[heard > 0].tolist(), reverse=True))

    def renewals(self, sample: str, people: Sequence[str]) -> list[tuple[Cue, str]]:
        """The cues that a confirmed utterance gains, so that its voice's name outlives those that earned it."""
        voice = self.voices.voice_of[self.voices.rows[sample]]
        return [
            ("rejoined" if (person, voice) in self.voices.pinned else "recognised", person)
            for person in people
            if self._is_past_probation(person, voice)
        ]

    def _is_past_probation(self, person: str, voice: int) -> bool:
        earned = self._evidence.earned[:, self._evidence.people.index(person)] * (self.voices.voice_of == voice)
        earners = (self.samples[row] for row in np.flatnonzero(earned).tolist())
        return any(person in each.owners and self.samples[-1].at - each.at >= _PROBATION for each in earners)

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

    def _rivals(self, voice: int) -> NDArray[np.bool_]:
        """The other voices, apart from any that has the same name."""
        return np.asarray((np.arange(len(self._sure)) != voice) & ~(self._sure @ self._sure[voice]))

    def _is_clear(self, row: int, after: str | None) -> bool:
        voices, carried = self.voices, self.voices.carried(row, after)
        earned = self._evidence.earned @ self._sure[voices.voice_of[row]]
        # With a good model, the signs tell a child from a sibling better than a closer match would.
        needs_more = voices.weakness and voices.youth[voices.voice_of[row]] > 0.5
        matches = voices.matches_well(row) if needs_more else voices.matches(row, carried)
        if not matches:
            return False
        namesake_fit = voices.fit_among(row, earned > 0) + carried
        if not (namesake_fit >= _NAMESAKE_FIT and voices.shares_in(row, earned)):
            return False
        return mistaking.log_odds(self._signs(row, namesake_fit)) < _TOO_RISKY - _RISK_OF_WEAKNESS * voices.weakness

    def _signs(self, row: int, namesake_fit: float) -> mistaking.Signs:
        voices, evidence = self.voices, self._evidence
        voice = voices.voice_of[row]
        sure, placed = self._sure[voice], dict(zip(evidence.people, evidence.chances.max(axis=0), strict=True))
        used = {person for each in self.samples for cue, person in each.cues if cue in ("addressed", "mentioned")}
        return mistaking.Signs(
            namesake_fit=namesake_fit,
            runner_up_fit=voices.best_fit(row, self._rivals(voice)),
            unity=voices.unity(row),
            youth=float(np.interp(voices.youth[voice], _CHILDLIKE, (0, 1))),
            own=voices.heard[voice],
            heard=len(self.samples),
            missing=1 - min((placed.get(person, 0) for person in used), default=1),
            support=evidence.support[voice, sure].max(),
            objection=evidence.objection[voice, sure].max(),
            rival=self._rival_support(voice),
        )

    def _doubt(self, voice: int) -> Reason | None:
        if not self._sure[voice].any():
            if any(cue == "contested" for cue, _ in self._cues_of(voice)):
                return "name_taken"
            return (
                "weak_name" if self._likely[voice].any() else "no_name" if self.voices.heard[voice] > 1 else "new_voice"
            )
        if self._is_background[voice]:
            return "background"
        serious = max(_RIVAL_SUPPORT, _RIVAL_SHARE * self._evidence.support[voice, self._sure[voice]].max())
        # Somebody whom this voice was mistaken for would pass for it, until they have a voice of their own again.
        mistaken = {person for cue, person in self._cues_of(voice) if cue == "mistaken"} - self.voices.holders.keys()
        return "conflicting" if mistaken or self._rival_support(voice) >= serious else None

    def _rival_support(self, voice: int) -> float:
        """The most support that the voice has for a name that is neither its own nor likely to be another's."""
        evidence, sure = self._evidence, self._sure[voice]
        elsewhere = evidence.chances.sum(axis=0) - evidence.chances[voice] >= _LOST
        # Dad may also be turning out to be Mark.
        same_kind = (evidence.is_title[:, None] == evidence.is_title[sure]).any(axis=1)
        return float(evidence.support[voice, same_kind & ~sure & ~elsewhere].max(initial=0))
