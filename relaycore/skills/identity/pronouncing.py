"""How a member's name is said, as an adult tells the device."""

import re
from dataclasses import dataclass

from relaycore.errors import Refusal
from relaycore.household import people
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.records import Person
from relaycore.language import names
from relaycore.language.templates import fold

#: "S H I V" or "S-H-I-V".
_SPELT_OUT = re.compile(r"[^\W\d_](?:[ ,.-]+[^\W\d_])+")


@dataclass(frozen=True)
class Pronounced:
    text: str
    name: str
    #: The respelling before this one, which "cancel that" puts back. Empty if there was none.
    before: str


def pronounce(home: Home, caller: Caller, name: str, said_as: str) -> Pronounced:
    person, said_as = _meant(home, name) if name else caller.person, said_as.strip(' .!?"“”')
    respelling = fold(said_as) if _SPELT_OUT.fullmatch(said_as) else said_as.replace(",", "")
    if respelling.casefold() == person.name.casefold():
        # A recogniser that knows the name writes it the same however it is said.
        raise Refusal("bad_name", home.say("respelling_is_the_name"))
    changed = people.pronounce(home, person.id, respelling)
    text = home.say(
        "pronounced" if changed.said_as else "pronounced_as_written", name=person.name, said_as=changed.said_as
    )
    return Pronounced(text, person.name, person.said_as or "")


def _meant(home: Home, name: str) -> Person:
    """The name is one that the device says wrongly, so it may well have heard it wrongly too."""
    if not people.spelt(home, name):
        alike = [each for each in people.addressable(home) if names.confusable(name, each.spellings, home.language)]
        name = alike[0].name if len(alike) == 1 else name
    return people.member(home, name)
