"""A short-lived cache of the records that each step of a turn would otherwise read again."""

import threading
import time
from datetime import datetime
from typing import Any, NamedTuple

from relaycore.household.home import Home
from relaycore.household.tables import Rows

_HOUSEHOLDS, _LIFE_S = 32, 10


class _Kept(NamedTuple):
    serial: int
    now: datetime
    until: float
    tables: dict[str, Rows[Any]]


class ReadCache:
    """Rows are good for one revision only, so a commit by another process is never missed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[str, _Kept] = {}

    def preload(self, household: str, home: Home) -> None:
        kept = self._kept.get(household)
        if kept and kept.serial == home.serial and kept.now <= home.now:
            for kind, rows in kept.tables.items():
                home[home.skills.kinds[kind]].assume(rows, home.now.timestamp())

    def keep(self, household: str, home: Home) -> None:
        """Cache the tables that the home has read whole. Call it once its changes are committed."""
        cached = (kind for kind in home.skills.kinds.values() if kind.is_cached)
        tables = {kind.name: rows for kind in cached if (rows := home[kind].rows) is not None}
        serial = home.serial + (home.advance if home.changes() else 0)
        with self._lock:
            before = self._kept.pop(household, None)
            # Use does not prolong an entry, or what another process has erased could stay here for good.
            until = before.until if before else time.monotonic() + _LIFE_S
            if tables:
                self._kept[household] = _Kept(serial, home.now, until, tables)
            if len(self._kept) > _HOUSEHOLDS:
                del self._kept[next(iter(self._kept))]

    def drop_stale(self) -> None:
        with self._lock:
            self._kept = {name: each for name, each in self._kept.items() if each.until > time.monotonic()}
