"""Forgetting."""

from relaycore.household import messages
from relaycore.household.home import Home
from relaycore.household.records import Person


def forget_voice(home: Home, person: Person) -> None:
    for sample in home.samples.values():
        if sample.owner in person.ids:
            home.samples.delete(sample.id)
    home.needs_scrub = True


def forget_all_voices(home: Home) -> None:
    for sample in home.samples:
        home.samples.delete(sample)
    home.needs_scrub = True


def forget_member(home: Home, person: Person) -> None:
    forget_voice(home, person)
    for message in home.messages.values():
        if any(party and party.person in person.ids for party in (message.sender, message.recipient)):
            messages.erase(home, message)
    home.people.delete(person.id)
