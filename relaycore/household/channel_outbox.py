"""The queue of texts and mail to members. Each is queued in the same commit as what it reports, so none is lost."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from relaycore.household import people
from relaycore.household.callers import digest
from relaycore.household.home import Home, new_id
from relaycore.household.records import Contact, Person, QueuedLetter
from relaycore.household.signals import Signal

#: News that could not be sent for this long is stale.
_LIFE = timedelta(hours=24)
#: The first wait is longer than any send may take, so that no other server sends the same letter meanwhile.
_FIRST_RETRY, _SLOWEST_RETRY = timedelta(minutes=1), timedelta(minutes=30)


@dataclass(frozen=True)
class LetterTried(Signal[None]):
    """The channel's service has accepted the letter with this key, or has not."""

    key: str
    is_sent: bool


def key_of(channel: str, address: str) -> str:
    return digest(f"{channel} {address}")


def chosen_by(home: Home, person: str | None) -> Contact | None:
    member = people.by_id(home, person)
    chosen = (each for each in home.contacts.values() if each.is_chosen and member and each.person in member.ids)
    return next(chosen, None)


def post(home: Home, person: str | None, text: str, leads_to_board: bool = False) -> None:
    """Queue a text for the channel that the member chose, if they chose one."""
    url = home.policy.board_url
    if contact := chosen_by(home, person):
        # The URL is no sign-in link: whoever can read a mailbox must not be able to approve.
        post_to(home, contact, f"{text} {url}" if leads_to_board and url else text)


def post_to(home: Home, contact: Contact, text: str, until: datetime | None = None) -> str:
    """Gives the letter's key. One that holds somebody's words must fade with them, at `until`."""
    named = tuple(each.id for each in home.people.values() if each.is_named_in(text))
    letter = QueuedLetter(key_of(contact.channel, contact.address), text, home.now, people=named)
    home.letters.put(key := f"{home.serial:012}-{new_id()}", letter, until or home.now + _LIFE)
    return key


def take_due(home: Home) -> tuple[str, Contact, str] | None:
    """The key, address and text of one to send now. Its retry is booked first, in case the sender dies."""
    for key, letter in list(home.letters.items()):
        contact = home.contacts.get(letter.contact)
        if contact is None:
            home.letters.delete(key)
        elif letter.due <= home.now and contact.channel in home.policy.channels:
            wait = min(_FIRST_RETRY * 2 ** min(letter.attempts, 8), _SLOWEST_RETRY)
            home.letters.update(key, replace(letter, due=home.now + wait, attempts=letter.attempts + 1))
            return key, contact, letter.text
    return None


def settle(home: Home, key: str, is_sent: bool, may_retry: bool) -> None:
    """Record what came of one try. A letter that stays has its retry booked already."""
    if key in home.letters:
        if not may_retry:
            drop(home, key)
        home.send(LetterTried(key, is_sent))


def drop(home: Home, key: str) -> None:
    home.letters.delete(key)


def drop_about(home: Home, person: Person) -> None:
    """Drop the letters whose text names the person. Those that an older version queued do not list their `people`."""
    for key, letter in home.letters.items():
        if person.is_named_in(letter.text):
            home.letters.delete(key)
