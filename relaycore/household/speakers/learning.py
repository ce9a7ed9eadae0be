"""Learns voices and names from one more utterance. A cue is a hint at who is who, such as answering to a name."""

from dataclasses import dataclass, replace
from datetime import timedelta

from relaycore.household import people
from relaycore.household.home import Home, new_id
from relaycore.household.records import Party, Utterance
from relaycore.household.signals import PartiesWanted, RecipientsWanted, VoicesNamed
from relaycore.language.cues import CueKind, find_cues
from relaycore.language.names import rough_likeness, title
from relaycore.language.sentence import Sentence
from relaycore.values import Voiceprint
from relaycore.voices import succession
from relaycore.voices.recognition import JUMBLED, OVERLAPPED, Recognition, Verdict
from relaycore.voices.rejoining import rejoined
from relaycore.voices.sample_pruning import thin
from relaycore.voices.samples import Cue, Sample, Successor, pack, steadiness
from relaycore.voices.sounds import Voices

#: How long a sample is kept while it has no owner.
UNCLAIMED_LIFE = timedelta(days=7)
#: How long one with an owner is kept. Somebody who has not been heard for this long has moved out, or was a guest.
CLAIMED_LIFE = timedelta(days=400)
#: The longest gap after which an utterance still counts as an answer to the one before.
_EXCHANGE = timedelta(seconds=20)
#: After this many overheard utterances in a row, a voice that has never spoken to the device is taken for TV or radio.
_PROGRAMME = 12
#: From this chance that an utterance is in somebody's voice, it may be theirs.
_MAY_BE = 0.25
_OWN_NAME: set[Cue] = {"introduced", "announced", "contested"}
#: What using a name says about the speaker before.
_LOOKS_BACK: dict[CueKind, Cue] = {"thanks": "thanked", "addresses": "answered"}


@dataclass(frozen=True)
class Learned:
    verdict: Verdict = Verdict()
    sample: str | None = None
    #: Who was called, and so may answer next.
    calls: tuple[str, ...] = ()
    voices: Voices | None = None
    #: How often each voice that has no name has been heard.
    unnamed: tuple[int, ...] = ()


def learn(home: Home, words: str, voiceprint: Voiceprint | None, directed: bool, before: Utterance | None) -> Learned:
    samples = sorted(home.samples.values(), key=lambda sample: sample.id)
    if voiceprint is None or not _is_comparable(voiceprint, samples):
        return Learned()
    samples.append(_sample_of(home, voiceprint, directed))
    id_, voices = samples[-1].id, Voices(samples, voiceprint.calibration)
    if voiceprint.overlap >= JUMBLED or voices.changes_speaker(voiceprint.parts, voiceprint.seconds):
        return Learned(Verdict(reason="two_speakers"))

    calls: tuple[str, ...] = ()
    is_programme = before is not None and before.run >= _PROGRAMME
    if before and before.run == _PROGRAMME:
        _drop_opening_cues(samples, voices)
    doubtful = voices.is_background if is_programme else voices.is_chatter
    if directed or not doubtful[voices.voice_of[-1]]:
        calls = _note_cues(home, words, samples, voices, before)
    if is_programme and not directed:
        # Presenters give their names all evening, and one of them will sound like somebody who has been here.
        samples[-1] = replace(samples[-1], cues=tuple(each for each in samples[-1].cues if each[0] not in _OWN_NAME))
    if owner := rejoined(samples, voices):
        samples[-1] = replace(samples[-1], cues=tuple(each for each in samples[-1].cues if each[1] != owner))
        _add_cues(samples, -1, [("rejoined", owner)])
    if any(cue in ("introduced", "rejoined") for cue, _ in samples[-1].cues):
        # A new name is a reason to think that this is a new voice.
        voices = Voices(samples, voiceprint.calibration)
    titled = {each.id: any(title(name, home.language) for name in each.names) for each in home.people.values()}
    recognition = Recognition(samples, voices, titled)

    unwanted = {
        each.id
        for person in home.people.values()
        if not person.learn_voice
        for each in recognition.probably_of(person.id)
    }
    verdicts = {each: recognition.verdict(each) for each in _awaiting_a_name(home) - unwanted}
    if named := {each: verdict.people[0] for each, verdict in verdicts.items() if verdict.people}:
        home.send(VoicesNamed(named))
    after = before.sample if directed and before and not before.run and _is_exchange(home, before) else None
    verdict = Verdict(reason="opted_out") if id_ in unwanted else recognition.verdict(id_, after)
    if verdict.people and not voices.is_own_throughout(voices.rows[id_], voiceprint.parts, voiceprint.seconds):
        return Learned(Verdict("tentative", reason="two_speakers"))
    if verdict.people and voiceprint.overlap >= OVERLAPPED:
        verdict = Verdict("tentative", reason="two_speakers")
    _add_cues(samples, -1, recognition.renewals(id_, verdict.people))
    _remember(home, recognition, unwanted)
    return Learned(verdict, None if id_ in unwanted else id_, calls, voices, recognition.unnamed())


def home_model(home: Home) -> str | None:
    """The speaker model that this home's voiceprints came from."""
    return next((sample.model for sample in home.samples.values()), None)


def _sample_of(home: Home, voiceprint: Voiceprint, directed: bool) -> Sample:
    id_, better = f"{home.serial:012}-{new_id()[:4]}", voiceprint.successor
    vector, steady = pack(voiceprint.vector), steadiness(voiceprint.parts)
    successor = Successor(better.model, pack(better.vector)) if better else None
    return Sample(id_, home.now, voiceprint.model, vector, voiceprint.seconds, directed, steady, successor=successor)


