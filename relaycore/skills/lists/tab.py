"""What the phone app's Lists tab is sent."""

from dataclasses import dataclass

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.skills.board import board
from relaycore.skills.board.views import ThreadView
from relaycore.skills.lists import views

#: The whole view is sent again after each tick, perhaps to a phone with a poor signal.
_HISTORY_SHOWN = 15


@dataclass(frozen=True, repr=False)
class ListsTab:
    lists: list[ThreadView]
    #: Each member's id, by name. Empty at a display.
    members: dict[str, str]


def view(home: Home, caller: Caller) -> ListsTab:
    return ListsTab(views.every_list(home, caller, _HISTORY_SHOWN), board.showing(home, caller, []).member_ids)
