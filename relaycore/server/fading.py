"""The chore that erases what has had its time."""

import time

import anyio.to_thread
import structlog

from relaycore.household import clock_changes
from relaycore.household.observing import CONVERSATION_PAUSE
from relaycore.pipeline.host import Host

log = structlog.get_logger()

#: A scrub rewrites the whole store, and turns wait for it. It may take this share of the time, however large the store.
_SCRUBBING_SHARE = 0.01


class Fading:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._next_scrub = 0.0
        #: What the clock said when the machine started. It changes when the clock is set.
        self._epoch: float | None = None
        #: Words that are dated in the future, by household, and when they fade by a clock that nobody sets.
        self._misdated: list[tuple[float, str, list[str]]] = []

    async def fade(self) -> None:
        host = self._host
        host.conversations.drop_ended(host.homes.now)
        host.tools.drop_questions(host.homes.now, CONVERSATION_PAUSE)
        await anyio.to_thread.run_sync(self._fade_store)

    def _fade_store(self) -> None:
        homes, began = self._host.homes, time.monotonic()
        epoch, skew = time.time() - began, clock_changes.SKEW.total_seconds()
        if self._epoch is not None and abs(epoch - self._epoch) > skew:
            log.warning("clock_jumped", seconds=round(epoch - self._epoch))
        # It may also have been set back while the server was off.
        if self._epoch is None or epoch < self._epoch - skew:
            for household in {name for kind in clock_changes.KINDS for name in homes.store.households(kind)}:
                if ids := homes.apply(household, clock_changes.rein_in):
                    log.warning("dated_in_the_future", count=len(ids))
                    self._misdated.append((began + homes.policy.message_life.total_seconds(), household, ids))
        while self._misdated and self._misdated[0][0] <= began:
            _, household, ids = self._misdated[0]
            homes.apply(household, clock_changes.fade_now, ids)
            del self._misdated[0]
        self._epoch, began = epoch, time.monotonic()
        if homes.fade(may_scrub=began >= self._next_scrub):
            self._next_scrub = began + (time.monotonic() - began) / _SCRUBBING_SHARE
