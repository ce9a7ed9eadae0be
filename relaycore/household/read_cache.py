"""A cache of the records that every turn would otherwise read and parse again."""

import threading
from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from relaycore.household.home import Home
from relaycore.household.tables import Rows, unexpired

_HOUSEHOLDS = 32


class _Kept(NamedTuple):
    serial: int
    now: datetime
    tables: dict[str, Rows[Any]]


class ReadCache:
    """Rows are good for one revision only, so a commit by another process is never missed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[str, _Kept] = {}

    def tables_of(self, household: str, revision: int, now: datetime) -> dict[str, Rows[Any]]:
        kept = self._kept.get(household)
        return kept.tables if kept and kept.serial == revision and kept.now <= now else {}

    def keep(self, household: str, home: Home) -> None:
        """Cache the tables that the home has read whole. Call it once any changes are committed.

        An empty one holds nothing that was said, so it is cached whatever its kind.
        """
        kinds = home.skills.kinds
        read = {**home.cached, **{name: table.rows for name, table in home.tables.items() if name in kinds}}
        tables = {name: rows for name, rows in read.items() if rows is not None and (kinds[name].is_cached or not rows)}
        serial = home.serial + (home.advance if home.changes() else 0)
        with self._lock:
            self._kept.pop(household, None)
            if tables:
                self._kept[household] = _Kept(serial, home.now, tables)
            if len(self._kept) > _HOUSEHOLDS:
                del self._kept[next(iter(self._kept))]

    def drop_stale(self, revision_of: Callable[[str], int], now_in: Callable[[str], datetime]) -> None:
        """Drop what has expired, and whatever another process may have erased."""
        with self._lock:
            households = list(self._kept)
        for household in households:
            revision, now = revision_of(household), now_in(household)
            with self._lock:
                if tables := self.tables_of(household, revision, now):
                    current = {kind: unexpired(rows, now.timestamp()) for kind, rows in tables.items()}
                    self._kept[household] = _Kept(revision, now, current)
                else:
                    self._kept.pop(household, None)
