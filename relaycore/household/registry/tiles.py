"""How a built-in skill keeps something on the display while nobody is talking to it.

The skill gives plain values, and the display draws them. Anybody in the room can read and tap a tile, so it holds
nothing private, and its buttons act as nobody in particular.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from relaycore.household import access
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.skill import RecordKind
from relaycore.values import ToolCall


@dataclass(frozen=True)
class Button:
    label: str
    call: ToolCall


@dataclass(frozen=True)
class Tile:
    #: Unique among all skills' tiles.
    id: str
    title: str
    #: What is shown large: words, a number of seconds that stands still, or the time left until a moment.
    value: str | int | datetime
    #: A "quiet" one is a line of small print. An "urgent" one stands out, and a tap anywhere presses its first button.
    tone: Literal["quiet", "plain", "urgent"] = "plain"
    note: str = ""
    buttons: tuple[Button, ...] = ()


@dataclass(frozen=True)
class Tiles:
    """In `Skill.internal`, declares the tiles of each room."""

    of_room: Callable[[Home, str], Iterable[Tile]]
    #: They are drawn again as soon as a record of these kinds changes. The mere passing of time shows within 15 s.
    watches: tuple[RecordKind[Any], ...]


def in_room(home: Home, room: str) -> list[Tile]:
    return [tile for declared in home.skills.declared(Tiles) for tile in declared.of_room(home, room)]


def press(home: Home, room: str, tile_id: str, label: str) -> None:
    """Make a button's call, if the room's display still offers it. So a second tap does nothing."""
    buttons = (button for tile in in_room(home, room) if tile.id == tile_id for button in tile.buttons)
    if call := next((each.call for each in buttons if each.label == label), None):
        access.call_tool(home, Caller(), home.skills.tools[call.name], call.arguments)
