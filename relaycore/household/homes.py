"""Runs a rule, which is any function that takes a `Home`, against a stored household, atomically."""

import random
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import anyio.to_thread

from relaycore.errors import Unavailable
from relaycore.household import plugin_records
from relaycore.household.home import Home, Policy, new_id
from relaycore.household.read_cache import ReadCache
from relaycore.household.schedule.machine_clock import MachineClock
from relaycore.store import Changes, Conflict, Record, Store

P = ParamSpec("P")
T = TypeVar("T")

#: The kind of an empty record that marks an erasure until the store's files have been scrubbed, that is, rewritten.
#: Any process that finds one finishes the job.
WIPE = "wipe"
_ATTEMPTS, _BACK_OFF_S = 20, 0.01


class Homes:
    def __init__(self, store: Store, policy: Policy) -> None:
        self.store, self.policy = store, policy
        #: Households whose clock has been set, as replay does. The rest use the machine's.
        self.clocks: dict[str, datetime] = {}
        self.clock = MachineClock()
        self._locks: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._cache = ReadCache()
        #: Each is called, in any thread, with a household and what has just been committed to it.
        self.watchers: list[Callable[[str, Changes], None]] = []
        # The last run may have been cut off between removing a record and scrubbing it.
        self._needs_scrub = True

    def now(self, household: str) -> datetime:
        return self.clocks.get(household) or self.clock.now()

    def set_clock(self, household: str, now: datetime) -> None:
        self.clocks[household] = now
        self.announce_new_time()

    def announce_new_time(self) -> None:
        """Tell the watchers, with no changes, that whatever they are waiting for may now be due."""
        for watcher in list(self.watchers):
            watcher("", {})

    def apply(self, household: str, rule: Callable[Concatenate[Home, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Commit the rule's changes or, if it raises, none. It runs again if another process got in first."""
        with self._locks.setdefault(household, threading.Semaphore()):
            for attempt in range(_ATTEMPTS):
                home = self._open(household)
                try:
                    result = rule(home, *args, **kwargs)
                    plugin_records.note_kinds(home)
                    if changes := home.changes():
                        changes = {**changes, (WIPE, new_id()): Record(b"{}")} if home.needs_scrub else changes
                        self.store.commit(household, home.serial, changes, home.advance)
                except Conflict:
                    time.sleep(random.uniform(0, attempt * _BACK_OFF_S))
                    continue
                except Exception as error:
                    # The rule may have tripped over another process's commit, made between two of its reads.
                    # A store's own failure is not retried: the commit may have gone through.
                    if isinstance(error, Unavailable) or self.store.revision(household) == home.serial:
                        raise
                    continue
                self._cache.keep(household, home)
                for watcher in list(self.watchers) if changes else ():
                    watcher(household, changes)
                return result
        raise Unavailable(self.policy.language.fill("household_is_busy"))

    async def run(
        self, household: str, rule: Callable[Concatenate[Home, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`apply`, off the event loop."""
        return await anyio.to_thread.run_sync(lambda: self.apply(household, rule, *args, **kwargs))

    async def peek(
        self, household: str, rule: Callable[Concatenate[Home, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """What the rule would return. Its changes are thrown away."""

        def try_out() -> T:
            with self._locks.setdefault(household, threading.Semaphore()):
                result = rule(home := self._open(household), *args, **kwargs)
                if not home.changes():
                    self._cache.keep(household, home)
                return result

        return await anyio.to_thread.run_sync(try_out)

    def read_whole(
        self, household: str, rule: Callable[Concatenate[Home, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run a rule that changes nothing, again if need be, until no other process has committed during it."""
        for attempt in range(_ATTEMPTS):
            result = rule(home := self._open(household), *args, **kwargs)
            if self.store.revision(household) == home.serial:
                return result
            time.sleep(random.uniform(0, attempt * _BACK_OFF_S))
        raise Unavailable(self.policy.language.fill("household_is_busy"))

    def fade(self, may_scrub: bool = True) -> bool:
        """Erase all that has expired or been withdrawn, each household by its own clock. Says whether it scrubbed."""
        if self.clocks:
            kinds = {kind for name in self.store.households() for kind in self.purge(name)}
        else:
            kinds = self.store.purge(self.clock.now().timestamp())
        self._cache.drop_stale(self.store.revision, self.now)
        if self._any_private(kinds):
            self._needs_scrub = True
        owed = {name: self.store.read(name, WIPE, 0) for name in self.store.households(WIPE)} if may_scrub else {}
        if not (owed or (self._needs_scrub and may_scrub)):
            return False
        self._needs_scrub = False
        try:
            self.store.scrub()
        except Unavailable:
            self._needs_scrub = True
            raise
        for name, marks in owed.items():
            # After a conflict the marks stay, which costs only another scrub.
            with self._locks.setdefault(name, threading.Semaphore()), suppress(Conflict):
                self.store.commit(name, self.store.revision(name), {(WIPE, key): None for key in marks})
        return True

    def owes_a_wipe(self) -> bool:
        """Whether something has been erased, and may still lie in the store's files."""
        return bool(self.store.households(WIPE))

    def purge(self, household: str) -> set[str]:
        kinds = self.store.purge(self.now(household).timestamp(), household)
        self._needs_scrub |= self._any_private(kinds)
        return kinds

    def _any_private(self, kinds: set[str]) -> bool:
        """Whether any kind is private. An unknown one may be a removed skill's, so it is taken for private."""
        known = self.policy.skills.kinds
        return any(name not in known or known[name].is_private for name in kinds)

    def _open(self, household: str) -> Home:
        now = self.now(household)
        revision = self.store.revision(household)
        return Home(
            self.policy,
            now,
            revision,
            lambda kind, key: self.store.read(household, kind, now.timestamp(), key),
            self._cache.tables_of(household, revision, now),
        )
