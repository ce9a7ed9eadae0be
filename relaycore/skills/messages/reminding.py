"""What another skill uses to pass a reminder on, as a message that is left with no caller present."""

from dataclasses import dataclass, replace
from datetime import datetime

from relaycore.household.callers import Caller
from relaycore.household.home import Home, new_id
from relaycore.household.records import Party, Words
from relaycore.skills.messages import delivery, messages, receipts
from relaycore.skills.messages.receipts import Outcome
from relaycore.skills.messages.records import MESSAGES, Message
from relaycore.skills.messages.signals import Heard

__all__ = ["Heard", "State", "leave", "note_told", "state", "withdraw"]


@dataclass(frozen=True)
class State:
    outcome: Outcome
    #: When it was last heard, or when it faded.
    at: datetime | None
    #: The ids of those who have heard it.
    heard_by: tuple[str, ...]


def leave(
    home: Home,
    text: str,
    sender: str | None,
    recipient: str | None,
    wants_receipts: bool = True,
    fades_at: datetime | None = None,
    note: str = "",
) -> str:
    """Leave a reminder that is due now, and give its id. With no recipient, it is for everyone but the sender.

    It fades as a message does, or at `fades_at` if that is sooner. One for its own sender never has receipts.
    The `note` is a sentence that is said after it.
    """
    fades_at = min(filter(None, [home.now + home.policy.message_life, fades_at]))
    to = Party(recipient) if recipient else None
    message = Message(new_id(), home.serial, Party(sender), to, home.now, fades_at, is_reminder=True)
    message = replace(message, has_receipts=wants_receipts and not messages.is_for_its_sender(home, message))
    messages.store(home, message, Words(text, note=note or None))
    return message.id


def state(home: Home, id_: str) -> State | None:
    """None once it has been withdrawn, or a week after it faded."""
    if (message := home[MESSAGES].get(id_)) is None:
        return None
    latest = receipts.of(home, message)[-1]
    return State(latest.outcome, latest.at, tuple(each.person for each in message.hearings))


def note_told(home: Home, caller: Caller, id_: str) -> None:
    """This turn tells its sender what became of it, so no receipt need be added."""
    if message := home[MESSAGES].get(id_):
        delivery.reserve(home, caller, "", [], [each for each in receipts.of(home, message) if each.key])


def withdraw(home: Home, id_: str) -> bool:
    """Whether it was still to be heard. One for everyone is withdrawn from those who have not heard it."""
    message = home[MESSAGES].get(id_)
    if message is None or id_ not in home.words or (message.recipient and message.hearings):
        return False
    messages.erase(home, message)
    return True
