"""Members' phone numbers and addresses. An adult vouches for each, and whoever writes from it is that member."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Literal

from relaycore.errors import BadInput, Refusal
from relaycore.household import channel_outbox, people
from relaycore.household.callers import digest
from relaycore.household.home import Home
from relaycore.household.records import Contact, Person
from relaycore.household.texts import cleaned
from relaycore.inputs import limits

#: How long an incoming text's or mail's id is kept, so that one which is delivered twice is answered once.
_ARRIVALS_KEPT = timedelta(days=30)


def of(home: Home, person: Person) -> list[Contact]:
    return [each for each in home.contacts.values() if each.person in person.ids]


def at(home: Home, channel: str, address: str) -> Contact | None:
    contact = home.contacts.get(channel_outbox.key_of(channel, address))
    return contact if contact and people.by_id(home, contact.person) else None


def with_address(home: Home, address: str) -> Contact | None:
    """On any channel, since the number that gets texts is also one that can phone."""
    return next((each for each in home.contacts.values() if at(home, each.channel, address) == each), None)


def require_working(home: Home, channel: str) -> None:
    if channel not in home.policy.channels:
        why = home.policy.channel_faults.get(channel, home.language.replies["no_channel"])
        raise Refusal("unavailable", home.language.say("cannot_send", why=why))


def spelt(home: Home, channel: str, address: str) -> str:
    """The address in the channel's standard form, so that two ways of writing it compare equal."""
    require_working(home, channel)
    try:
        return home.policy.channels[channel](cleaned(home, address, limits.ADDRESS_CHARACTERS))
    except BadInput as error:
        raise Refusal("bad_address", home.language.say("bad_address", why=error)) from error


def set_address(home: Home, person: Person, channel: str, address: str) -> Contact | None:
    """Set a member's address on a channel, or remove it if empty. Their first becomes their chosen one."""
    address = address.strip() and spelt(home, channel, address)
    if (taken := at(home, channel, address)) and taken.person not in person.ids:
        raise Refusal("address_taken", home.language.fill("address_is_taken", name=home.name_of(taken.person)))
    if taken:
        return taken
    own = of(home, person)
    for old in (each for each in own if each.channel == channel):
        home.contacts.delete(channel_outbox.key_of(channel, old.address))
    if not address:
        return None
    is_chosen = not own or any(each.is_chosen for each in own if each.channel == channel)
    contact = Contact(people.claim(home, person).id, channel, address, is_chosen, added_at=home.now)
    home.contacts.put(channel_outbox.key_of(channel, address), contact, None)
    # The welcome shows up a mistyped address before anything private goes there.
    channel_outbox.post_to(home, contact, home.language.say("letter_welcome", name=person.name))
    return contact


def choose(home: Home, person: Person, channel: str | None) -> None:
    """Where the member's receipts and approval requests go. None for nowhere."""
    own = of(home, person)
    if channel and all(each.channel != channel for each in own):
        raise Refusal("no_address", home.language.say("no_address", to=person.name))
    for each in own:
        home.contacts.put(
            channel_outbox.key_of(each.channel, each.address), replace(each, is_chosen=each.channel == channel), None
        )


def admit(home: Home, channel: str, address: str, arrival: str) -> Literal["new", "repeat", "too_many"]:
    """What has arrived is answered only if it is new, and its sender has not written too often today."""
    seen, today = _arrival_key(channel, arrival), f"wrote {digest(address)} {home.local_now.date()}"
    if seen in home.counts:
        return "repeat"
    # Two machines that answer each other would never stop.
    if home.counts.get(today, 0) >= limits.ARRIVALS_A_DAY:
        return "too_many"
    home.counts.put(seen, 1, home.now + _ARRIVALS_KEPT)
    home.counts.put(today, home.counts.get(today, 0) + 1, home.now + timedelta(days=1))
    return "new"


def was_unknown_at(home: Home, channel: str, address: str, moment: datetime | None) -> bool:
    contact = at(home, channel, address)
    return bool(moment and contact and contact.added_at and moment < contact.added_at)


def pass_over(home: Home, channel: str, arrival: str) -> None:
    """Have it count as a repeat from now on, though it was not answered."""
    home.counts.put(_arrival_key(channel, arrival), 1, home.now + _ARRIVALS_KEPT)


def _arrival_key(channel: str, arrival: str) -> str:
    return f"arrived {digest(f'{channel} {arrival}')}"
