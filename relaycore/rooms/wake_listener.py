"""Has the opening of each utterance checked for the wake word, while the rest of it is still being said."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import anyio
import anyio.abc

from relaycore.audio import Audio
from relaycore.rooms.endpointing import Utterance


@dataclass(eq=False)
class Check:
    """One look at an opening."""

    start: float
    seconds: float
    #: The wake word, if it was heard.
    wake_word: str | None = None
    is_over: anyio.Event = field(default_factory=anyio.Event)
    scope: anyio.CancelScope = field(default_factory=anyio.CancelScope)

    async def result(self) -> str | None:
        await self.is_over.wait()
        return self.wake_word


class WakeListener:
    def __init__(
        self,
        find: Callable[[Audio], Awaitable[str | None]],
        on_wake: Callable[[Utterance], Awaitable[None]],
        tasks: anyio.abc.TaskGroup,
    ) -> None:
        self._find, self._on_wake, self._tasks = find, on_wake, tasks
        self._latest: Check | None = None

    def check(self, utterance: Utterance) -> Check:
        """The check of an utterance as it stands. It is made again only if a pause had cut its opening short."""
        latest, opening = self._latest, utterance.opening
        if latest and latest.start == utterance.start and (latest.wake_word or latest.seconds >= opening.seconds):
            return latest
        check = self._latest = Check(utterance.start, opening.seconds)
        self._tasks.start_soon(self._run, check, utterance, latest if latest and latest.start == check.start else None)
        return check

    async def settle(self) -> None:
        if self._latest:
            await self._latest.is_over.wait()

    def clear(self) -> None:
        if self._latest:
            self._latest.scope.cancel()
        self._latest = None

    async def _run(self, check: Check, utterance: Utterance, shorter: Check | None) -> None:
        with check.scope:
            check.wake_word = await shorter.result() if shorter else None
            if not check.wake_word:
                check.wake_word = await self._find(utterance.opening)
                if check.wake_word:
                    await self._on_wake(utterance)
        check.is_over.set()
