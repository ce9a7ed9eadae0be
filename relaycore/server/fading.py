"""The chore that erases what has had its time, and keeps a clock that is set from erasing more."""

import anyio.to_thread
import structlog

from relaycore.household import clock_changes, machine_clock
from relaycore.household.observing import CONVERSATION_PAUSE
from relaycore.pipeline.host import Host

log = structlog.get_logger()

#: A scrub rewrites the whole store, and turns wait for it. It may take this share of the time, however large the store.
_SCRUBBING_SHARE = 0.01


class Fading:
    def __init__(self, host: Host) -> None:
        self._host, self._homes = host, host.homes
        self._next_scrub = 0.0
        #: The clock may also have been set back while the server was off.
        self._may_be_set_back = True
        #: The households that have been readied for a jump. If the store fails midway, they must not be moved twice.
        self._moved: set[str] = set()
        #: Words that are dated in the future, by household, and when they fade by a clock that nobody sets.
        self._misdated: list[tuple[float, str, list[str]]] = []

    async def fade(self) -> None:
        self._host.conversations.drop_ended(self._homes.now)
        self._host.tools.drop_questions(self._homes.now, CONVERSATION_PAUSE)
        await anyio.to_thread.run_sync(self._follow_clock)
        await anyio.to_thread.run_sync(self._fade_store)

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
        if self._may_be_set_back:
            fades = machine_clock.running_seconds() + homes.policy.message_life.total_seconds()
            for household in {name for kind in clock_changes.KINDS for name in homes.store.households(kind)}:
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
        if self._homes.fade(may_scrub=began >= self._next_scrub):
            self._next_scrub = began + (machine_clock.running_seconds() - began) / _SCRUBBING_SHARE
