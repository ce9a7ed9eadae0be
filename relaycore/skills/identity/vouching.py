"""A signed-in adult says who spoke. That is a cue on the utterance's sample, which the next turn weighs."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Annotated

from pydantic import Field

from relaycore.errors import Refusal
from relaycore.household import erasure, people
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.records import Person
from relaycore.household.signals import Vouched
from relaycore.household.speakers import voice_counts
from relaycore.household.speakers.learning import UNCLAIMED_LIFE
from relaycore.skill import tool
from relaycore.skills.identity import corrections
from relaycore.skills.identity.turns import TURNS, SpokenTurn, Vouching
from relaycore.voices.samples import Cue, Sample

#: An outsider's sample is kept this much longer, in case the tap was a slip.
_TIME_TO_UNDO = timedelta(minutes=10)


@tool(who="grown_up", signed_in=True, effect="erases")
def vouch_for_voice(
    home: Home,
    caller: Caller,
    sample_id: str,
    member_id: Annotated[str | None, Field(description="Null for nobody from here.")],
    relearn: Annotated[bool, Field(description="Agrees to erase the voice that it was mistaken for.")] = False,
) -> str:
    """For a signed-in grown-up alone: say whose a recent utterance was."""
    spoken, person = _spoken(home, sample_id), None if member_id is None else _learnable(home, member_id)
    was_wrong = is_wrong(home, spoken, person)
    # A second tap changes nothing.
    if spoken.vouching is None or by_ids(home, [spoken.vouching.person]) != by_ids(home, [member_id]):
        _vouch(home, sample_id, person, relearn)
    return _outcome(home, sample_id, person, was_wrong)


@tool(who="grown_up", signed_in=True)
def undo_vouching(home: Home, caller: Caller, sample_id: str) -> str:
    """For a signed-in grown-up alone: take back what was said of an utterance."""
    said, vouching = [home.say("vouch_undone")], _spoken(home, sample_id).vouching
    _retract(home, sample_id)
    if vouching and vouching.relearned:
        said.append(home.say("vouch_still_afresh", names=_names(home, vouching.relearned)))
    return " ".join(said)


def mistaken_for(home: Home, sample_id: str, person: Person | None) -> list[Person]:
    """Those whose voices must be learned afresh, if the utterance was really this person's, or an outsider's."""
    spoken = home[TURNS][sample_id]
    if not is_wrong(home, spoken, person):
        return []
    # A voice that has been learned afresh since then had no part in the mistake.
    oldest = home.samples.derived(_oldest_by_owner)
    return [each for each in by_ids(home, spoken.taken_for) if each.id in oldest and oldest[each.id] <= sample_id]


def _oldest_by_owner(samples: Mapping[str, Sample]) -> dict[str, str]:
    return {owner: id_ for id_ in sorted(samples, reverse=True) for owner in samples[id_].owners}


def is_wrong(home: Home, spoken: SpokenTurn, person: Person | None) -> bool:
    """Whether the turn was confirmed as somebody other than this person."""
    return bool(spoken.taken_for) and person not in by_ids(home, spoken.taken_for)


def by_ids(home: Home, ids: Iterable[str | None]) -> list[Person]:
    """Some may have been merged or forgotten since their ids were stored."""
    return [*dict.fromkeys(person for id_ in ids if (person := people.by_id(home, id_)))]


def _vouch(home: Home, sample_id: str, person: Person | None, may_relearn: bool) -> None:
    spoken = home[TURNS][sample_id]
    if sample_id not in home.samples and not is_wrong(home, spoken, person):
        raise Refusal("no_such_sample", home.say("vouch_is_gone"))
    mistaken = tuple(each.id for each in mistaken_for(home, sample_id, person))
    if mistaken and not may_relearn:
        raise Refusal("needs_relearning", home.say("vouch_needs_relearning", names=_names(home, mistaken)))
    _retract(home, sample_id)
    gave_name = person is not None and not voice_counts.prints_kept(home).get(person)
    if mistaken:
        _relearn(home, mistaken, sample_id)
    if is_wrong(home, spoken, person):
        corrections.take_back(home, [spoken.turn])
    if (sample := home.samples.get(sample_id)) and person:
        _require_no_other_owner(home, sample, person)
        cues: list[tuple[Cue, str]] = [("vouched", person.id), *(("mistaken", each) for each in mistaken)]
        home.samples.update(sample_id, replace(sample, cues=(*sample.cues, *cues)))
    elif sample:
        home.samples.put(sample_id, replace(sample, cues=()), home.now + _TIME_TO_UNDO)
    vouching = Vouching(person.id if person else None, gave_name, mistaken)
    home[TURNS].update(sample_id, replace(home[TURNS][sample_id], vouching=vouching))
    home.send(Vouched(spoken.turn))


def _require_no_other_owner(home: Home, sample: Sample, person: Person) -> None:
    """A cue on a sample of another's voice would give that voice a second name, and with it this person's messages.

    Nor is that voice erased, as it made no mistake. Without it, its owner would pass for this person.
    """
    if sample.owners and person.id not in sample.owners:
        raise Refusal("too_alike", home.say("vouch_too_alike", name=person.name, names=_names(home, sample.owners)))


def _relearn(home: Home, mistaken: Collection[str], sample_id: str) -> None:
    """Erase those voices, but not this sample, nor those that adults have said are other people's."""
    spared = [
        (each, home.samples.expiry(each.id))
        for each in home.samples.values()
        if each.id == sample_id or any(cue == "vouched" and about not in mistaken for cue, about in each.cues)
    ]
    erasure.erase_voiceprints(home, mistaken)
    for sample, expiry in spared:
        cues = tuple(each for each in sample.cues if each[1] not in mistaken)
        kept = replace(_not_owned_by(sample, mistaken), cues=cues)
        home.samples.put(kept.id, kept, expiry if kept.owners else home.now + UNCLAIMED_LIFE)


