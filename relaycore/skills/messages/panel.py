"""The board's panel of the viewer's own messages that still wait. Only somebody who is signed in sees it."""

from dataclasses import dataclass
from datetime import datetime

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.skills.messages import delays, receipts
from relaycore.skills.messages.messages import sent_by
from relaycore.skills.messages.records import Message
from relaycore.skills.messages.wording import words_of


@dataclass(frozen=True, repr=False)
class WaitingMessage:
    message_id: str
    recipient: str
    words: str
    saved_at: datetime
    fades_at: datetime
    #: Why it waits, and what would help.
    status: str
    is_mended_by_vouching: bool


def of(home: Home, caller: Caller) -> list[WaitingMessage]:
    own = sent_by(home, caller) if caller.is_signed_in else []
    home.words.read_whole()
    return [_view(home, caller, each) for each in own if not each.hearings and each.id in home.words]


def _view(home: Home, caller: Caller, message: Message) -> WaitingMessage:
    receipt = receipts.of(home, message, caller)[-1]
    delay = delays.of(home, caller, message) if receipt.outcome == "waiting" else None
    return WaitingMessage(
        message.id,
        receipt.recipient,
        words_of(home, message),
        message.saved_at,
        message.fades_at,
        receipt.why or receipt.text,
        delay is not None and delay.is_mended_by_vouching,
    )
