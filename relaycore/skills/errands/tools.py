"""The tools for errands and their approvals."""

from typing import Annotated

from pydantic import Field

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.skill import Visibility, tool
from relaycore.skills.board.tools import BOARD_CARD
from relaycore.skills.board.views import Board
from relaycore.skills.errands import approvals, requesting, views
from relaycore.skills.errands.views import Screenshot
from relaycore.skills.lists.tools import ThreadName
from relaycore.values import ToolCall, ToolResult

#: For the tools that need a sign-in. Another host's model is shown them, so that it can send its user to the board.
_TOLD_TO_HOSTS: tuple[Visibility, ...] = ("model", "app")


def _cancel(done: ToolResult) -> ToolCall:
    return ToolCall("cancel_task", {"task_id": done.data["tasks"][0]["id"]})


@tool(who="confirmed", for_models=True, effect="reaches_out", undo=_cancel, card=BOARD_CARD, request="errands.request")
def order_list(home: Home, caller: Caller, thread: ThreadName = "", shop: str | None = None) -> Board:
    """Ask for what is left on a list to be put on a shop's. Nothing happens until a grown-up approves."""
    return requesting.order(home, caller, thread, shop)


@tool(who="confirmed", for_models=True, effect="reaches_out", undo=_cancel, card=BOARD_CARD, request="errands.request")
def request_contact(
    home: Home,
    caller: Caller,
    channel: Annotated[str, Field(description="sms, imessage, call, email or push.")],
    to: Annotated[str, Field(description="A member's name, a phone number or a mail address.")],
    message: str,
) -> Board:
    """Ask for a text, call or email to be sent outside the home. It may need a grown-up's approval."""
    return requesting.send(home, caller, channel, to, message)


@tool(who="confirmed", for_models=True, effect="erases", card=BOARD_CARD, request="errands.cancel")
def cancel_task(
    home: Home,
    caller: Caller,
    task_id: str | None = None,
    kind: Annotated[str | None, Field(description="order, or a channel such as sms.")] = None,
) -> Board:
    """Cancel a task: by default, the caller's latest."""
    return requesting.cancel(home, caller, task_id, kind)


@tool(who="anyone", effect="reads")
def get_task_screenshot(home: Home, caller: Caller, task_id: str) -> Screenshot:
    """The shop's page as an order left it. It is for the order's approver alone."""
    return views.screenshot(home, caller, task_id)


@tool(
    who="grown_up",
    signed_in=True,
    refusal="state_waiting",
    visibility=_TOLD_TO_HOSTS,
    effect="reaches_out",
    card=BOARD_CARD,
)
def approve_action(home: Home, caller: Caller, approval_id: str) -> Board:
    """For a signed-in grown-up alone. Every token is refused: send the user to `board_url`."""
    return approvals.approve(home, caller, approval_id)


@tool(who="grown_up", signed_in=True, refusal="state_waiting", card=BOARD_CARD)
def decline_action(home: Home, caller: Caller, approval_id: str) -> Board:
    """For a signed-in grown-up alone."""
    return approvals.decline(home, caller, approval_id)


@tool(
    who="grown_up",
    signed_in=True,
    refusal="state_waiting",
    visibility=_TOLD_TO_HOSTS,
    effect="reaches_out",
    card=BOARD_CARD,
)
def resume_after_takeover(home: Home, caller: Caller, task_id: str) -> Board:
    """For the signed-in approver alone. Every token is refused: send the user to `board_url`."""
    return approvals.resume(home, caller, task_id)
