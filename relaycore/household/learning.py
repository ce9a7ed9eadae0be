"""Learns voices and names from one more utterance."""

from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from relaycore.household import messages, people
from relaycore.household.home import Home, new_id
from relaycore.household.records import Utterance
from relaycore.language.cues import CueKind, find_cues
from relaycore.language.names import title
from relaycore.language.sentence import Sentence
from relaycore.values import Voiceprint
from relaycore.voices.recognition import Recognition, Verdict
from relaycore.voices.samples import Cue, Sample, pack

UNCLAIMED_LIFE = timedelta(days=7)
#: From one utterance to the next, for the second to count as an answer to the first.
_EXCHANGE = timedelta(seconds=20)


@dataclass(frozen=True)
class Learned:
    verdict: Verdict = Verdict()
    sample: str | None = None
    #: Who was called, and so may answer next.
    calls: tuple[str, ...] = ()
    recognition: Recognition | None = None


def learn(home: Home, words: str, voiceprint: Voiceprint | None, directed: bool, before: Utterance | None) -> Learned:
    named = _people_named(home, words)
    calls = tuple(person for person, kind in named.items() if kind == "calls")
    before = before if before and abs(home.now - before.at) <= _EXCHANGE else None
    if before and (thanked := home.samples.get(before.sample or "")):
        thanks: list[tuple[Cue, str]] = [("thanked", person) for person, kind in named.items() if kind == "thanks"]
        if thanks:
            home.samples.update(thanked.id, replace(thanked, cues=(*thanked.cues, *thanks)))
    if voiceprint is None or not _is_usable(home, voiceprint):
        return Learned(calls=calls)

    cues: list[tuple[Cue, str]] = [(_own_cue(kind, directed), person) for person, kind in named.items()]
    cues += [("answered", person) for person in (before.calls if before else ()) if person not in named]
    id_ = f"{home.serial:012}-{new_id()[:4]}"
    sample = Sample(id_, home.now, voiceprint.model, pack(voiceprint.vector), voiceprint.seconds, directed, tuple(cues))
    home.samples.put(sample.id, sample, home.now + UNCLAIMED_LIFE)

    titled = {each.id: any(title(name, home.language) for name in each.names) for each in home.people.values()}
    recognition = Recognition(sorted(home.samples.values(), key=lambda each: each.id), titled, voiceprint.calibration)
    verdicts = {each: recognition.verdict(each) for each in messages.unnamed_samples(home)}
    messages.name_voices(home, {each: verdict.people[0] for each, verdict in verdicts.items() if verdict.people})
    verdict = recognition.verdict(sample.id)
    for person in verdict.people:
        people.claim(home, home.people[person])
    return Learned(verdict, sample.id, calls, recognition)


def home_model(home: Home) -> str | None:
    """The speaker model that this home's voiceprints came from."""
    return next((sample.model for sample in home.samples.values()), None)


def _is_usable(home: Home, voiceprint: Voiceprint) -> bool:
    """Prints from two models are never compared, and one that is not a direction would poison the rest."""
    vector, kept = voiceprint.vector, next(iter(home.samples.values()), None)
    if vector.ndim != 1 or not np.isfinite(np.linalg.norm(vector)) or not np.linalg.norm(vector) > 0:
        return False
    return kept is None or (kept.model == voiceprint.model and len(kept.vector) == len(pack(vector)))


def _people_named(home: Home, words: str) -> dict[str, CueKind]:
    named: dict[str, CueKind] = {}
    for cue in find_cues(Sentence(words, people.all_names(home), home.language)):
        if person := people.overheard(home, cue.name, may_be_new=cue.kind != "refers"):
            named.setdefault(person.id, cue.kind)
    return named


def _own_cue(kind: CueKind, directed: bool) -> Cue:
    """What using a name says about the one who used it."""
    if kind == "introduces" or (kind == "announces" and directed):
        return "introduced"
    return "announced" if kind == "announces" else "mentioned" if kind == "refers" else "addressed"
