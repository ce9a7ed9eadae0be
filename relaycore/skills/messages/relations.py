"""Who "my husband" or "the babysitter" is. Each speaker is asked once, and it holds for them alone."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from relaycore.errors import Refusal
from relaycore.household import erasure, people
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.records import Person
from relaycore.household.signals import Disowned, TopicsWanted
from relaycore.inputs import limits
from relaycore.language.recipients.descriptions import Description, description_in
from relaycore.skills.messages.records import RELATIONS, Relation

#: For each speaker, and the most people that one relation, such as "the twins", may stand for.
MOST_RELATIONS, MOST_PEOPLE = 40, 8


@dataclass(frozen=True, repr=False)
class Related:
    text: str
    relation: str
    names: list[str]
    #: Whom it stood for until now.
    former_names: list[str]


def of(home: Home, caller: Caller, key: str) -> list[Person]:
    """Empty unless the caller has said who it is, and all of them are still known."""
    ids = [id_ for relation in _own(home, caller).values() if relation.key == key for id_ in relation.people]
    found = [people.by_id(home, each) for each in ids]
    return list(dict.fromkeys(filter(None, found))) if all(found) else []


def remember(home: Home, caller: Caller, words: str, names: list[str]) -> Related:
    """With no names, the relation is forgotten."""
    description = _checked(home, words)
    former = [each.name for each in of(home, caller, description.key)]
    for key, relation in _own(home, caller).items():
        # One whose person has been dropped, as a name that nobody claimed is, makes room too.
        if relation.key == description.key or not of(home, caller, relation.key):
            erasure.erase(home, RELATIONS, key)
    if not names:
        reply = "relation_forgotten" if former else "relation_unknown"
        return Related(home.say(reply, relation=description.words), description.words, [], former)
    if len(names) > MOST_PEOPLE or len(_own(home, caller)) >= MOST_RELATIONS:
        raise Refusal("too_many", home.say("too_many_relations", relations=MOST_RELATIONS, people=MOST_PEOPLE))
    meant = [*dict.fromkeys(people.recipient(home, each, was_heard=caller.is_conversing) for each in names)]
    if any(caller.is_person(each.id) for each in meant):
        raise Refusal("bad_name", home.say("relation_is_oneself", relation=description.words))
    relation = Relation(caller.person.id, description.key, tuple(each.id for each in meant), caller.turn)
    home[RELATIONS].put(f"{relation.speaker} {relation.key}", relation, None)
    names = [each.name for each in meant]
    text = home.say("relation_saved", relation=description.words, names=home.language.series(names))
    return Related(text, description.words, names, former)


def topic_of(key: str) -> str:
    """The sort of topic that tells the grammar whom the speaker means by this relation."""
    return f"relation {key}"


def topics(home: Home, signal: TopicsWanted) -> Iterator[tuple[str, Iterable[str]]]:
    if caller := signal.caller:
        for relation in _own(home, caller).values():
            yield topic_of(relation.key), [each.name for each in of(home, caller, relation.key)]


def disown(home: Home, signal: Disowned) -> None:
    for key, relation in home[RELATIONS].items():
        if relation.turn in signal.turns:
            erasure.erase(home, RELATIONS, key)


def _own(home: Home, caller: Caller) -> dict[str, Relation]:
    """Two members who were merged may each have had the same relation. The one under their present id stands."""
    own = [(key, each) for key, each in home[RELATIONS].items() if caller.is_person(each.speaker)]
    return dict(
        {each.key: (key, each) for key, each in sorted(own, key=lambda pair: pair[1].speaker == caller.id)}.values()
    )


def _checked(home: Home, words: str) -> Description:
    description = description_in(words, home.language) if len(words) <= limits.NAME_CHARACTERS else None
    if description is None or not description.key:
        raise Refusal("bad_relation", home.say("bad_relation"))
    return description
