"""The tools of the board itself."""

from pathlib import Path

from relaycore.household import contacts
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.skill import Card, tool
from relaycore.skills.board import board
from relaycore.skills.board.views import Board

BOARD_CARD = Card("family-board", "Family Board", Path(__file__).with_name("cards") / "built")


@tool(who="anyone", for_models=True, effect="reads", card=BOARD_CARD)
def get_board(home: Home, caller: Caller) -> Board:
    """Every thread, task and approval that the caller may see, and the latest activity."""
    return board.whole(home, caller)


@tool(signed_in=True, card=BOARD_CARD)
def choose_channel(home: Home, caller: Caller, channel: str | None = None) -> Board:
    """For a signed-in person alone: where their receipts and approval requests go."""
    contacts.choose(home, caller.person, channel)
    return board.showing(home, caller, [home.say("channel_chosen" if channel else "channel_none")])
