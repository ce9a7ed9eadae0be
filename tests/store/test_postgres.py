from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from relaycore import Unavailable
from relaycore.store import Record, StillRead
from relaycore.store import postgres as module
from tests.support.family import bytes_under
from tests.support.processes import relay

RECORD = Record(b"{}")


def test_faded_words_leave_the_databases_files(postgres, postgres_server, open_store):
    store = open_store(postgres)
    store.commit("home", 0, {("words", "a"): Record(b"marzipan", 10), ("person", "a"): Record(b"Hannelore")})
    with psycopg.connect(postgres, autocommit=True) as db:
        db.execute("ANALYZE family_relay.records")
        ((number,),) = db.execute("SELECT oid FROM pg_database WHERE datname = current_database()")
    postgres_server.execute("CHECKPOINT")
    with psycopg.connect(postgres) as backup:
        backup.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        store.purge(10)
        with pytest.raises(StillRead):
            store.scrub()
    store.scrub()
    postgres_server.execute("CHECKPOINT")
    stored = bytes_under(postgres_server.folder / f"data/base/{number}")
    assert (b"Hannelore" in stored, b"marzipan" in stored) == (True, False)


def test_it_carries_on_after_the_server_restarts(postgres, postgres_server, open_store):
    store = open_store(postgres)
    store.commit("home", 0, {("kind", "a"): RECORD})
    postgres_server.control("restart")
    assert store.revision("home") == 1


def test_replicas_that_start_together_migrate_once_and_an_older_one_is_refused(postgres, open_store, monkeypatch):
    open_store(postgres).commit("home", 0, {("kind", "a"): RECORD})
    with monkeypatch.context() as patch, ThreadPoolExecutor(3) as pool:
        patch.setattr(module, "MIGRATIONS", [*module.MIGRATIONS, "UPDATE {schema}.records SET key = key || 'b'"])
        assert [store.read("home", "kind", 0) for store in pool.map(open_store, [postgres] * 3)] == [{"ab": RECORD}] * 3
    with pytest.raises(Unavailable, match="newer Family Relay"):
        open_store(postgres)


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        (lambda url: f"{url}x", 1, "does not exist"),
        (lambda url: url.replace("hunter2", "hunter2%zz"), 2, "Percent-encode"),
        (lambda url: url.replace("hunter2", "a@hunter2"), 2, "Percent-encode"),
        (lambda url: url.replace("hunter2", "1/hunter2"), 2, "Percent-encode"),
        (lambda url: url.replace("postgresql", "mysql"), 2, "FR_DATABASE_URL: it must begin with postgresql://"),
        (lambda url: f" {url.replace('postgresql', 'Postgres')} ", 0, ""),
    ],
)
def test_a_wrong_url_names_its_cause_and_never_the_password(postgres, monkeypatch, change, status, cause):
    monkeypatch.setenv("FR_DATABASE_URL", change(postgres))
    result = relay("members", "list")
    assert (result.exit_code, cause in result.stderr, "hunter2" in result.output) == (status, True, False)
