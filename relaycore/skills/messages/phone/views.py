"""What the Messages tab shows a member: whom they can write to, their inbox, and what they have left."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from relaycore.household import access, people
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.records import Party, Role
from relaycore.inputs import limits
from relaycore.language import retelling
from relaycore.skills.messages import addressees, delays, receipts, senders
from relaycore.skills.messages.messages import in_order, sent_by
from relaycore.skills.messages.phone import reading
from relaycore.skills.messages.receipts import Outcome, Receipt
from relaycore.skills.messages.records import MESSAGES, Message
from relaycore.skills.messages.wording import words_of

#: Of those that are over and done with. All that still wait are shown.
_MOST_PAST = 30


@dataclass(frozen=True)
class Recipient:
    id: str
    name: str
    role: Role | None
    blocks_me: bool
    blocks_me_if_urgent: bool


@dataclass(frozen=True, repr=False)
class Received:
    message_id: str
    sender: str | None
    left_at: datetime
    fades_at: datetime
    is_urgent: bool
    is_reply: bool
    #: How and when it reached the member. None while it is new.
    outcome: Outcome | None
    at: datetime | None
    #: None until it has been opened.
    words: str | None
    #: The member's own words that it answers, until they fade.
    in_answer_to: str | None
    may_reply: bool
    replied_at: datetime | None


@dataclass(frozen=True)
class Track:
    """How far a message has come with one recipient."""

    recipient: str
    outcome: Outcome
    at: datetime | None
    replied_at: datetime | None
    why: str | None
    #: Whether the member could help it along, by saying who spoke.
    is_mended_by_vouching: bool


@dataclass(frozen=True, repr=False)
class Sent:
    #: It stands for every copy.
    message_id: str
    left_at: datetime
    fades_at: datetime
    is_urgent: bool
    is_reply: bool
    #: None once they have faded.
    words: str | None
    tracks: list[Track]
    may_withdraw: bool
    #: The ids of the copies with a receipt that the house would still speak.
    untold: list[str]


@dataclass(frozen=True, repr=False)
class Mailbox:
    recipients: list[Recipient]
    #: Both with the newest first.
    inbox: list[Received]
    sent: list[Sent]
    most_characters: int = limits.MESSAGE_CHARACTERS


def view(home: Home, caller: Caller) -> Mailbox | None:
    if not caller.is_signed_in_member:
        return None
    home.words.read_whole()
    # A reminder is shown by its own skill.
    messages = [each for each in reversed(in_order(home)) if not each.is_reminder]
    replies: dict[str, list[Message]] = defaultdict(list)
    for each in messages:
        replies[each.answers or ""].append(each)
    inbox = [each for each in messages if reading.is_in_inbox(home, caller, each)]
    return Mailbox(
        _recipients(home, caller),
        [_received(home, caller, each, replies[each.id]) for each in inbox],
        [_sent(home, caller, each, replies) for each in _recently_left(home, caller)],
    )


def _recipients(home: Home, caller: Caller) -> list[Recipient]:
    return [
        Recipient(
            each.id,
            each.name,
            each.role,
            senders.blocks(home, each, caller.id),
            senders.blocks(home, each, caller.id, is_urgent=True),
        )
        for each in addressees.everyone_else(home, caller)
    ]


def _received(home: Home, caller: Caller, message: Message, replies: list[Message]) -> Received:
    hearing = next((each for each in message.hearings if caller.is_person(each.person)), None)
    sender, original = people.by_id(home, message.sender.person), home[MESSAGES].get(message.answers or "")
    return Received(
        message.id,
        sender.name if sender else None,
        message.saved_at,
        message.fades_at,
        message.is_urgent,
        is_reply=message.answers is not None,
        outcome=hearing.outcome if hearing else None,
        at=hearing.at if hearing else None,
        words=_in_full(home, message) if reading.is_open(home, caller, message) else None,
        in_answer_to=_in_full(home, original) if original and caller.is_party(original.sender) else None,
        may_reply=sender is not None and not senders.blocks(home, sender, caller.id),
        replied_at=next((each.saved_at for each in replies if caller.is_party(each.sender)), None),
    )


def _recently_left(home: Home, caller: Caller) -> list[list[Message]]:
    """The copies of each message."""
    batches: dict[str, list[Message]] = defaultdict(list)
    for each in sent_by(home, caller):
        if not each.is_reminder:
            batches[each.batch or each.id].append(each)
    newest_first = [*batches.values()][::-1]
    return [each for place, each in enumerate(newest_first) if place < _MOST_PAST or _may_withdraw(home, each)]


def _may_withdraw(home: Home, copies: list[Message]) -> bool:
    return any(each.fades_at > home.now and not (each.recipient and each.hearings) for each in copies)


def _sent(home: Home, caller: Caller, copies: list[Message], replies: dict[str, list[Message]]) -> Sent:
    first = copies[0]
    known = [(each, receipt) for each in copies for receipt in receipts.of(home, each, caller)]
    return Sent(
        first.batch or first.id,
        first.saved_at,
        first.fades_at,
        first.is_urgent,
        is_reply=first.answers is not None,
        words=_in_full(home, first),
        tracks=[_track(home, caller, each, receipt, replies[each.id]) for each, receipt in known],
        may_withdraw=_may_withdraw(home, copies),
        untold=[each.id for each, receipt in known if receipt.is_final and receipt.key not in each.told],
    )


def _track(home: Home, caller: Caller, message: Message, receipt: Receipt, replies: list[Message]) -> Track:
    delay = delays.of(home, caller, message) if receipt.outcome == "waiting" else None
    hearer = people.by_id(home, receipt.key)
    theirs = (each for each in replies if hearer and each.sender in map(Party, hearer.ids))
    return Track(
        receipt.recipient,
        receipt.outcome,
        receipt.at,
        next((each.saved_at for each in theirs), None),
        receipt.why,
        delay is not None and delay.is_mended_by_vouching and access.is_grown_up(caller),
    )


def _in_full(home: Home, message: Message) -> str | None:
    if (words := home.words.get(message.id)) is None:
        return None
    condition = words.condition and home.say("condition", condition=words.condition)
    text = words_of(home, message)
    return f"{retelling.closed(text)} {condition}" if condition else text
