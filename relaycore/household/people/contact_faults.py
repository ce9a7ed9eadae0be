"""What has gone wrong with a member's address, so that nothing to or from it is lost in silence."""

from dataclasses import replace
from datetime import timedelta

from relaycore.household import access, channel_outbox, contacts
from relaycore.household.home import Home
from relaycore.household.records import Contact

#: Why what is sent to an address does not arrive. Such a fault lasts until something does.
SENDING = ("refused", "unregistered", "unsubscribed")
#: Why something that came in a member's name was not acted on. Such a fault is shown for a while.
RECEIVING = ("unverified", "unreadable", "too_many", "wrong_pins")
_SHOWN_FOR = timedelta(days=3)
#: Anyone can forge a mail, so nobody is written to about the same fault more often than this.
_TOLD_EVERY = timedelta(days=1)


def record(home: Home, channel: str, address: str, fault: str) -> None:
    if not (contact := contacts.at(home, channel, address)):
        return
    key, is_known = channel_outbox.key_of(channel, address), contact.fault == fault and fault in SENDING
    home.contacts.put(key, contact := replace(contact, fault=fault, fault_at=home.now), None)
    if not is_known and (told := f"told {fault} {key}") not in home.counts:
        home.counts.put(told, 1, home.now + _TOLD_EVERY)
        _tell(home, contact)


def is_blocked(home: Home, channel: str, address: str) -> bool:
    contact = contacts.at(home, channel, address)
    return contact is not None and contact.fault in SENDING


def clear(home: Home, channel: str, address: str) -> None:
    """The address can be reached again."""
    if (contact := contacts.at(home, channel, address)) and contact.fault in SENDING:
        home.contacts.put(channel_outbox.key_of(channel, address), replace(contact, fault=None, fault_at=None), None)


def describe(home: Home, contact: Contact) -> str | None:
    """What is wrong with it and what would help, in the family's words."""
    if not (contact.fault and contact.fault_at):
        return None
    if contact.fault in RECEIVING and home.now - contact.fault_at > _SHOWN_FOR:
        return None
    return home.say(f"address_{contact.fault}", name=home.name_of(contact.person), address=contact.address)


def _tell(home: Home, faulty: Contact) -> None:
    """Write to its owner and the adults, but never to that address: it may have been forged, or want no more."""
    for person in list(home.people.values()):
        chosen = channel_outbox.chosen_by(home, person.id)
        is_concerned = faulty.person in person.ids or person.role in access.GROWN_UPS
        # It is not worth a phone call, at an hour that a forger may choose.
        can_be_told = chosen and chosen != faulty and chosen.fault not in SENDING and chosen.channel != "call"
        if is_concerned and chosen and can_be_told and (text := describe(home, faulty)):
            channel_outbox.post_to(home, chosen, text)
