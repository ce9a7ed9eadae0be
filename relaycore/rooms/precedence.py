"""Which room has the models first. They share a few cores, so a request is quick only if other work waits for it."""

import math
from collections.abc import Awaitable, Callable, Hashable
from itertools import takewhile
from typing import TypeVar

import anyio

T = TypeVar("T")

#: Seconds. A request that takes longer is waiting for something else, such as a chat model.
_LONGEST_CLAIM = 1.0


class Precedence:
    def __init__(self) -> None:
        #: When each room's claim runs out, in the order in which they were made.
        self._claims: dict[Hashable, float] = {}
        self._running: dict[anyio.CancelScope, Hashable] = {}
        self._changed = anyio.Event()

    def claim(self, room: Hashable, is_urgent: bool) -> None:
        """Say whether somebody in this room is waiting for an answer."""
        if is_urgent == (room in self._claims):
            return
        if is_urgent:
            self._claims[room] = anyio.current_time() + _LONGEST_CLAIM
        else:
            del self._claims[room]
        for scope, other in self._running.items():
            if self._held_until(other) > anyio.current_time():
                scope.cancel()
        self._changed.set()
        self._changed = anyio.Event()

    async def run(self, room: Hashable, work: Callable[[], Awaitable[T]]) -> T:
        """Do a room's work once no other has an earlier claim. If one gets it meanwhile, the work is begun again."""
        while True:
            while (until := self._held_until(room)) > anyio.current_time():
                with anyio.CancelScope(deadline=until):
                    await self._changed.wait()
            with anyio.CancelScope() as scope:
                self._running[scope] = room
                try:
                    return await work()
                finally:
                    del self._running[scope]

    def _held_until(self, room: Hashable) -> float:
        earlier = takewhile(lambda other: other != room, self._claims)
        return max((self._claims[other] for other in earlier), default=-math.inf)
