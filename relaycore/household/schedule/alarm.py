"""Lets a background task sleep until its next deadline, and wakes it when a commit may have brought that forward."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

import anyio
import structlog

from relaycore.errors import safe_to_show
from relaycore.household.homes import Homes
from relaycore.store import Changes

log = structlog.get_logger()

#: Seconds between two looks at the whole store, since another process's commit or a jump of the clock rings nothing.
SWEEP_S = 15.0
#: Seconds until work that has failed is tried again.
RETRY_S = 10


class Alarm:
    def __init__(self) -> None:
        self._rung = asyncio.Event()
        self._households: set[str] = set()
        self._sweep_at = -math.inf

    @classmethod
    @contextmanager
    def watching(cls, homes: Homes, matters: Callable[[Changes], bool]) -> Iterator["Alarm"]:
        alarm, loop = cls(), asyncio.get_running_loop()

        def watch(household: str, changes: Changes) -> None:
            if not changes or matters(changes):
                # The server may have stopped since a worker thread began this commit.
                with suppress(RuntimeError):
                    loop.call_soon_threadsafe(alarm._ring, household if changes else None)

        homes.watchers.append(watch)
        try:
            yield alarm
        finally:
            homes.watchers.remove(watch)

    async def wait(self, seconds: float) -> set[str] | None:
        """Gives the households that have changed meanwhile, or None if it is time to look at all of them."""
        with anyio.move_on_after(min(seconds, self._sweep_at - anyio.current_time())):
            await self._rung.wait()
        self._rung.clear()
        changed, self._households = self._households, set()
        if anyio.current_time() < self._sweep_at:
            return changed
        self._sweep_at = anyio.current_time() + SWEEP_S
        return None

    @contextmanager
    def retrying(self, chore: str) -> Iterator[None]:
        """Log a failure within, and have all households looked at again after a pause."""
        try:
            yield
        except Exception as error:
            log_failure(chore, error)
            self._sweep_at = min(self._sweep_at, anyio.current_time() + RETRY_S)

    def _ring(self, household: str | None) -> None:
        if household is None:
            self._sweep_at = -math.inf
        else:
            self._households.add(household)
        self._rung.set()


async def repeat(chore: str, work: Callable[[], Awaitable[None]], pause_s: float) -> None:
    """For what cannot say when it is due, such as a mailbox on another machine."""
    while True:
        try:
            await work()
        except Exception as error:
            log_failure(chore, error)
            await anyio.sleep(max(RETRY_S, 5 * pause_s))
        await anyio.sleep(pause_s)


@contextmanager
def logging_failure(chore: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log_failure(chore, error)


def log_failure(chore: str, error: Exception) -> None:
    log.error("chore_failed", chore=chore, reason=str(safe_to_show(error)))
