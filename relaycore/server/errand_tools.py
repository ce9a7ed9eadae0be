"""The MCP tools for threads, tasks and approvals."""

from typing import Annotated

from mcp_types import CallToolResult
from pydantic import Field

from relaycore.household import approvals, board, lists, requesting, sharing
from relaycore.household.errand_records import Access
from relaycore.server import cards
from relaycore.server.asking import ERASES, REACHES_OUT, READS, WRITES, Call, Toolbox, ask

#: These are refused to every token before their arguments are looked at.
HUMAN_ONLY = ("approve_action", "decline_action", "resume_after_takeover", "choose_channel")

Shown = Annotated[CallToolResult, board.Board]
_Thread = Annotated[str, Field(description="Its id or a loose name. Empty for the one that the caller is using.")]
_Items = Annotated[list[str], Field(description="One thing each, or the id of one that is on the list.")]
_ACCESS = "Who may use it besides its owner and participants. `home` takes in helpers and the shared display."

BOX = Toolbox()
_SHOWN = cards.meta(cards.BOARD, "model", "app")


@BOX.tool(annotations=READS, meta=_SHOWN)
async def get_board(context: Call) -> Shown:
    """Every thread, task and approval that the caller may see, and the latest activity."""
    return await ask(context, board.whole)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def start_thread(
    context: Call,
    name: str,
    items: _Items | None = None,
    access: Annotated[Access, Field(description=_ACCESS)] = "family",
) -> Shown:
    """Start a shared list. If the caller can already use one of this name, that is continued."""
    return await ask(context, lists.start, name, items or [], access)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def get_thread(context: Call, thread: _Thread = "") -> Shown:
    """Resume a thread: its list, note, tasks and history. The history then shows that the caller did."""
    return await ask(context, lists.read, thread)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def add_to_list(context: Call, items: _Items, thread: _Thread = "") -> Shown:
    """Add items, each once. If no thread fits the name, one is started, and the result says so."""
    return await ask(context, lists.add, thread, items)


@BOX.tool(annotations=ERASES, meta=_SHOWN)
async def remove_from_list(context: Call, items: _Items, thread: _Thread = "") -> Shown:
    """Take items off a list."""
    return await ask(context, lists.remove, thread, items)


@BOX.tool(annotations=ERASES, meta=_SHOWN)
async def clear_list(context: Call, thread: _Thread = "", only_done: bool = False) -> Shown:
    """Take every item off a list, or only those that are ticked off. The thread stays open."""
    return await ask(context, lists.clear, thread, only_done)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def tick_off(context: Call, items: _Items, thread: _Thread = "", done: bool = True) -> Shown:
    """Mark items as done, or as not done after all."""
    return await ask(context, lists.tick, thread, items, done)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def save_note(context: Call, note: str, thread: _Thread = "") -> Shown:
    """Replace a thread's note: where things stand, for whoever resumes it."""
    return await ask(context, lists.save_note, thread, note)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def share_thread(
    context: Call,
    thread: _Thread = "",
    access: Annotated[Access | None, Field(description=_ACCESS)] = None,
    add: Annotated[list[str] | None, Field(description="Members who become participants.")] = None,
    remove: list[str] | None = None,
) -> Shown:
    """Change who may use a thread. Only when the user asks for it."""
    return await ask(context, sharing.share, thread, access, add or [], remove or [])


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def hand_off_thread(context: Call, member: str, thread: _Thread = "") -> Shown:
    """Hand a thread and its requests to a member who can already see it. No right or approval goes with it."""
    return await ask(context, sharing.hand_off, thread, member)


@BOX.tool(annotations=ERASES, meta=_SHOWN)
async def close_thread(context: Call, thread: _Thread = "", reopen: bool = False) -> Shown:
    """Close a thread. For 30 days it can be opened again."""
    return await ask(context, sharing.close, thread, reopen)


@BOX.tool(annotations=REACHES_OUT, meta=_SHOWN)
async def order_list(context: Call, thread: _Thread = "", shop: str | None = None) -> Shown:
    """Ask for what is left on a list to be put on a shop's. Nothing happens until a grown-up approves."""
    return await ask(context, requesting.order, thread, shop)


@BOX.tool(annotations=REACHES_OUT, meta=_SHOWN)
async def request_contact(
    context: Call,
    channel: Annotated[str, Field(description="sms, call, email or push.")],
    to: Annotated[str, Field(description="A member's name, a phone number or a mail address.")],
    message: str,
) -> Shown:
    """Ask for a text, call or email to be sent outside the home. It may need a grown-up's approval."""
    return await ask(context, requesting.send, channel, to, message)


@BOX.tool(annotations=ERASES, meta=_SHOWN)
async def cancel_task(
    context: Call,
    task_id: str | None = None,
    kind: Annotated[str | None, Field(description="order, or a channel such as sms.")] = None,
) -> Shown:
    """Cancel a task: by default, the caller's latest."""
    return await ask(context, requesting.cancel, task_id, kind)


@BOX.tool(annotations=READS, meta=cards.meta(None, "app"))
async def get_task_screenshot(context: Call, task_id: str) -> Annotated[CallToolResult, board.Screenshot]:
    """The shop's page as an order left it. It is for the order's approver alone."""
    return await ask(context, board.screenshot, task_id)


@BOX.tool(annotations=REACHES_OUT, meta=_SHOWN)
async def approve_action(context: Call, approval_id: str) -> Shown:
    """For a signed-in grown-up alone. Every token is refused: send the user to `board_url`."""
    return await ask(context, approvals.approve, approval_id)


@BOX.tool(annotations=WRITES, meta=cards.meta(cards.BOARD, "app"))
async def decline_action(context: Call, approval_id: str) -> Shown:
    """For a signed-in grown-up alone."""
    return await ask(context, approvals.decline, approval_id)


@BOX.tool(annotations=REACHES_OUT, meta=_SHOWN)
async def resume_after_takeover(context: Call, task_id: str) -> Shown:
    """For the signed-in approver alone. Every token is refused: send the user to `board_url`."""
    return await ask(context, approvals.resume, task_id)


@BOX.tool(annotations=WRITES, meta=cards.meta(cards.BOARD, "app"))
async def choose_channel(context: Call, channel: str | None = None) -> Shown:
    """For a signed-in person alone: where their receipts and approval requests go."""
    return await ask(context, board.choose_channel, channel)
