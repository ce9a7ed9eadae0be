"""What became of a message, as its sender is told. A receipt never holds the message's words."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.records import Party
from relaycore.skills.messages.messages import in_order, party_name
from relaycore.skills.messages.records import Message

Outcome = Literal["waiting", "held", "heard", "collected", "faded"]


@dataclass(frozen=True)
class Receipt:
    text: str
    message_id: str
    recipient: str
    outcome: Outcome
    at: datetime | None
    #: Tells apart the receipts of one message. Empty while nothing has happened yet.
    key: str = ""


def of(home: Home, message: Message) -> list[Receipt]:
    """One for each person who heard it or, if nobody has, one that says why."""

    def receipt(outcome: Outcome, party: Party | None, at: datetime | None, key: str = "") -> Receipt:
        name, moment = party_name(home, party), at and home.say_moment(at)
        reply = "status_waiting_everyone" if (outcome, party) == ("waiting", None) else f"status_{outcome}"
        return Receipt(home.language.say(reply, to=name, moment=moment), message.id, name, outcome, at, key)

    if message.hearings:
        return [
            receipt("collected" if each.by_agent else "heard", Party(each.person), each.at, each.person)
            for each in message.hearings
        ]
    if message.fades_at <= home.now:
        return [receipt("faded", message.recipient, message.fades_at, "faded")]
    if message.not_before and message.not_before > home.now:
        return [receipt("held", message.recipient, message.not_before)]
    return [receipt("waiting", message.recipient, None)]


def untold(home: Home, caller: Caller) -> list[Receipt]:
    sent = [message for message in in_order(home) if caller.is_party(message.sender)]
    # Wording a receipt takes time, and nearly all have been told.
    sent = [each for each in sent if not _keys(each) <= set(each.told)]
    return [each for message in sent for each in of(home, message) if each.key and each.key not in message.told]


def _keys(message: Message) -> set[str]:
    return {each.person for each in message.hearings} or {"faded"}
