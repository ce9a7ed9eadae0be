"""What became of a message, as its sender is told. A receipt never holds the message's words."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.records import Party
from relaycore.skills.messages import delays
from relaycore.skills.messages.messages import party_name, sent_by
from relaycore.skills.messages.records import Message

Outcome = Literal["waiting", "held", "heard", "collected", "faded"]
#: The key of the receipt which says that a message is stuck.
STUCK = "stuck"
#: After this long, the sender is told that once without asking.
_PATIENCE = timedelta(hours=3)


@dataclass(frozen=True)
class Receipt:
    text: str
    message_id: str
    recipient: str
    outcome: Outcome
    at: datetime | None
    #: Tells apart the receipts of one message. Empty while there is nothing to tell unasked.
    key: str = ""
    #: Why it still waits, and what would help. `text` ends with it.
    why: str | None = None


def of(home: Home, message: Message, asker: Caller | None = None) -> list[Receipt]:
    """One for each person who heard it or, if nobody has, one that says why, as far as the asker may know."""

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
    waiting, delay = receipt("waiting", message.recipient, None), delays.of(home, asker, message) if asker else None
    key = STUCK if _was_told_wrongly(message) or (delay and delay.is_stuck) else ""
    if delay is None:
        return [replace(waiting, key=key)]
    return [replace(waiting, text=f"{waiting.text} {delay.text}", key=key, why=delay.text)]


def untold(home: Home, caller: Caller) -> list[Receipt]:
    sent = sent_by(home, caller)
    # Wording a receipt takes time, and nearly all have been told.
    news = [(message, keys) for message in sent if (keys := _keys(home, message) - set(message.told))]
    return [each for message, keys in news for each in of(home, message, caller) if each.key in keys]


def is_open(home: Home, message: Message) -> bool:
    """Whether it still waits, or its sender has yet to hear how it ended."""
    is_waiting = not message.hearings and message.fades_at > home.now
    return is_waiting or _keys(home, message).isdisjoint(message.told)


def _keys(home: Home, message: Message) -> set[str]:
    """Those of the receipts that its sender may be due."""
    if message.hearings:
        return {each.person for each in message.hearings}
    if message.fades_at <= home.now:
        return {"faded"}
    is_late = home.now - message.due_at >= _PATIENCE
    return {STUCK} if is_late or _was_told_wrongly(message) else set()


def _was_told_wrongly(message: Message) -> bool:
    """Whether the sender of this unheard message was told that it had been heard, before a voice was corrected."""
    return bool(set(message.told) - {STUCK})