def _is_exchange(home: Home, before: Utterance) -> bool:
    return abs(home.now - before.at) <= _EXCHANGE


def _awaiting_a_name(home: Home) -> set[str]:
    """The samples that stand for the sender or the recipient of stored words."""
    return {party.sample for party in home.send(PartiesWanted()) if party.sample}


def _is_comparable(voiceprint: Voiceprint, kept: list[Sample]) -> bool:
    return not kept or (kept[0].model == voiceprint.model and len(kept[0].vector) == len(pack(voiceprint.vector)))


def _drop_opening_cues(samples: list[Sample], voices: Voices) -> None:
    """Drop the cues that background voices gave before the talk was recognised as TV or radio."""
    for row in range(len(samples))[-1 - _PROGRAMME :]:
        if voices.is_background[voices.voice_of[row]]:
            samples[row] = replace(samples[row], cues=())


def _note_cues(
    home: Home, words: str, samples: list[Sample], voices: Voices, before: Utterance | None
) -> tuple[str, ...]:
    """Add what the words suggest to the last of `samples`, and to the one it answers. Returns who was called."""
    sample, sentence = samples[-1], Sentence.of(words, people.all_names(home), home.language)
    named: dict[str, CueKind] = {}
    answered_to = _names_answered_to(home, samples, before)
    for found in find_cues(sentence):
        # "Hannah?" "Yes?" "Thanks, Henner." A second name for that voice would cast doubt on its first.
        is_misheard = any(rough_likeness(found.name, name, home.language) for name in answered_to)
        if person := people.overheard(home, found.name, found.kind != "refers" and not is_misheard, found.kind):
            named.setdefault(person.id, found.kind)
    cues = [(_own_cue(home, kind, person, sample, voices), person) for person, kind in named.items()]

    # Nobody answers or thanks themselves.
    if before and _is_exchange(home, before) and voices.same_voice(before.sample or "", sample.id) < 0.9:
        if not sentence.match("<speaks_for_another>"):
            cues += [("answered", person) for person in before.calls if person not in named]
        if (row := voices.rows.get(before.sample or "")) is not None and not voices.is_chatter[voices.voice_of[row]]:
            thanks = [(_LOOKS_BACK[kind], person) for person, kind in named.items() if kind in _LOOKS_BACK]
            _add_cues(samples, row, _unless_from_habit(home, thanks, row, voices))
    _add_cues(samples, -1, _unless_from_habit(home, cues, voices.rows[sample.id], voices))
    return tuple(person for person, kind in named.items() if kind in ("calls", "addresses"))


def _unless_from_habit(home: Home, cues: list[tuple[Cue, str]], row: int, voices: Voices) -> list[tuple[Cue, str]]:
    """Somebody who was renamed goes on answering to the old name. That must not get them its new bearer's messages."""
    alike = {
        person for person, voice in (*voices.holders.items(), *voices.pinned) if voices.shares[row, voice] >= _MAY_BE
    }
    return [
        (cue, person)
        for cue, person in cues
        if not (known := people.by_id(home, person))
        or alike.isdisjoint(each.id for each in people.earlier_bearers(home, known))
    ]


def _names_answered_to(home: Home, samples: list[Sample], before: Utterance | None) -> list[str]:
    cues = [cue for sample in samples if before and sample.id == before.sample for cue in sample.cues]
    return [name for cue, id_ in cues if cue == "answered" and (name := people.name_of(home, id_))]


def _add_cues(samples: list[Sample], row: int, cues: list[tuple[Cue, str]]) -> None:
    samples[row] = replace(samples[row], cues=(*samples[row].cues, *cues))


def _own_cue(home: Home, kind: CueKind, person: str, sample: Sample, voices: Voices) -> Cue:
    """What using a name says about the one who used it."""
    if kind not in ("introduces", "announces"):
        return "mentioned" if kind == "refers" else "addressed"
    row, holder = voices.rows[sample.id], voices.holders.get(person)
    if holder is not None and not (voices.belongs_to(voices.voice_of[row], person) and voices.matches_well(row)):
        return "contested"
    if holder is None and voices.voice_of[row] in voices.named and voices.matches_well(row):
        # Dad's "This is Hannah" presents her. And a name that messages wait for is probably somebody else's.
        is_awaited = Party(person) in home.send(RecipientsWanted(only_unheard=True))
        return "announced" if kind == "announces" or is_awaited else "introduced"
    return "introduced" if kind == "introduces" or sample.directed else "announced"


def _remember(home: Home, recognition: Recognition, unwanted: set[str]) -> None:
    owned = [
        sample if sample.owners == owners else replace(sample, owners=owners)
        for sample, owners in zip(recognition.samples, recognition.owners(), strict=True)
    ]
    needed = {owned[-1].id, *_awaiting_a_name(home)}
    thinned = sorted(thin(owned, recognition.voices, needed), key=lambda sample: sample.id)
    if succession.is_complete(thinned):
        thinned, home.needs_scrub = succession.handed_over(thinned), True
    kept = {each.id: each for each in thinned if each.id not in unwanted}
    for id_ in home.samples.keys() - kept.keys():
        home.samples.delete(id_)
        home.needs_scrub |= id_ in unwanted
    for id_, sample in kept.items():
        if (stored := home.samples.get(id_)) == sample:
            continue
        if stored and stored.owners == sample.owners:
            home.samples.update(id_, sample)
        else:
            home.samples.put(id_, sample, home.now + (CLAIMED_LIFE if sample.owners else UNCLAIMED_LIFE))
        for person in sample.owners:
            people.claim(home, home.people[person])
