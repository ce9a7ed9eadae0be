"""The MCP tools for messages and voices."""

from typing import Annotated

from mcp_types import CallToolResult
from pydantic import Field

from relaycore import limits
from relaycore.household import corrections, delivery, messages, status, voice_status
from relaycore.server import cards
from relaycore.server.asking import ERASES, READS, WRITES, Call, Toolbox, ask

_Words = Annotated[
    str, Field(description=f"In the speaker's own words. At most {limits.MESSAGE_CHARACTERS} characters.")
]

BOX = Toolbox()


@BOX.tool(annotations=WRITES, meta=cards.meta(cards.MESSAGE, "model"))
async def leave_message(
    context: Call,
    recipient: Annotated[str, Field(description='A name, which need not be known yet, or "everyone".')],
    message: _Words,
    condition: Annotated[str | None, Field(description='Said with the message, such as "if it rains".')] = None,
    deliver_after_local: Annotated[
        str | None,
        Field(description="Hold it until this time in the household's zone: 18:00, or 2027-03-02T18:00."),
    ] = None,
    is_new: Annotated[bool, Field(description="The user has said that it is none of the similar names.")] = False,
) -> Annotated[CallToolResult, messages.Saved]:
    """Save a message, to be passed on when its recipient next speaks."""
    return await ask(context, messages.leave, recipient, message, condition, deliver_after_local, is_new)


@BOX.tool(annotations=WRITES, meta=cards.meta(cards.MESSAGE, "model"))
async def get_pending_messages(context: Call) -> Annotated[CallToolResult, delivery.News]:
    """The caller's new messages, and receipts for those they left. Each is given once."""
    return await ask(context, delivery.pending)


@BOX.tool(annotations=WRITES, meta=cards.meta(cards.MESSAGE, "model"))
async def reply_to_message(
    context: Call, reply: _Words, message_id: str | None = None
) -> Annotated[CallToolResult, messages.Saved]:
    """Answer a message that the caller has heard: by default, the last one."""
    return await ask(context, messages.reply, reply, message_id)


@BOX.tool(annotations=WRITES, meta=cards.meta(cards.MESSAGE, "model"))
async def ask_status(
    context: Call,
    about: Annotated[str, Field(description="The recipient's name, or empty for anyone.")],
) -> Annotated[CallToolResult, status.Status]:
    """Whether and when the caller's latest messages were heard."""
    return await ask(context, status.ask, about)


@BOX.tool(annotations=ERASES, meta=cards.meta(None, "model", "app"))
async def cancel_message(
    context: Call,
    message_id: str | None = None,
    all_waiting: Annotated[bool, Field(description="Every one, if no id is given.")] = False,
) -> Annotated[CallToolResult, messages.Withdrawn]:
    """Withdraw a message of the caller's that has not been heard: by default, the last one."""
    if all_waiting and not message_id:
        return await ask(context, messages.cancel_all)
    return await ask(context, messages.cancel, message_id)


@BOX.tool(annotations=READS, meta=cards.meta(cards.TIMELINE, "model", "app"))
async def get_family_memory(context: Call) -> Annotated[CallToolResult, status.Memory]:
    """The recent messages that the caller left or was left, and what became of each."""
    return await ask(context, status.memory)


@BOX.tool(annotations=READS, meta=cards.meta(cards.VOICES, "model", "app"))
async def get_speaker_status(context: Call) -> Annotated[CallToolResult, voice_status.VoiceStatus]:
    """Who the caller is taken to be and why, and which voices are known."""
    return await ask(context, voice_status.explain)


@BOX.tool(annotations=ERASES, meta=cards.meta(None, "model"))
async def forget_my_voice(
    context: Call,
    learn_again: Annotated[bool, Field(description="False opts the caller out of being learned again.")] = True,
) -> Annotated[CallToolResult, corrections.Corrected]:
    """Erase the caller's voiceprints from disk."""
    return await ask(context, corrections.forget_own_voice, learn_again)


@BOX.tool(annotations=ERASES, meta=cards.meta(None, "model"))
async def report_wrong_speaker(context: Call) -> Annotated[CallToolResult, corrections.Corrected]:
    """The speaker says that they are not who they were just taken for. Undoes what was done under that name."""
    return await ask(context, corrections.disown)
