"""Keeps a display's tiles current."""

import math
from datetime import datetime
from typing import Any

from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.household.registry import tiles
from relaycore.household.registry.tiles import Tile, Tiles
from relaycore.household.schedule.alarm import Alarm
from relaycore.server.display.socket import DisplaySocket


async def keep_drawn(homes: Homes, household: str, room: str, display: DisplaySocket) -> None:
    """Until cancelled. A countdown is sent again at each of the alarm's sweeps, which keeps the page from drifting."""
    watched = {kind.name for each in homes.policy.skills.declared(Tiles) for kind in each.watches}
    sent: list[dict[str, Any]] | None = None
    with Alarm.watching(homes, lambda changes: any(kind in watched for kind, _ in changes)) as alarm:
        while True:
            changed = await alarm.wait(math.inf)
            if changed is None or household in changed:
                with alarm.retrying("tiles"):
                    if (drawn := await homes.run(household, _as_json, room)) != sent:
                        await display.send("tiles", tiles=(sent := drawn))


def _as_json(home: Home, room: str) -> list[dict[str, Any]]:
    return [
        {"id": tile.id, "title": tile.title, "tone": tile.tone, "note": tile.note}
        | {"buttons": [each.label for each in tile.buttons], "value": _value(tile, home.now)}
        for tile in tiles.in_room(home, room)
    ]


def _value(tile: Tile, now: datetime) -> str | dict[str, Any]:
    """A moment goes as the seconds until it, since the tablet's own clock may be wrong."""
    if isinstance(tile.value, datetime):
        return {"seconds": (tile.value - now).total_seconds(), "is_running": True}
    return tile.value if isinstance(tile.value, str) else {"seconds": tile.value, "is_running": False}
