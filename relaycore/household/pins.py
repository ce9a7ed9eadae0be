"""Members' PINs for phoning the house. A number can be faked, so only a PIN says who is calling.

The hub draws them, so that none is easy to guess, and no member's is a slip of the finger away from another's.
"""

import secrets
from datetime import timedelta

from relaycore.errors import Refusal
from relaycore.household import people
from relaycore.household.callers import digest
from relaycore.household.home import Home
from relaycore.household.kinds import PINS
from relaycore.household.people import contact_faults
from relaycore.household.records import Contact, Person, Pin

DIGITS = 6
#: How many wrong tries lock a number, for the rest of how many days from the first. A right one forgives none, or a
#: member could go on guessing at another's.
_MOST_WRONG = {1: 5, 30: 15}
_WRONG = "wrong pins "


def has_one(home: Home, person: Person) -> bool:
    return any(each.person in person.ids for each in home[PINS].values())


def make(home: Home, person: Person) -> str:
    """Replace the member's PIN, and unlock every number. Only its hash is kept, so it can be shown just this once."""
    while digest(pin := f"{secrets.randbelow(10**DIGITS):0{DIGITS}}") in home[PINS]:
        pass
    remove(home, person)
    home[PINS].put(digest(pin), Pin(people.claim(home, person).id), None)
    for key in [each for each in home.counts if each.startswith(_WRONG)]:
        home.counts.delete(key)
    return pin


def remove(home: Home, person: Person) -> None:
    for key, pin in home[PINS].items():
        if pin.person in person.ids:
            home[PINS].delete(key)


def holder(home: Home, number: Contact, typed: str) -> Person | None:
    """Whose PIN it is, since two members may share a phone. A wrong one is counted, and a locked number is refused."""
    keys = {days: f"{_WRONG}{days} {digest(number.address)}" for days in _MOST_WRONG}

    def is_locked() -> bool:
        return any(home.counts.get(key, 0) >= _MOST_WRONG[days] for days, key in keys.items())

    if is_locked():
        raise Refusal("too_many_attempts", home.say("phone_locked"))
    if (pin := home[PINS].get(digest(typed))) and (person := people.by_id(home, pin.person)):
        return person
    for days, key in keys.items():
        home.counts.put(key, home.counts.get(key, 0) + 1, home.counts.expiry(key) or home.now + timedelta(days=days))
    if is_locked():
        contact_faults.record(home, number.channel, number.address, "wrong_pins")
    return None
