"""Finds people by an id or a name, and lists their names. It changes nothing."""

from relaycore.errors import Refusal
from relaycore.household.home import Home
from relaycore.household.records import Person
from relaycore.household.signals import PartiesWanted
from relaycore.household.texts import is_id
from relaycore.language import names
from relaycore.language.pronouncing import respelt
from relaycore.language.recipients.members import Member


def by_id(home: Home, person: str | None) -> Person | None:
    return home.person(person)


def name_of(home: Home, person: str | None) -> str | None:
    return found.name if (found := by_id(home, person)) else None


def all_names(home: Home) -> tuple[str, ...]:
    """Every name that means somebody. Those of members and of known voices come first."""
    return tuple(name for person in _members_first(home) for name in home.names_meaning(person))


def present_names(home: Home) -> tuple[str, ...]:
    """The names to offer, which leaves out those from before a rename."""
    return tuple(name for person in _members_first(home) for name in person.names)


def likely_names(home: Home) -> tuple[str, ...]:
    """The names to listen out for: the household's, how they are said, and the family titles that it may yet use."""
    known = all_names(home)
    titles = [each.name for each in home.language.vocabulary.titles]
    said_as = {name: names.written(respelling) for name, respelling in respellings(home).items()}
    hints = (hint for name in known for hint in (name, said_as.get(name)) if hint)
    return (*hints, *(title for title in titles if not names.same_names(title, known, home.language)))


def speakable(home: Home, text: str) -> str:
    """The text as a voice should be given it, with each name as it sounds."""
    return home.language.speakable(respelt(text, respellings(home)))


def respellings(home: Home) -> dict[str, str]:
    """How each name sounds, if an adult has said."""
    return {each.name: each.said_as for each in home.people.values() if each.said_as}


def called(home: Home, name: str) -> list[Person]:
    """Everybody who may be meant by this name, however it is spelt."""
    matches = names.same_names(name, (*all_names(home), *respellings(home).values()), home.language)
    return [each for each in home.people.values() if {*home.names_meaning(each), each.said_as} & set(matches)]


def spelt(home: Home, name: str) -> list[Person]:
    """As `called`, for a name that was typed. An id or the very spelling tells apart two who sound the same."""
    if is_id(name):
        return list(filter(None, [by_id(home, name)]))
    wanted = " ".join(name.split()).casefold()
    return [each for each in home.people.values() if wanted in map(str.casefold, each.names)] or called(home, name)


def member(home: Home, name: str) -> Person:
    people = spelt(home, name)
    if is_id(name) and not people:
        raise Refusal("unknown_member", home.language.say("member_is_gone"))
    if len(people) != 1:
        known = ", ".join(sorted(person.name for person in people or home.people.values()))
        raise Refusal(
            "unknown_member",
            home.language.fill("not_one_member", name=repr(name), names=known or home.language.fill("no_members_yet")),
        )
    return people[0]


def earlier_bearers(home: Home, person: Person) -> list[Person]:
    """The others who had one of this person's names before they were renamed."""
    return [
        each
        for each in home.people.values()
        if each.id != person.id
        and any(names.same_names(name, each.former_names, home.language) for name in person.names)
    ]


def expected(home: Home) -> list[Person]:
    """Members, known voices, and those whom a message names. Any other name was only overheard."""
    named = {party.person for party in home.send(PartiesWanted())}
    return [each for each in home.people.values() if not home.people.expiry(each.id) or each.id in named]


def addressable(home: Home) -> list[Member]:
    """Those whom a misheard name may have meant."""
    known = dict.fromkeys([*expected(home), *(each for each in home.people.values() if each.is_distinct)])
    return [
        Member(
            home.names_meaning(each),
            each.said_as,
            each.heard_as,
            each.is_distinct and home.people.expiry(each.id) is not None,
        )
        for each in known
    ]


def _members_first(home: Home) -> list[Person]:
    return sorted(home.people.values(), key=lambda person: (home.people.expiry(person.id) is not None, person.name))
