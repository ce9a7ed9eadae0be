"""The voices that a home remembers, as far as sound alone can tell."""

from collections.abc import Sequence

import numpy as np

from relaycore.calibration import Array, Calibration, unit
from relaycore.voices import clusters
from relaycore.voices.samples import Sample, unpack

#: The log odds that an utterance needs against its voice. Children sound far more alike than adults do.
_ADULT_FIT, _CHILD_FIT = 3.5, 7.0
_SURE_SHARE = 0.99
#: Below these log odds, a part of an utterance is somebody else's.
_FOREIGN_PART = -4.0
#: How much of another voice may be left in a print once its own voice is taken out, as a cosine.
_SECOND_VOICE = 0.35
#: A television talks without end and asks for nothing. So a voice must speak to the device once,
#: and once more for every so many times that it is overheard, up to a limit.
_OVERHEARD_PER_REQUEST, _MOST_REQUESTS = 10, 3


class Voices:
    """A voice is a column of `shares`, and means nothing from one turn to the next."""

    def __init__(self, samples: Sequence[Sample], calibration: Calibration | None) -> None:
        prints = unpack(samples)
        self._calibration = calibration = calibration or Calibration.cautious(prints.shape[1])
        self._points = calibration.project(prints)
        clarity = calibration.clarity(prints, np.array([sample.seconds for sample in samples], np.float32))
        self.rows = {sample.id: row for row, sample in enumerate(samples)}
        self.worth = clusters.worth(clarity)
        self.shares, self._fits = clusters.group(self._points, clarity, calibration)
        self.voice_of = self.shares.argmax(axis=1)

        count = self.shares.shape[1]
        self._centres = unit((self.shares.T * self.worth) @ self._points)
        self.heard = np.bincount(self.voice_of, minlength=count)
        self.youth = calibration.youth(self._centres)
        requests = np.bincount(self.voice_of, [sample.directed for sample in samples], count)
        needed = np.minimum(1 + (self.heard - requests) // _OVERHEARD_PER_REQUEST, _MOST_REQUESTS)
        #: Voices that have not shown themselves to be in the room.
        self.is_background = requests < needed
        #: Those among them that have talked for long.
        self.is_chatter = self.is_background & (needed > 1)

        held = [(row, person) for row, sample in enumerate(samples) for person in sample.owners]
        #: The voice that each named person has had until now.
        self.holders = {
            person: int(self.shares[[row for row, owner in held if owner == person]].sum(axis=0).argmax())
            for person in {person for _, person in held}
        }

    def stands_apart(self, row: int) -> bool:
        """Whether no other voice is a serious candidate for this utterance."""
        others = self.shares[row].sum() - self.shares[row].max()
        return bool(others <= 1 - _SURE_SHARE)

    def matches_well(self, row: int) -> bool:
        """Whether the utterance is too like its voice to be that of a stranger who sounds alike."""
        voice = self.voice_of[row]
        return bool(self._fits[row, voice] >= _ADULT_FIT + (_CHILD_FIT - _ADULT_FIT) * self.youth[voice])

    def same_voice(self, first: str, second: str) -> float:
        if first not in self.rows or second not in self.rows:
            return 0.5
        return float(self.shares[self.rows[first]] @ self.shares[self.rows[second]])

    def holds_two(self, row: int, parts: Sequence[Array], seconds: float) -> bool:
        """Whether two people speak in the utterance, one after the other or at once."""
        return self._changes_speaker(row, parts, seconds) or self._has_second_voice(row)

    def _changes_speaker(self, row: int, parts: Sequence[Array], seconds: float) -> bool:
        if len(parts) < 2:
            return False
        points = self._calibration.project(np.array(parts))
        clarity = self._calibration.clarity(np.array(parts), np.full(len(parts), seconds / len(parts)))
        weights = self.worth * (self.voice_of == self.voice_of[row])
        weights[row] = 0
        if weights.any():
            cosine, expected = points @ unit(weights @ self._points), clarity * clusters.pooled(weights.sum())
        else:
            cosine, expected = points @ points.T, np.outer(clarity, clarity)
        return bool(self._calibration.log_odds(cosine, expected).min() < _FOREIGN_PART)

    def _has_second_voice(self, row: int) -> bool:
        voice = self.voice_of[row]
        others = self._centres[[other for other in set(self.holders.values()) if other != voice]]
        if self.heard[voice] < 2 or not len(others):
            return False
        apart = unit(others - np.outer(others @ self._centres[voice], self._centres[voice]))
        return bool((apart @ self._points[row]).max() > _SECOND_VOICE)
