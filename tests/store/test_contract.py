"""What every store must do."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.support.english import SKILLS
from relaycore.household.home import Policy
from relaycore.household.homes import Homes
from relaycore.store import Conflict, Record

RECORD = Record(b"{}")


@pytest.fixture(params=["sqlite", "postgres", "dynamodb"])
def url(request, url_of):
    return url_of(request.param)


@pytest.fixture
def store(url, open_store):
    return open_store(url)


@pytest.mark.parametrize("size", [1, 250])
def test_a_commit_is_all_or_nothing_and_fails_if_the_household_changed(store, size):
    records = {f"{number:03}": Record(b"%d" % number) for number in range(size)}
    store.commit("home", 0, {("kind", key): record for key, record in records.items()})
    changes = {("kind", key): None for key in records} | {("kind", "new"): RECORD}
    for stale in (0, 2):
        with pytest.raises(Conflict):
            store.commit("home", stale, changes)
    with pytest.raises(Conflict):
        store.commit("other", 1, changes)
    assert (store.revision("home"), store.read("home", "kind", 0)) == (1, records)
    store.commit("home", 1, changes, advance=40)
    assert (store.revision("home"), store.read("home", "kind", 0)) == (41, {"new": RECORD})


def test_records_come_back_whole_and_in_order_however_many_bytes(store):
    keys = ["", "A", "B b", "a", "a/b", "a_", "é"]
    records = {key: Record(bytes(range(256)) * 700, 1_800_000_000.123456) for key in keys}
    store.commit("home", 0, {("kind", key): records[key] for key in reversed(keys)})
    assert list(store.read("home", "kind", 0).items()) == list(records.items())
    assert store.read("home", "kind", 0, "a") == {"a": records["a"]}


def test_households_and_kinds_are_apart_whatever_their_names(store):
    names = ["", "home", "home/a", "Home", "hom%", "hom_", "'; --", "Müller"]
    for name in names:
        store.commit(name, 0, {("kind", "a"): Record(name.encode() or b"-")})
    assert [store.read(name, "kind", 0) for name in names] == [{"a": Record(name.encode() or b"-")} for name in names]
    assert sorted(store.households()) == sorted(store.households("kind")) == sorted(names)
    assert (store.revision("other"), store.households("kin"), store.read("home", "kin", 0)) == (0, [], {})
    assert not any(store.read("home", "kind", 0, key) for key in ("", "b", "a\0", "a" * 5_000))


def test_an_expired_record_is_not_read_and_is_purged(store):
    store.commit("home", 0, {(kind, "a"): Record(b"{}", 10) for kind in ("short", "renewed", "kept")})
    store.commit("home", 1, {("renewed", "a"): Record(b"{}", 20), ("kept", "a"): RECORD})
    assert [len(store.read("home", "short", now, key)) for now in (9, 10) for key in (None, "a")] == [1, 1, 0, 0]
    assert [store.next_expiry(now) for now in (9, 10, 20)] == [10, 20, None]
    assert [store.purge(9), store.purge(10, "other"), store.purge(10)] == [set(), set(), {"short"}]
    store.scrub()
    assert [len(store.read("home", kind, 0)) for kind in ("short", "renewed", "kept")] == [0, 1, 1]


def test_the_demo_is_kept_apart(url, store, open_store):
    open_store(url, profile="demo").commit("home", 0, {("kind", "a"): Record(b"{}", 1)})
    assert (store.households(), store.read("home", "kind", 0), store.purge(9)) == ([], {}, set())


def test_processes_that_race_lose_no_change(url, open_store):
    def count(home):
        home.counts.put("n", home.counts.get("n", 0) + 1, None)
        return home.counts["n"]

    rivals = [Homes(open_store(url), Policy(SKILLS)) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        seen = pool.map(lambda homes: [homes.apply("home", count) for _ in range(6)], rivals)
    assert sorted(number for each in seen for number in each) == list(range(1, 19))


def test_a_rule_that_trips_over_another_processs_commit_runs_again(url, open_store):
    ours, theirs = (Homes(open_store(url), Policy(SKILLS)) for _ in range(2))
    ours.apply("home", lambda home: home.counts.put("n", 1, None))

    def rule(home):
        if "n" not in home.counts:
            return "gone"
        theirs.apply("home", lambda home: home.counts.delete("n"))
        raise KeyError

    assert ours.apply("home", rule) == "gone"
