"""A reply's audio, which can be played while the rest of it is being made."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Self

import anyio
import anyio.abc

from relaycore.audio import Audio
from relaycore.errors import RelayError, TimedOut, safe_to_show

#: Makes speech, and hands over each piece as soon as it exists.
Make = Callable[[Callable[[Audio], None]], Awaitable[None]]

#: The longest silence in the middle of a reply, in seconds, before the rest is given up.
_LONGEST_GAP = 20


class Speech:
    """A stream of audio pieces. Iterating gives them all from the first, and raises `RelayError` if it broke off."""

    def __init__(
        self, tasks: anyio.abc.TaskGroup | None = None, on_break: Callable[[RelayError], None] | None = None
    ) -> None:
        """`begin` makes the speech in `tasks`. `on_break` is told of a failure after the first piece."""
        self._on_break = on_break
        #: Deadlines for playing it. Each new piece extends them by its own length.
        self.time_limits: list[anyio.CancelScope] = []
        self.pieces: list[Audio] = []
        self._tasks, self._making = tasks, anyio.CancelScope()
        self._is_over = False
        self._failure: RelayError | None = None
        self._changed = anyio.Event()

    @classmethod
    def of(cls, audio: Audio | None) -> Self | None:
        if audio is None:
            return None
        whole = cls()
        whole.pieces, whole._is_over = [audio], True
        return whole

    @property
    def seconds(self) -> float:
        """The length of the pieces made so far."""
        return sum(piece.seconds for piece in self.pieces)

    async def begin(self, make: Make) -> Audio | None:
        """Return the first piece, and leave the rest to be made."""
        assert self._tasks
        self._tasks.start_soon(self._make, make)
        return await anext(aiter(self), None)

    def abandon(self) -> None:
        self._on_break = None
        self._making.cancel()

    async def __aiter__(self) -> AsyncIterator[Audio]:
        given = 0
        while given < len(self.pieces) or not self._is_over:
            if given < len(self.pieces):
                given += 1
                yield self.pieces[given - 1]
            else:
                await self._changed.wait()
        if self._failure:
            raise self._failure

    async def _make(self, make: Make) -> None:
        self._failure = TimedOut("the speech broke off")
        try:
            with self._making:
                await make(self._add)
                self._failure = None
        except Exception as error:
            self._failure = safe_to_show(error)
        finally:
            self._is_over = True
            self._changed.set()
        if self._failure and self.pieces and self._on_break:
            self._on_break(self._failure)

    def _add(self, piece: Audio) -> None:
        if not self._is_over:
            self.pieces.append(piece)
            for limit in self.time_limits:
                limit.deadline += piece.seconds
            self._making.deadline = anyio.current_time() + _LONGEST_GAP
            self._changed.set()
            self._changed = anyio.Event()
