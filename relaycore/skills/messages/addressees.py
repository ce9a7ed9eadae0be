"""Whom a recipient's words mean: an id, a name, a group such as "the kids", or a relation such as "my husband"."""

from collections.abc import Sequence

from relaycore.errors import Refusal
from relaycore.household import people
from relaycore.household.access import GROWN_UPS
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.records import Person, Role
from relaycore.household.texts import is_id
from relaycore.inputs import limits
from relaycore.language.names import written
from relaycore.language.recipients.descriptions import AllBut, Description, Group, all_but_in, description_in
from relaycore.language.sentence import Sentence
from relaycore.skills.messages import relations

#: The code of the refusal that asks who a relation is. The answer is remembered, and the call is made again.
UNKNOWN_RELATION = "unknown_relation"
_LONGEST_ALL_BUT = 4 * limits.NAME_CHARACTERS
_ROLES: dict[Group, tuple[Role, ...]] = {"children": ("child",), "grown_ups": GROWN_UPS}


def named(home: Home, caller: Caller, words: str, is_new: bool = False) -> list[Person] | None:
    """Those whom something is being left for, or None for everyone. A name that is new to the house is kept."""
    if people.means_everyone(home, words):
        return None
    if is_id(words):
        return [people.member(home, words)]
    if found := described(home, caller, words):
        return found
    if is_new and caller.is_signed_in:
        return [_somebody_else(home, words)]
    return [people.recipient(home, words, is_new, caller.is_conversing)]


def all_named(home: Home, caller: Caller, recipients: Sequence[str], is_new: bool = False) -> list[Person] | None:
    """As `named`, for several. Each person is there once, however many of the words mean them."""
    found = [named(home, caller, each, is_new) for each in recipients]
    if not any(found):
        return None
    return [*{person.id: person for each in found for person in each or everyone_else(home, caller)}.values()]


def everyone_else(home: Home, caller: Caller) -> list[Person]:
    members = (each for each in home.people.values() if not home.people.expiry(each.id))
    return sorted((each for each in members if not caller.is_person(each.id)), key=lambda each: each.name)


def ids_of(home: Home, caller: Caller, words: str) -> set[str] | None:
    """As `named`, to look up what was left. A name that nobody has gives no ids, and is not kept."""
    if people.means_everyone(home, words):
        return None
    found = people.spelt(home, words) if is_id(words) else described(home, caller, words) or people.called(home, words)
    return {id_ for each in found for id_ in each.ids}


def spoken(home: Home, caller: Caller, words: str) -> str:
    """The words as the house says them: "Dad" for "my husband"."""
    if people.means_everyone(home, words):
        return home.language.replies["everyone"]
    if is_id(words):
        return home.name_of(words)
    names = [each.name for each in described(home, caller, words)]
    return home.language.series(names, "or") if names else written(words[: limits.NAME_CHARACTERS])


def described(home: Home, caller: Caller, words: str) -> list[Person]:
    """Those whom a group or a relation stands for. It is empty only if the words are neither, as a name is."""
    if len(words) <= _LONGEST_ALL_BUT and (all_but := all_but_in(words, home.language)):
        return _all_but(home, caller, all_but)
    description = description_in(words, home.language) if len(words) <= limits.NAME_CHARACTERS else None
    if description is None or (not description.has_determiner and people.called(home, words)):
        return []
    if known := relations.of(home, caller, description.key):
        return known
    if description.group and description.is_plain_for(caller.people[0].name if caller.people else None, home.language):
        return _in_group(home, caller, description, description.group)
    raise Refusal(UNKNOWN_RELATION, home.say("ask_relation", relation=description.words))


def _somebody_else(home: Home, name: str) -> Person:
    """For a sender who saw the members listed, and chose none of them. Their "Dad" is not the household's."""
    if Sentence(name[: limits.NAME_CHARACTERS], (), home.language).search("<word> <conjunction> <word>"):
        raise Refusal("bad_name", home.say("one_new_name"))
    person = people.recipient(home, name, is_new=True)
    if not home.people.expiry(person.id):
        raise Refusal("ambiguous_recipient", home.say("new_name_is_taken", name=written(name), to=person.name))
    return person


def _all_but(home: Home, caller: Caller, all_but: AllBut) -> list[Person]:
    is_everyone = people.means_everyone(home, all_but.group)
    if not (group := everyone_else(home, caller) if is_everyone else described(home, caller, all_but.group)):
        return []
    for name in all_but.left_out:
        # If it was misheard, the very person who must not hear the message would get it.
        if not (left_out := described(home, caller, name) or people.called(home, name)):
            raise Refusal("unknown_exception", home.say("unknown_exception", name=written(name)))
        group = [each for each in group if each not in left_out]
    if not group:
        raise Refusal("empty_group", home.say("nobody_is_left"))
    return group


def _in_group(home: Home, caller: Caller, description: Description, group: Group) -> list[Person]:
    members = sorted((each for each in home.people.values() if each.role in _ROLES[group]), key=lambda each: each.name)
    if others := [each for each in members if not caller.is_person(each.id)]:
        return others
    raise Refusal("empty_group", home.say("group_is_only_you" if members else f"no_{group}", group=description.words))
