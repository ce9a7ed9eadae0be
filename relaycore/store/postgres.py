"""The store that several servers can share."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool

from relaycore.errors import ConfigError, Unavailable
from relaycore.store import Changes, Conflict, Record, StillRead, too_new
from relaycore.store.upgrades import UPGRADES, Upgrade

#: The `format` table says how many of these a schema has had. Add to the end, and never edit one that was released.
MIGRATIONS: Sequence[str] = [
    """
    CREATE TABLE {schema}.households (name text PRIMARY KEY, revision bigint NOT NULL);
    CREATE TABLE {schema}.records (
        household text, kind text, key text COLLATE "C", body bytea NOT NULL, expires double precision,
        PRIMARY KEY (kind, household, key)
    );
    CREATE INDEX ON {schema}.records (expires) WHERE expires IS NOT NULL;
    -- The planner's statistics would keep samples of the bodies after they had faded.
    ALTER TABLE {schema}.records ALTER body SET STATISTICS 0;
    """,
    "/* Only the records change, as `UPGRADES` says. */",
]
_WAIT_S = 5
#: Without these, a server that vanishes would hold a turn for a quarter of an hour.
_DEFAULTS = {"connect_timeout": _WAIT_S, "keepalives_idle": 10, "keepalives_interval": 2, "tcp_user_timeout": 15_000}


class PostgresStore:
    def __init__(self, url: str, schema: str) -> None:
        # A message about a password that has spilt into the next part of the URL would quote it.
        given = {}
        with suppress(psycopg.Error):
            given = conninfo_to_dict(url)
        if not given or any("@" in str(given.get(part, "")) for part in ("host", "port", "dbname")):
            raise ConfigError("database_url: it is not a valid PostgreSQL URL. Percent-encode its password")
        self.name = f"PostgreSQL database {given.get('dbname') or given.get('user') or '(default)'}"
        self._schema = schema
        options: dict[str, Any] = {**_DEFAULTS, **given, "autocommit": True}
        # The pool would only say that it had timed out, so the first connection is made directly.
        with self._failures(), psycopg.connect(**options) as db:
            self._migrate(db)
        self._pool = ConnectionPool(
            kwargs=options, min_size=1, max_size=8, timeout=_WAIT_S, configure=_configure, open=True
        )

    def revision(self, household: str) -> int:
        rows = self._rows("SELECT revision FROM {schema}.households WHERE name = %s", household)
        return int(rows[0][0]) if rows else 0

    def read(self, household: str, kind: str, now: float, key: str | None = None) -> dict[str, Record]:
        if key and "\0" in key:
            return {}
        query = """SELECT key, body, expires FROM {schema}.records
            WHERE kind = %s AND household = %s AND (expires IS NULL OR expires > %s)"""
        if key is None:
            rows = self._rows(f"{query} ORDER BY key", kind, household, now)
        else:
            rows = self._rows(f"{query} AND key = %s", kind, household, now, key)
        return {name: Record(body, expires) for name, body, expires in rows}

    def commit(self, household: str, revision: int, changes: Changes, advance: int = 1) -> None:
        claim = "UPDATE {schema}.households SET revision = %(new)s WHERE name = %(name)s AND revision = %(old)s"
        if not revision:
            claim = "INSERT INTO {schema}.households VALUES (%(name)s, %(new)s) ON CONFLICT DO NOTHING"
        put = """INSERT INTO {schema}.records VALUES (%s, %s, %s, %s, %s) ON CONFLICT (kind, household, key)
            DO UPDATE SET body = excluded.body, expires = excluded.expires"""
        delete = "DELETE FROM {schema}.records WHERE household = %s AND kind = %s AND key = %s"
        with self._failures(), self._pool.connection() as db, db.transaction(), db.cursor() as cursor:
            # This waits for any concurrent commit, and then sees its revision.
            if not cursor.execute(
                self._sql(claim), {"name": household, "old": revision, "new": revision + advance}
            ).rowcount:
                raise Conflict
            cursor.executemany(
                self._sql(put), [(household, *place, new.body, new.expires) for place, new in changes.items() if new]
            )
            cursor.executemany(self._sql(delete), [(household, *place) for place, new in changes.items() if not new])

    def households(self, kind: str | None = None) -> list[str]:
        if kind is None:
            return [name for (name,) in self._rows("SELECT name FROM {schema}.households")]
        return [name for (name,) in self._rows("SELECT DISTINCT household FROM {schema}.records WHERE kind = %s", kind)]

    def purge(self, now: float, household: str | None = None) -> set[str]:
        # Waiting for a row that a commit holds could deadlock with it. The next purge gets that one.
        query = """DELETE FROM {schema}.records WHERE (kind, household, key) IN (
            SELECT kind, household, key FROM {schema}.records
            WHERE expires <= %s AND household = coalesce(%s, household) FOR UPDATE SKIP LOCKED
        ) RETURNING kind"""
        return {kind for (kind,) in self._rows(query, now, household)}

    def next_expiry(self, now: float) -> float | None:
        first: float | None = self._rows("SELECT min(expires) FROM {schema}.records WHERE expires > %s", now)[0][0]
        return first

    def scrub(self) -> None:
        """Rewrite the table, as a plain VACUUM only marks space as free. No client can wipe the write-ahead log."""
        # The rewrite copies any removed row that an older transaction could still see.
        is_clear = """SELECT pg_snapshot_xmin(pg_current_snapshot()) > %(now)s::xid8 AND NOT EXISTS (
            SELECT FROM pg_stat_activity
            WHERE datname = current_database() AND age(backend_xmin) >= age(xid(%(now)s::xid8))
        )"""
        with self._failures(), self._pool.connection() as db:
            ((now,),) = db.execute("SELECT pg_current_xact_id()::text")
            for _ in range(10):
                if db.execute(is_clear, {"now": now}).fetchone() == (True,):
                    # While it waits for its lock, every turn waits behind it.
                    db.execute("SET lock_timeout = '100ms'")
                    try:
                        with suppress(psycopg.errors.LockNotAvailable):
                            db.execute(self._sql("VACUUM FULL {schema}.records"))
                            return
                    finally:
                        _configure(db)
                time.sleep(0.1)
        raise StillRead(self.name)

    def close(self) -> None:
        self._pool.close()

    def _rows(self, query: str, *values: object) -> list[tuple[Any, ...]]:
        """Run a statement, which must be safe to repeat: it is retried once if the pooled connection was dead."""
        with self._failures():
            with self._pool.connection() as db:
                try:
                    return db.execute(self._sql(query), values, binary=True).fetchall()
                except psycopg.OperationalError:
                    if not db.broken:
                        raise
            self._pool.check()
            with self._pool.connection() as db:
                return db.execute(self._sql(query), values, binary=True).fetchall()

    def _migrate(self, db: psycopg.Connection[Any]) -> None:
        with db.transaction():
            # Replicas may start together.
            db.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", (self._schema,))
            if not db.execute("SELECT 1 FROM pg_namespace WHERE nspname = %s", (self._schema,)).fetchone():
                db.execute(self._sql("CREATE SCHEMA {schema}"))
            db.execute(self._sql("CREATE TABLE IF NOT EXISTS {schema}.format AS SELECT 0 AS version"))
            ((version,),) = db.execute(self._sql("SELECT version FROM {schema}.format"))
            if version > len(MIGRATIONS):
                raise too_new(self.name, version)
            for number, migration in enumerate(MIGRATIONS[version:], version + 1):
                db.execute(self._sql(f"{migration}; UPDATE {{schema}}.format SET version = version + 1"))
                if number in UPGRADES:
                    self._upgrade(db, UPGRADES[number])

    def _upgrade(self, db: psycopg.Connection[Any], upgrade: Upgrade) -> None:
        def read(household: str, kind: str) -> dict[str, Record]:
            query = "SELECT key, body, expires FROM {schema}.records WHERE household = %s AND kind = %s"
            rows = db.execute(self._sql(query), (household, kind))
            return {key: Record(body, expires) for key, body, expires in rows}

        put = "UPDATE {schema}.records SET body = %s, expires = %s WHERE household = %s AND kind = %s AND key = %s"
        # The new revision makes a server that is still running drop what it has cached.
        households = db.execute(self._sql("UPDATE {schema}.households SET revision = revision + 1 RETURNING name"))
        for (household,) in households.fetchall():
            for place, new in upgrade(partial(read, household)).items():
                db.execute(self._sql(put), (new.body, new.expires, household, *place))

    def _sql(self, query: str) -> bytes:
        return query.format(schema=self._schema).encode()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except psycopg.Error as error:
            # Later lines can quote a row.
            raise Unavailable(f"{self.name}: {str(error).splitlines()[0]}") from error


def _configure(db: psycopg.Connection[Any]) -> None:
    db.execute(f"SET lock_timeout = '{_WAIT_S}s'; SET default_transaction_isolation = 'read committed'".encode())
