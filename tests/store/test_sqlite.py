import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from relaycore import Unavailable
from relaycore.store import Record, sqlite
from relaycore.store.sqlite import SQLiteStore

PATH = Path("state/relay.sqlite3")
RECORD = Record(b"{}")


@pytest.fixture
def store():
    with closing(SQLiteStore(PATH)) as store:
        yield store


def test_a_commit_that_fails_midway_changes_nothing(store):
    store.commit("home", 0, {("kind", "a"): RECORD})
    with pytest.raises(Unavailable):
        store.commit("home", 1, {("kind", "a"): None, ("kind", "b"): Record(None)})
    assert (store.revision("home"), store.read("home", "kind", 0)) == (1, {"a": RECORD})


def test_only_its_owner_can_read_the_store(store):
    store.commit("home", 0, {("kind", "a"): RECORD})
    assert {path.stat().st_mode & 0o077 for path in [PATH.parent, *PATH.parent.iterdir()]} == {0}


def test_a_migration_runs_once_and_a_failed_one_changes_nothing(store, monkeypatch):
    store.commit("home", 0, {("kind", "a"): RECORD})
    released, change = sqlite.MIGRATIONS, "UPDATE records SET key = key || 'b'"
    monkeypatch.setattr(sqlite, "MIGRATIONS", [*released, [change, "not SQL"]])
    with pytest.raises(Unavailable):
        SQLiteStore(PATH)
    monkeypatch.setattr(sqlite, "MIGRATIONS", [*released, [change]])
    for _ in range(2):
        SQLiteStore(PATH).close()
    assert store.read("home", "kind", 0) == {"ab": RECORD}


def test_a_newer_or_damaged_store_is_refused_and_left_alone():
    with closing(sqlite3.connect("newer")) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(Unavailable, match="newer Family Relay"):
        SQLiteStore(Path("newer"))
    Path("damaged").write_bytes(b"not a database" * 100)
    with pytest.raises(Unavailable, match="damaged: file is not a database"):
        SQLiteStore(Path("damaged"))
    assert Path("damaged").read_bytes() == b"not a database" * 100
