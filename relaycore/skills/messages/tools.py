"""The tools for messages."""

from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.inputs import limits
from relaycore.language.grammar.undo import LooseUndo
from relaycore.skill import Card, tool
from relaycore.skills.messages import delivery, messages, relations, status, withdrawing
from relaycore.skills.messages.delivery import News
from relaycore.skills.messages.messages import Saved
from relaycore.skills.messages.phone import blocking, reading
from relaycore.skills.messages.relations import Related
from relaycore.skills.messages.status import Memory, Status
from relaycore.skills.messages.withdrawing import Withdrawn
from relaycore.values import ToolCall, ToolResult

_Words = Annotated[
    str, Field(description=f"In the speaker's own words. At most {limits.MESSAGE_CHARACTERS} characters.")
]

_RECIPIENT = 'A name, which need not be known yet; "everyone", "the adults", "the kids except Leo" or "my husband".'
_MOST_OTHERS = 40

_CARDS = Path(__file__).with_name("cards") / "built"
MESSAGE_CARD = Card("message-card", "Message", _CARDS, unless_empty="progress")
TIMELINE_CARD = Card("family-timeline", "Family timeline", _CARDS)
WITHDRAW_LATEST = ToolCall("cancel_message")
#: The kinds of request.
LEAVE, READ, CANCEL, RELATE = "messages.leave", "messages.read", "messages.cancel", "messages.relation"

# A model learns enough to name a message in its next call, and never its words. While the talk is of messages,
# "cancel it" means the caller's latest.
_tool = partial(
    tool,
    for_models=True,
    model_sees=("messages", "message_id", "sender", "recipient"),
    undo=LooseUndo(WITHDRAW_LATEST),
)
_saving_tool = partial(
    _tool,
    visibility=("model",),
    card=MESSAGE_CARD,
    request=LEAVE,
    undo=LooseUndo(WITHDRAW_LATEST, lambda done: ToolCall("cancel_message", {"message_id": done.data["message_id"]})),
)
# What these give counts as heard only once it has been played, so they leave nothing to reverse.
_reading_tool = partial(_tool, request=READ, undo=LooseUndo(WITHDRAW_LATEST, lambda done: None))


@_saving_tool(who="anyone")
def leave_message(
    home: Home,
    caller: Caller,
    recipient: Annotated[str, Field(description=_RECIPIENT)],
    message: _Words,
    condition: Annotated[str | None, Field(description='Said with the message, such as "if it rains".')] = None,
    deliver_after_local: Annotated[
        str | None,
        Field(description="Hold it for up to a year, until this local time: 18:00, or 2027-03-02T18:00."),
    ] = None,
    is_new: Annotated[bool, Field(description="The user has said that it is none of the similar names.")] = False,
    urgent: Annotated[bool, Field(description="Only if the user says so: it calls them aloud, at night too.")] = False,
    others: Annotated[list[str] | None, Field(description="Further recipients.", max_length=_MOST_OTHERS)] = None,
) -> Saved:
    """Save a message, to be passed on when its recipient next speaks."""
    return messages.leave(
        home, caller, recipient, message, condition, deliver_after_local, is_new, urgent, others or ()
    )


@_reading_tool(who="anyone", visibility=("model",), card=MESSAGE_CARD)
def get_pending_messages(home: Home, caller: Caller) -> News:
    """The caller's new messages, and receipts for those they left. Each is given once."""
    return delivery.pending(home, caller)


@_saving_tool(who="confirmed")
def reply_to_message(home: Home, caller: Caller, reply: _Words, message_id: str | None = None) -> Saved:
    """Answer a message that the caller has heard: by default, the last one."""
    return messages.reply(home, caller, reply, message_id)


@_reading_tool(who="confirmed", visibility=("model",), card=MESSAGE_CARD)
def ask_status(
    home: Home,
    caller: Caller,
    about: Annotated[str, Field(description="The recipient's name, or empty for anyone.")],
) -> Status:
    """Whether and when the caller's latest messages were heard."""
    return status.ask(home, caller, about)


@_tool(who="anyone", effect="erases", request=CANCEL)
def cancel_message(
    home: Home,
    caller: Caller,
    message_id: str | None = None,
    all_waiting: Annotated[bool, Field(description="Every one, if no id is given.")] = False,
    recipient: Annotated[str | None, Field(description="Only among those for this person or group.")] = None,
) -> Withdrawn:
    """Withdraw a message of the caller's that has not been heard: by default, the last one."""
    if all_waiting and not message_id:
        return withdrawing.cancel_all(home, caller, recipient)
    return withdrawing.cancel(home, caller, message_id, recipient)


@_reading_tool(who="confirmed", effect="reads", card=TIMELINE_CARD)
def get_family_memory(home: Home, caller: Caller) -> Memory:
    """The recent messages that the caller left or was left, and what became of each."""
    return status.memory(home, caller)


@tool(signed_in=True)
def open_message(home: Home, caller: Caller, message_id: str) -> str:
    """Have the app show the words of a message for the caller. That alone does not count as reading it."""
    return reading.open_(home, caller, message_id)


@tool(signed_in=True)
def mark_read(home: Home, caller: Caller, message_ids: list[str]) -> str:
    """The app has shown these messages, or the receipts of those that the caller left, so they will not be spoken."""
    return reading.note_shown(home, caller, message_ids)


@tool(signed_in=True)
def allow_sender(
    home: Home,
    caller: Caller,
    member: Annotated[str | None, Field(description="An id or a name. Null is whoever is not recognised.")],
    allowed: bool,
) -> str:
    """Choose whether somebody may leave the caller messages and reminders."""
    return blocking.allow(home, caller, member, allowed)


def _as_before(done: ToolResult) -> ToolCall:
    return ToolCall("set_relation", {"relation": done.data["relation"], "names": done.data["former_names"]})


@tool(who="confirmed", undo=_as_before, request=RELATE)
def set_relation(
    home: Home,
    caller: Caller,
    relation: Annotated[str, Field(description='Such as "my husband" or "the babysitter".')],
    names: Annotated[list[str], Field(description=f"At most {relations.MOST_PEOPLE}. None, to forget it.")],
) -> Related:
    """Remember whom the caller means by a relation. It holds for the caller alone."""
    return relations.remember(home, caller, relation, names)