def _retract(home: Home, sample_id: str) -> None:
    """Take back an adult's answer, if there is one, and any name that a voice had from that alone."""
    spoken = home[TURNS][sample_id]
    if (vouching := spoken.vouching) is None:
        return
    home[TURNS].update(sample_id, replace(spoken, vouching=None))
    person, sample = people.by_id(home, vouching.person), home.samples.get(sample_id)
    if sample and person:
        was_theirs = person in by_ids(home, [*spoken.taken_for, *spoken.resembles])
        sample = replace(sample, cues=tuple(each for each in sample.cues if each[0] not in ("vouched", "mistaken")))
        home.samples.update(sample_id, sample if was_theirs else _not_owned_by(sample, person.ids))
    elif sample:
        home.samples.put(sample_id, sample, home.now + UNCLAIMED_LIFE)
    if person and vouching.gave_name:
        _unname(home, person, since=sample_id)


def _unname(home: Home, person: Person, since: str) -> None:
    """Unless their voice has other proof by now, it is nobody's again, and so are the turns taken for them since."""
    proof = {("introduced", person.id), ("vouched", person.id)}
    if any(proof & set(each.cues) for each in home.samples.values()):
        return
    for sample in home.samples.values():
        if person.id in sample.owners:
            home.samples.update(sample.id, _not_owned_by(sample, person.ids))
    later = [each for key, each in home[TURNS].items() if key > since and person in by_ids(home, each.taken_for)]
    corrections.take_back(home, [each.turn for each in later])


def _outcome(home: Home, sample_id: str, person: Person | None, was_wrong: bool) -> str:
    vouching = home[TURNS][sample_id].vouching
    if person is None:
        said = [home.say("vouched_nobody")]
    else:
        said = [home.say("vouched", name=person.name) if sample_id in home.samples else home.say("vouched_too_late")]
    if vouching and vouching.relearned:
        said.append(home.say("vouch_afresh", names=_names(home, vouching.relearned)))
    if was_wrong:
        said.append(home.say("vouch_taken_back"))
    return " ".join(said)


def _spoken(home: Home, sample_id: str) -> SpokenTurn:
    if spoken := home[TURNS].get(sample_id):
        return spoken
    raise Refusal("no_such_sample", home.say("vouch_is_gone"))


def _learnable(home: Home, member_id: str) -> Person:
    if (person := people.by_id(home, member_id)) is None:
        raise Refusal("unknown_member", home.say("member_is_gone"))
    if not person.learn_voice:
        raise Refusal("opted_out", home.say("vouch_opted_out", name=person.name))
    return person


def _not_owned_by(sample: Sample, ids: Collection[str]) -> Sample:
    return replace(sample, owners=tuple(each for each in sample.owners if each not in ids))


def _names(home: Home, ids: Iterable[str]) -> str:
    return home.language.series([each.name for each in by_ids(home, ids)])
