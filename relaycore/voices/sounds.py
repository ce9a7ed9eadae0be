"""A home's samples clustered into voices, and how well each fits, by sound alone, and which voice each name has had.

`python -m benchmarks.households` and `python -m benchmarks.intruders` measure the effect of each constant.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from relaycore.calibration import Array, Calibration, unit
from relaycore.values import Voiceprint
from relaycore.voices import clusters
from relaycore.voices.common import common_part
from relaycore.voices.samples import PINS, Sample, unpack

Mask = NDArray[np.bool_]

#: The log odds that an utterance needs against its voice. Children sound far more alike than adults do,
#: and more so the further an utterance's worth falls short of a clear one's.
_ADULT_FIT, _CHILD_FIT = 3.8, 6.0
_CLEAR_WORTH, _FIT_PER_WORTH = 0.55, 10
#: A model with more errors than a good one needs more, for each factor of e: at least the first of these, and up to
#: the second in order to come within `_USUAL_SLACK` of how well the voice's other utterances fit.
_GOOD_ERROR_RATE, _FIT_PER_WEAKNESS, _USUAL_SLACK = 0.085, np.array([1.6, 6.0]), 3.0
#: The range of `youth` over which a voice goes from being treated as an adult's to a child's.
_YOUNG = (0.25, 0.65)
#: Two halves of a voice may be two people if their cosine is under this share of what one speaker's would be.
_UNLIKE_HALVES = 0.78
#: The most log odds that an utterance gains by following another of its voice, since people take turns at a device.
_CARRIED = 1.5
#: The least that is assumed of an uncalibrated model's spread.
_LEAST_SPREAD = 0.1
_SURE_SHARE = 0.99
_SEVERAL = 3
#: The log odds below which two parts of an utterance are two people's, and one part is not its voice's.
_UNLIKE_PARTS, _FOREIGN_PART = -3.5, -1.0
#: A television talks without end and asks for nothing. So a voice must speak to the device once,
#: and once more for every so many times that it is overheard, up to a limit.
_OVERHEARD_PER_REQUEST, _MOST_REQUESTS = 10, 3


class Voices:
    """The clusters. A voice is a column of `shares`, and its number changes from one turn to the next."""

    def __init__(self, samples: Sequence[Sample], calibration: Calibration | None) -> None:
        prints, is_calibrated = unpack(samples), calibration is not None
        self._calibration = calibration = calibration or Calibration.cautious(prints.shape[1], _spread(samples))
        #: By how many factors of e the model errs more than a good one.
        self.weakness = float(np.log(max(float(calibration.error_rate) / _GOOD_ERROR_RATE, 1)))
        points, given = calibration.project(prints), _names_given(samples)
        clarity = calibration.clarity(prints, np.array([sample.seconds for sample in samples], np.float32))
        self._common: Array | float = 0.0
        guess = clusters.first_guess(points, clarity, given, calibration)
        # Only a calibration says how alike two strangers should be.
        if is_calibrated:
            self._common = common_part(points, clarity, guess, float(calibration.error_rate))
        self._points = points
        if np.any(self._common):
            self._points = unit(points - self._common)
            guess = clusters.first_guess(self._points, clarity, given, calibration)
        self.rows = {sample.id: row for row, sample in enumerate(samples)}
        self.worth = clusters.worth(clarity)
        self.shares, self.fits = clusters.group(self._points, clarity, given, guess, calibration)
        self.voice_of = self.shares.argmax(axis=1)
        # By voice. Each is worked out once, however many of its utterances are judged.
        self._adult_fits: dict[int, float] = {}
        self._sides: dict[int, Mask] = {}

        count = self.shares.shape[1]
        self._centres = unit((self.shares.T * self.worth) @ self._points)
        self.heard = np.bincount(self.voice_of, minlength=count)
        self.youth = calibration.youth(unit((self.shares.T * self.worth) @ points))
        self.requests = requests = np.bincount(self.voice_of, [sample.directed for sample in samples], count)
        needed = np.minimum(1 + (self.heard - requests) // _OVERHEARD_PER_REQUEST, _MOST_REQUESTS)
        #: The voices that have spoken to the device too seldom to be told from a television.
        self.is_background = requests < needed
        #: Those among them that have talked for long.
        self.is_chatter = self.is_background & (needed > 1)

        #: Each person and voice that a pinning cue ties together.
        self.pinned = set(self._pins(samples))
        held = [(row, person) for row, sample in enumerate(samples) for person in sample.owners]
        #: The voice that each named person has had until now: their first, if another is pinned to them.
        self.holders = {
            person: self._holder(person, [row for row, owner in held if owner == person])
            for person in {person for _, person in held}
        }
        # One utterance that strays into another person's voice must not bring its name along.
        taken = set(self.holders.values())
        self.pinned = {
            (who, voice) for who, voice in self.pinned if voice == self.holders.get(who) or voice not in taken
        }
        self.named = {*self.holders.values(), *(voice for _, voice in self.pinned)}

    def belongs_to(self, voice: int, person: str) -> bool:
        return self.holders.get(person) == voice or (person, voice) in self.pinned

    def stands_apart(self, row: int, rivals: Mask) -> bool:
        """Whether none of those voices is a serious candidate for this utterance."""
        return bool(self.shares[row, rivals].sum() <= 1 - _SURE_SHARE)

    def matches(self, row: int, carried: float) -> bool:
        """Whether the utterance is plainly like its voice. `carried` is what the exchange adds, in log odds."""
        voice = self.voice_of[row]
        return bool(self.fits[row, voice] + carried >= self._adult_fit(voice))

    def matches_well(self, row: int) -> bool:
        """Whether the utterance is too like its voice to be that of a stranger who sounds alike."""
        voice = self.voice_of[row]
        adult = self._adult_fit(voice)
        child = max(adult, _CHILD_FIT + _FIT_PER_WORTH * max(_CLEAR_WORTH - self.worth[row], 0))
        return bool(self.fits[row, voice] >= np.interp(self.youth[voice], _YOUNG, (adult, child)))

    def carried(self, row: int, earlier: str | None) -> float:
        """The log odds that an utterance gains from the one before it in the same exchange."""
        before, voice = self.rows.get(earlier or ""), self.voice_of[row]
        if before is None or self.voice_of[before] != voice:
            return 0.0
        return float(np.clip(self.fits[before, voice], 0, _CARRIED))

    def fit_among(self, row: int, chosen: Mask) -> float:
        """The log odds that the utterance shares a speaker with the others of its voice that are `chosen`."""
        is_row = np.arange(len(chosen)) == row
        others = chosen & (self.voice_of == self.voice_of[row]) & ~is_row
        return float(self._calibration.log_odds(*self._compare(is_row, others))) if others.any() else -np.inf

    def best_fit(self, row: int, among: Mask) -> float:
        """The utterance's log odds against the best of those voices that have been heard more than once."""
        return float(self.fits[row, among & (self.heard > 1)].max(initial=-np.inf))

    def unity(self, row: int) -> float:
        """The cosine of the two most different halves of its voice, as a share of what one speaker's would be."""
        in_voice = self.voice_of == self.voice_of[row]
        half = self._half_with(row, in_voice)
        return float(np.divide(*self._compare(half, in_voice & ~half))) if (in_voice & ~half).any() else 1.0

    def shares_in(self, row: int, evidence: Array) -> bool:
        """False if its voice may be two people, and nearly all the `evidence` for the name is the other's."""
        in_voice = self.voice_of == self.voice_of[row]
        has_its_own = 3 * evidence[self._half_with(row, in_voice)].sum() > evidence[in_voice].sum()
        return bool(has_its_own or self.unity(row) >= _UNLIKE_HALVES)

    def likeness(self, first: int, second: int) -> float:
        """The same of two voices."""
        return float(np.divide(*self._compare(self.voice_of == first, self.voice_of == second)))

    def closeness(self) -> Array:
        """For each voice, its likeness to the nearest other that has been heard several times."""
        clarity = clusters.pooled(self.worth @ self.shares)
        likeness = self._centres @ self._centres.T / np.maximum(np.outer(clarity, clarity), 1e-6)
        np.fill_diagonal(likeness, 0)
        return np.asarray(likeness[:, self.heard >= _SEVERAL].max(axis=1, initial=0))

    def same_voice(self, first: str, second: str) -> float:
        if first not in self.rows or second not in self.rows:
            return 0.5
        return float(self.shares[self.rows[first]] @ self.shares[self.rows[second]])

    def changes_speaker(self, parts: Sequence[Array], seconds: float) -> bool:
        """Whether the parts of an utterance are plainly different people's."""
        if len(parts) < 2:
            return False
        points, clarity = self._as_parts(parts, seconds)
        return bool(self._calibration.log_odds(points @ points.T, np.outer(clarity, clarity)).min() < _UNLIKE_PARTS)

    def is_own_throughout(self, row: int, parts: Sequence[Array], seconds: float) -> bool:
        """Whether each part of an utterance fits the rest of its voice, and no named voice better."""
        voices = [self.voice_of[row], *self.holders.values()]
        weights = self.worth * (self.voice_of == np.array(voices)[:, None])
        weights[:, row] = 0
        if len(parts) < 2 or not weights[0].any():
            return True
        points, clarity = self._as_parts(parts, seconds)
        expected = np.outer(clarity, clusters.pooled(weights.sum(axis=1)))
        odds = self._calibration.log_odds(points @ unit(weights @ self._points).T, expected)
        return bool(odds[:, 0].min() >= _FOREIGN_PART and (odds.max(axis=1) - odds[:, 0]).max() < -_FOREIGN_PART)

    def _pins(self, samples: Sequence[Sample]) -> Iterator[tuple[str, int]]:
        """An old "rejoined" counts only in a voice that is mostly its person's, or it could stray into a guest's."""
        for row, sample in enumerate(samples):
            for cue, person in (each for each in sample.cues if each[0] in PINS):
                voice = int(self.voice_of[row])
                owned = sum(person in samples[each].owners for each in np.flatnonzero(self.voice_of == voice).tolist())
                if cue == "vouched" or sample is samples[-1] or 2 * owned > self.heard[voice]:
                    yield person, voice

    def _holder(self, person: str, rows: list[int]) -> int:
        unpinned = [row for row in rows if (person, self.voice_of[row]) not in self.pinned]
        # A few strays from a pinned voice are no voice of their own.
        return int(self.shares[unpinned if len(unpinned) >= _SEVERAL else rows].sum(axis=0).argmax())

    def _adult_fit(self, voice: int) -> float:
        if voice not in self._adult_fits:
            usual = np.median(self.fits[self.voice_of == voice, voice])
            limits = _ADULT_FIT + _FIT_PER_WEAKNESS * self.weakness
            self._adult_fits[voice] = float(np.clip(usual - _USUAL_SLACK, *limits))
        return self._adult_fits[voice]

    def _as_parts(self, parts: Sequence[Array], seconds: float) -> tuple[Array, Array]:
        prints, lengths = np.array(parts), np.full(len(parts), seconds / len(parts))
        return unit(self._calibration.project(prints) - self._common), self._calibration.clarity(prints, lengths)

    def _compare(self, first: Mask, second: Mask) -> tuple[Array, Array]:
        """The cosine of two groups of utterances, and the one to expect if they share a speaker."""
        weights = np.array([first, second]) * self.worth
        return np.dot(*unit(weights @ self._points)), np.multiply(*clusters.pooled(weights.sum(axis=1)))

    def _half_with(self, row: int, in_voice: Mask) -> Mask:
        """Cut a voice in two, across the direction in which its utterances differ most."""
        if (side := self._sides.get(voice := int(self.voice_of[row]))) is None:
            centre, points = self._centres[voice], self._points[in_voice]
            spread = (points - np.outer(points @ centre, centre)) * np.sqrt(self.worth[in_voice])[:, None]
            likeness = spread @ spread.T
            np.fill_diagonal(likeness, 0)
            side = self._sides[voice] = np.zeros(len(in_voice), bool)
            side[in_voice] = np.linalg.eigh(likeness)[1][:, -1] > 0
        return np.asarray(in_voice & (side == side[row]))


def _names_given(samples: Sequence[Sample]) -> Array:
    cues = ((row, *each) for row, sample in enumerate(samples) for each in sample.cues)
    given = [(row, person) for row, cue, person in cues if cue in ("introduced", "vouched")]
    people = list({person for _, person in given})
    table = np.zeros((len(samples), len(people)), np.float32)
    for row, person in given:
        table[row, people.index(person)] = 1
    return table


def _spread(samples: Sequence[Sample]) -> float:
    measured = [1 - sample.steadiness for sample in samples if sample.steadiness is not None]
    return float(np.clip(np.median(measured or [0]), _LEAST_SPREAD, 0.8))


def are_two_voices(first: Voiceprint | None, second: Voiceprint | None) -> bool:
    """Whether two utterances are plainly different people's. It takes a calibration to be that sure."""
    if not (first and second and first.model == second.model and (calibration := first.calibration)):
        return False
    prints = np.array([first.vector, second.vector])
    expected = calibration.clarity(prints, np.array([first.seconds, second.seconds])).prod()
    return bool(calibration.log_odds(np.dot(*calibration.project(prints)), expected) < _UNLIKE_PARTS)
