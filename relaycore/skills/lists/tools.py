"""The tools for lists. Each list has an audience of its own, so most admit anyone and then look at that."""

from collections.abc import Callable
from typing import Annotated

from pydantic import Field

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.skill import tool
from relaycore.skills.board.tools import BOARD_CARD
from relaycore.skills.board.views import Access, Board
from relaycore.skills.lists import lists, sharing
from relaycore.values import ToolCall, ToolResult

ThreadName = Annotated[str, Field(description="Its id or a loose name. Empty for the one that the caller is using.")]
_Items = Annotated[list[str], Field(description="One thing each, or the id of one that is on the list.")]
_ACCESS = "Who may use it besides its owner and participants. `home` takes in helpers and the shared display."


def _undone_by(opposite: str, **arguments: bool) -> Callable[[ToolResult], ToolCall | None]:
    def undo(done: ToolResult) -> ToolCall | None:
        if not done.data["changed"]:
            return None
        return ToolCall(opposite, {"thread": done.data["threads"][0]["id"], "items": done.data["changed"], **arguments})

    return undo


def _tick_back(done: ToolResult) -> ToolCall | None:
    return _undone_by("tick_off", done=not done.call.arguments.get("done", True))(done)


@tool(who="anyone", for_models=True, card=BOARD_CARD)
def start_thread(
    home: Home,
    caller: Caller,
    name: str,
    items: _Items | None = None,
    access: Annotated[Access, Field(description=_ACCESS)] = "family",
) -> Board:
    """Start a shared list. If the caller can already use one of this name, that is continued."""
    return lists.start(home, caller, name, items or [], access)


@tool(who="anyone", for_models=True, card=BOARD_CARD)
def get_thread(home: Home, caller: Caller, thread: ThreadName = "") -> Board:
    """Resume a thread: its list, note, tasks and history. The history then shows that the caller did."""
    return lists.read(home, caller, thread)


@tool(who="anyone", for_models=True, undo=_undone_by("remove_from_list"), card=BOARD_CARD)
def add_to_list(home: Home, caller: Caller, items: _Items, thread: ThreadName = "") -> Board:
    """Add items, each once. If no thread fits the name, one is started, and the result says so."""
    return lists.add(home, caller, thread, items)


@tool(who="anyone", for_models=True, effect="erases", undo=_undone_by("add_to_list"), card=BOARD_CARD)
def remove_from_list(home: Home, caller: Caller, items: _Items, thread: ThreadName = "") -> Board:
    """Take items off a list."""
    return lists.remove(home, caller, thread, items)


@tool(who="anyone", for_models=True, effect="erases", undo=_undone_by("add_to_list"), card=BOARD_CARD)
def clear_list(home: Home, caller: Caller, thread: ThreadName = "", only_done: bool = False) -> Board:
    """Take every item off a list, or only those that are ticked off. The thread stays open."""
    return lists.clear(home, caller, thread, only_done)


@tool(who="anyone", for_models=True, undo=_tick_back, card=BOARD_CARD)
def tick_off(home: Home, caller: Caller, items: _Items, thread: ThreadName = "", done: bool = True) -> Board:
    """Mark items as done, or as not done after all."""
    return lists.tick(home, caller, thread, items, done)


@tool(who="anyone", for_models=True, card=BOARD_CARD)
def save_note(home: Home, caller: Caller, note: str, thread: ThreadName = "") -> Board:
    """Replace a thread's note: where things stand, for whoever resumes it."""
    return lists.save_note(home, caller, thread, note)


# It widens access, so it is not offered to the house's language models, which might misread a request.
@tool(who="confirmed", visibility=("model", "app"), card=BOARD_CARD)
def share_thread(
    home: Home,
    caller: Caller,
    thread: ThreadName = "",
    access: Annotated[Access | None, Field(description=_ACCESS)] = None,
    add: Annotated[list[str] | None, Field(description="Members who become participants.")] = None,
    remove: list[str] | None = None,
) -> Board:
    """Change who may use a thread. Only when the user asks for it."""
    return sharing.share(home, caller, thread, access, add or [], remove or [])


@tool(who="confirmed", for_models=True, card=BOARD_CARD)
def hand_off_thread(home: Home, caller: Caller, member: str, thread: ThreadName = "") -> Board:
    """Hand a thread and its requests to a member who can already see it. No right or approval goes with it."""
    return sharing.hand_off(home, caller, thread, member)


@tool(who="confirmed", for_models=True, effect="erases", card=BOARD_CARD)
def close_thread(home: Home, caller: Caller, thread: ThreadName = "", reopen: bool = False) -> Board:
    """Close a thread. For 30 days it can be opened again."""
    return sharing.close(home, caller, thread, reopen)
