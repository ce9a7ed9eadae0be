"""Erases records when they expire, and keeps a clock that is set from erasing more."""

import math
from collections.abc import Callable

import anyio.to_thread
import structlog

from relaycore.household.homes import WIPE, Homes
from relaycore.household.schedule import clock_changes, machine_clock
from relaycore.household.schedule.alarm import RETRY_S, SWEEP_S, Alarm, log_failure
from relaycore.store import Changes

log = structlog.get_logger()

#: A scrub rewrites the whole store, and turns wait for it. It may take this share of the time, however large the store.
_SCRUBBING_SHARE = 0.01
#: Records that expire within this many seconds of each other are erased together.
_BATCH_S = 1


class Fading:
    def __init__(self, homes: Homes, also: Callable[[], None]) -> None:
        """`also` is called each time, to drop what has had its time in memory."""
        self._homes, self._also = homes, also
        self._faded_up_to = self._next_scrub = 0.0
        self._is_scrub_put_off = False
        #: By the store's clock, in seconds. Commits whose records outlast it need not wake this.
        self._next_run = math.inf
        #: The clock may also have been set back while the server was off.
        self._may_be_set_back = True
        #: The households that have been readied for a jump. If the store fails midway, they must not be moved twice.
        self._moved: set[str] = set()
        #: Words that are dated in the future, by household, and when they fade by a clock that nobody sets.
        self._misdated: list[tuple[float, str, list[str]]] = []

    async def keep_up(self) -> None:
        with Alarm.watching(self._homes, self._is_pressing) as alarm:
            while True:
                await alarm.wait(self._next_run - self._homes.clock.now().timestamp())
                self._next_run = math.inf
                try:
                    await self.fade()
                    self._next_run = await anyio.to_thread.run_sync(self._when_next)
                except Exception as error:
                    # No commit may hurry the next try: turns wait for a scrub, even for one that fails.
                    log_failure("fade", error)
                    await anyio.sleep(RETRY_S)
                    self._next_run = -math.inf

    async def fade(self) -> None:
        self._also()
        await anyio.to_thread.run_sync(self._follow_clock)
        await anyio.to_thread.run_sync(self._fade_store)

    def _is_pressing(self, changes: Changes) -> bool:
        expires_sooner = any(each and each.expires and each.expires < self._next_run for each in changes.values())
        return expires_sooner or any(kind == WIPE for kind, _ in changes) or bool(self._homes.clock.jump())

    def _when_next(self) -> float:
        """At the next expiry, or when a scrub that was put off may be done. The next sweep comes in any case."""
        now, pause = self._homes.clock.now().timestamp(), self._next_scrub - machine_clock.running_seconds()
        scrub = now + max(pause, 0) if self._is_scrub_put_off else math.inf
        expiry = self._homes.store.next_expiry(self._faded_up_to) or math.inf
        return min(max(expiry, now + _BATCH_S), scrub, now + SWEEP_S)

    def _follow_clock(self) -> None:
        homes = self._homes
        if jump := homes.clock.jump():
            log.warning("clock_jumped", seconds=round(jump.total_seconds()))
            for household in set(homes.store.households()) - self._moved:
                homes.apply(household, clock_changes.follow_jump, jump)
                self._moved.add(household)
            self._may_be_set_back |= jump.total_seconds() < 0
        homes.clock.accept(jump)
        self._moved.clear()
        if jump:
            homes.announce_new_time()
        if self._may_be_set_back:
            fades = machine_clock.running_seconds() + homes.policy.message_life.total_seconds()
            for household in homes.store.households():
                if ids := homes.apply(household, clock_changes.rein_in):
                    log.warning("dated_in_the_future", count=len(ids))
                    self._misdated.append((fades, household, ids))
            self._may_be_set_back = False

    def _fade_store(self) -> None:
        began = machine_clock.running_seconds()
        while self._misdated and self._misdated[0][0] <= began:
            _, household, ids = self._misdated[0]
            self._homes.apply(household, clock_changes.fade_now, ids)
            del self._misdated[0]
        self._faded_up_to, self._is_scrub_put_off = self._homes.clock.now().timestamp(), began < self._next_scrub
        if self._homes.fade(may_scrub=not self._is_scrub_put_off):
            self._next_scrub = began + (machine_clock.running_seconds() - began) / _SCRUBBING_SHARE
