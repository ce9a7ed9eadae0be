"""The default store."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from relaycore.errors import Unavailable
from relaycore.store import Changes, Conflict, Record, StillRead, too_new
from relaycore.store.upgrades import UPGRADES, Upgrade

#: A database's `user_version` is how many of these it has had. Add to the end, and never edit one that was released.
MIGRATIONS: Sequence[Sequence[str]] = [
    [
        "CREATE TABLE households (name TEXT PRIMARY KEY, revision INTEGER NOT NULL) WITHOUT ROWID",
        """CREATE TABLE records (
            household TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, body BLOB NOT NULL, expires REAL,
            UNIQUE (kind, household, key)
        )""",
        "CREATE INDEX records_by_expiry ON records (expires) WHERE expires IS NOT NULL",
        "CREATE INDEX records_by_household ON records (household, expires)",
    ],
    # Only the records change, as `UPGRADES` says.
    [],
]

_RESTORE = ". Stop the server, move it aside, and `relay restore` a backup"
_ADVICE = {
    sqlite3.SQLITE_BUSY: ". Another program is writing to it",
    sqlite3.SQLITE_FULL: ". Free some space",
    sqlite3.SQLITE_IOERR: ". The disk may be full or failing",
    sqlite3.SQLITE_CORRUPT: _RESTORE,
    sqlite3.SQLITE_NOTADB: _RESTORE,
}


class SQLiteStore:
    def __init__(self, path: Path | None) -> None:
        """With no path, the store is in memory."""
        self.name = str(path or ":memory:")
        self._lock, self._path = threading.Lock(), path and path.absolute()
        try:
            if path:
                _create_unless_there(path)
            self._db = sqlite3.connect(self.name, timeout=5, isolation_level=None, check_same_thread=False)
            self._file = self._file_at_path()
        except (OSError, sqlite3.Error) as error:
            raise Unavailable(f"cannot open {path}: {error}") from error
        with self._connection() as db:
            for pragma in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON", "temp_store = MEMORY"):
                db.execute(f"PRAGMA {pragma}")
        self._migrate()

    def revision(self, household: str) -> int:
        with self._connection() as db:
            return _revision(db, household)

    def read(self, household: str, kind: str, now: float, key: str | None = None) -> dict[str, Record]:
        query = f"""SELECT key, body, expires FROM records
            WHERE kind = :kind AND household = :household {"" if key is None else "AND key = :key"}
            AND (expires IS NULL OR expires > :now) ORDER BY key"""
        with self._connection() as db:
            rows = db.execute(query, {"kind": kind, "household": household, "key": key, "now": now})
            return {name: Record(body, expires) for name, body, expires in rows}

    def commit(self, household: str, revision: int, changes: Changes, advance: int = 1) -> None:
        # SQLite would go on writing to the old file, which no restart would open.
        if self._file_at_path() != self._file:
            raise Unavailable(f"{self.name} has been moved or replaced. Restart the server")
        with self._transaction() as db:
            if _revision(db, household) != revision:
                raise Conflict
            db.execute("REPLACE INTO households VALUES (?, ?)", (household, revision + advance))
            for (kind, key), record in changes.items():
                place = (household, kind, key)
                if record is None:
                    db.execute("DELETE FROM records WHERE household = ? AND kind = ? AND key = ?", place)
                else:
                    db.execute("REPLACE INTO records VALUES (?, ?, ?, ?, ?)", (*place, record.body, record.expires))

    def households(self, kind: str | None = None) -> list[str]:
        with self._connection() as db:
            if kind is None:
                return [name for (name,) in db.execute("SELECT name FROM households")]
            return [name for (name,) in db.execute("SELECT DISTINCT household FROM records WHERE kind = ?", (kind,))]

    def purge(self, now: float, household: str | None = None) -> set[str]:
        expired = f"FROM records WHERE expires <= :now {'' if household is None else 'AND household = :household'}"
        values = {"now": now, "household": household}
        with self._connection() as db:
            # Looking first spares the disk a write when, as nearly always, nothing has expired.
            if kinds := {kind for (kind,) in db.execute(f"SELECT kind {expired}", values)}:
                db.execute(f"DELETE {expired}", values)
            return kinds

    def next_expiry(self, now: float) -> float | None:
        with self._connection() as db:
            first: float | None = db.execute("SELECT min(expires) FROM records WHERE expires > ?", (now,)).fetchone()[0]
            return first

    def scrub(self) -> None:
        # secure_delete misses the copies that a row leaves when it moves between pages, and all that is in the log.
        with self._connection() as db:
            db.execute("VACUUM")
            if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise StillRead(self.name)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _file_at_path(self) -> int | None:
        try:
            return self._path.stat().st_ino if self._path else None
        except OSError:
            return None

    def _migrate(self) -> None:
        # Looking first lets a command read while another program is writing.
        with self._connection() as db:
            if db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS),):
                return
        with self._transaction() as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > len(MIGRATIONS):
                raise too_new(self.name, version)
            for number, migration in enumerate(MIGRATIONS[version:], version + 1):
                for statement in [*migration, f"PRAGMA user_version = {number}"]:
                    db.execute(statement)
                if number in UPGRADES:
                    _upgrade(db, UPGRADES[number])

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._db
            except sqlite3.Error as error:
                # The low byte is the code's family.
                advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "")
                raise Unavailable(f"{self.name}: {error}{advice}") from error

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db


def _create_unless_there(path: Path) -> None:
    """Create the file, or refuse an empty one: SQLite would take that for a new store, and delete its log."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        path.resolve().touch(mode=0o600, exist_ok=False)
    except FileExistsError:
        # Another process may have made it this moment.
        for _ in range(20):
            if path.stat().st_size:
                return
            time.sleep(0.1)
        raise Unavailable(f"{path} is empty, so it is damaged{_RESTORE}. For a new home, delete it") from None


def _upgrade(db: sqlite3.Connection, upgrade: Upgrade) -> None:
    def read(household: str, kind: str) -> dict[str, Record]:
        rows = db.execute("SELECT key, body, expires FROM records WHERE household = ? AND kind = ?", (household, kind))
        return {key: Record(body, expires) for key, body, expires in rows}

    for (household,) in db.execute("SELECT name FROM households").fetchall():
        changes = upgrade(partial(read, household))
        rows = [(household, *place, new.body, new.expires) for place, new in changes.items()]
        db.executemany("REPLACE INTO records VALUES (?, ?, ?, ?, ?)", rows)


def _revision(db: sqlite3.Connection, household: str) -> int:
    row = db.execute("SELECT revision FROM households WHERE name = ?", (household,)).fetchone()
    return int(row[0]) if row else 0
