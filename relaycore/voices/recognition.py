"""Who is who, given all that is remembered."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from relaycore.calibration import Array, Calibration
from relaycore.values import State
from relaycore.voices import clusters, naming
from relaycore.voices.samples import Sample, unpack

CONFIRMED = 0.98


@dataclass(frozen=True)
class Verdict:
    state: State = "unknown"
    #: Who it is, if confirmed. More than one when names that were learned apart turn out to be one person's.
    people: tuple[str, ...] = ()


class Recognition:
    def __init__(self, samples: list[Sample], titled: Mapping[str, bool], calibration: Calibration | None) -> None:
        """`titled` says, for each person, whether they go by a title such as Dad."""
        self.samples = samples
        self._rows = {sample.id: row for row, sample in enumerate(samples)}
        prints = unpack(samples)
        calibration = calibration or cautious(prints)
        clarity = calibration.clarity(prints, np.array([sample.seconds for sample in samples]))
        #: Samples by voices.
        self.shares = clusters.memberships(calibration.project(prints), clarity, calibration)
        self.voice_of = self.shares.argmax(axis=1)
        self.people, odds, self.support = naming.weigh(samples, self.shares, titled)
        #: Voices by people.
        self.names = naming.name_posterior(odds, np.array([titled[person] for person in self.people], bool))

    def verdict(self, sample: str) -> Verdict:
        if (row := self._rows.get(sample)) is None:
            return Verdict()
        voice, chances = self.voice_of[row], self.shares[row] @ self.names
        sure = [column for column in np.argsort(-self.support[voice]) if chances[column] >= CONFIRMED]
        if sure and self._addresses_the_device(voice):
            return Verdict("confirmed", tuple(self.people[column] for column in sure))
        familiar = self.shares[row, voice] > 0.5 and (self.voice_of == voice).sum() > 1
        return Verdict("tentative" if familiar or chances.max(initial=0) > 0.5 else "unknown")

    def chance(self, sample: str, person: str) -> float:
        if person not in self.people:
            return 0.0
        return float(self.shares[self._rows[sample]] @ self.names[:, self.people.index(person)])

    def same_voice(self, first: str, second: str) -> float:
        if first not in self._rows or second not in self._rows:
            return 0.5
        return float(self.shares[self._rows[first]] @ self.shares[self._rows[second]])

    def owner(self, voice: int) -> str | None:
        sure = np.flatnonzero(self.names[voice] >= CONFIRMED)
        if not len(sure) or not self._addresses_the_device(voice):
            return None
        return self.people[sure[self.support[voice, sure].argmax()]]

    def _addresses_the_device(self, voice: int) -> bool:
        """A television says names too, but it never asks the device for anything."""
        return any(self.samples[row].directed for row in np.flatnonzero(self.voice_of == voice))


def cautious(prints: Array) -> Calibration:
    size = prints.shape[1]
    return Calibration(np.zeros(size), np.eye(size), np.r_[0.65, 0.1, np.zeros(size)], np.array([45, -32, 5, -4.0]))
