"""Keeps the stored voice samples to a fixed number, without losing a voice or the evidence for its name."""

from collections.abc import Collection, Sequence
from datetime import timedelta

import numpy as np

from relaycore.voices.samples import PINS, RENEWALS, Sample
from relaycore.voices.sounds import Voices

#: The most samples that are kept: of one voice, of all named voices, and of all unnamed ones.
_A_VOICE, _NAMED, _UNNAMED = 20, 120, 48
#: A voice changes. Samples this much older than its newest go first.
_OUTDATED = timedelta(days=45)
_REQUESTS_KEPT = 3
#: Until a voice has been recognised this often, it needs the samples that earned its name.
_RECOGNITIONS = 4
_DAY_S = 86_400


def thin(samples: Sequence[Sample], voices: Voices, needed: Collection[str]) -> list[Sample]:
    """The samples to keep. Those that are `needed` go last of all."""
    groups: dict[tuple[int, bool], list[Sample]] = {}
    for sample, voice in zip(samples, voices.voice_of.tolist(), strict=True):
        groups.setdefault((voice, bool(sample.owners)), []).append(sample)

    def drop_one(group: list[Sample]) -> None:
        del group[_most_expendable(group, voices, needed)]

    for group in groups.values():
        while len(group) > _A_VOICE:
            drop_one(group)
    named = [group for (_, is_named), group in groups.items() if is_named]
    while sum(map(len, named)) > _NAMED:
        drop_one(max(named, key=len))

    # The television goes before anybody who has spoken to the device; then whoever was heard longest ago.
    unnamed = {voice: group for (voice, is_named), group in groups.items() if not is_named}

    def claim_to_stay(voice: int) -> tuple[bool, bool, bool, str]:
        group = unnamed[voice]
        return (
            all(each.id in needed for each in group),
            not voices.is_background[voice],
            bool(voices.is_chatter[voice]),
            group[-1].id,
        )

    while sum(map(len, unnamed.values())) > _UNNAMED:
        drop_one(unnamed[min(filter(unnamed.get, unnamed), key=claim_to_stay)])
    return [sample for group in groups.values() for sample in group]


def _most_expendable(group: list[Sample], voices: Voices, needed: Collection[str]) -> int:
    """The index of the sample to drop. Those kept are spread over weeks, so that no one evening can replace a voice."""
    ages = np.log1p([max((group[-1].at - each.at).total_seconds(), 0) / _DAY_S for each in group])
    gaps = np.abs(np.diff(ages, prepend=ages[0] + 1)) + np.abs(np.diff(ages, append=-1))
    requests = [each.id for each in group if each.directed][-_REQUESTS_KEPT:]
    pins = [each.id for each in group if any(cue in PINS for cue, _ in each.cues)][-1:]
    on_probation = sum(cue in RENEWALS for each in group for cue, _ in each.cues) < _RECOGNITIONS

    def value(index: int) -> tuple[bool, bool, bool, bool, float]:
        sample = group[index]
        is_current = group[-1].at - sample.at < _OUTDATED
        is_proof = on_probation and any(person in sample.owners for _, person in sample.cues)
        return (
            sample.id in needed or sample.id in requests + pins,
            is_current,
            is_proof,
            sample.successor is not None,
            gaps[index] * voices.worth[voices.rows[sample.id]],
        )

    return min(range(len(group)), key=value)
