"""The rooms that are connected. Each may hear the others' loudspeakers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
import structlog

from relaycore.audio import RATE
from relaycore.errors import safe_to_show
from relaycore.household.home import new_id
from relaycore.pipeline.host import Host, Said
from relaycore.rooms.call_room import CallRoom
from relaycore.rooms.output import Output
from relaycore.rooms.precedence import Precedence
from relaycore.rooms.responder import STALLS
from relaycore.rooms.room import Room
from relaycore.values import CallerId
from relaycore.voices import clusters

log = structlog.get_logger()


class Rooms:
    def __init__(self, host: Host) -> None:
        self.host = host
        self._households: dict[str, dict[str, Room]] = {}
        self._precedence = Precedence()

    async def prepare(self) -> None:
        """Do ahead what would slow the first turn.

        The fillers are synthesised, since the TTS may be what is slow, and the other models are warmed up on one.
        """
        host = self.host
        if host.providers.loaded.get("speaker"):
            await anyio.to_thread.run_sync(clusters.warm_up)
        if not host.providers.loaded.get("tts"):
            return
        openings = () if host.providers.one("tts").cloud else host.speaking.openings
        try:
            for phrase in [*map(host.homes.policy.language.say, STALLS), *openings]:
                await host.speaking.speak(phrase, {})
            if longest := max(host.speaking.kept.values(), key=lambda each: each.seconds, default=None):
                await host.hearing.warm_up(longest.at_rate(RATE))
        except Exception as error:
            log.warning("warm_up_failed", reason=str(safe_to_show(error)))

    def is_connected(self, household: str, device: str) -> bool:
        return device in self._households.get(household, {})

    def has_any(self, household: str) -> bool:
        return bool(self._households.get(household))

    @asynccontextmanager
    async def enter(self, household: str, device: str, output: Output) -> AsyncIterator[Room]:
        """Connect a device as a room, for as long as the block runs. It is cancelled if the device connects again."""
        rooms = self._households.setdefault(household, {})
        async with anyio.create_task_group() as tasks:
            if device in rooms:
                rooms[device].close()
            template = Said(household, device, needs_consent=True)
            room = rooms[device] = Room(self.host, template, output, rooms.values(), tasks, precedence=self._precedence)
            tasks.start_soon(room.announcer.run, room)
            try:
                yield room
            finally:
                room.close()
                if rooms.get(device) is room:
                    del rooms[device]

    @asynccontextmanager
    async def enter_call(self, household: str, caller: CallerId, output: Output) -> AsyncIterator[CallRoom]:
        """The same for a phone call. It is not among the household's rooms, so nothing is announced in it."""
        within_earshot: list[Room] = []
        async with anyio.create_task_group() as tasks:
            template = Said(household, f"call {new_id()}", caller_id=caller)
            room = CallRoom(self.host, template, output, within_earshot, tasks, precedence=self._precedence)
            within_earshot.append(room)
            try:
                yield room
            finally:
                room.close()
