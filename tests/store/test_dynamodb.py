import itertools
import time
from contextlib import suppress

import pytest

from relaycore import Unavailable
from relaycore.store import Record
from relaycore.store import dynamodb as module


def items(table):
    return table.client.scan(TableName=table.name)["Items"]


def test_an_expired_item_is_erased_and_not_only_hidden(dynamodb, open_store):
    store = open_store(dynamodb.url)
    store.commit("home", 0, {("words", "a"): Record(b"marzipan", 10.5)})
    assert [each["ttl"] for each in items(dynamodb) if "marzipan" in str(each)] == [{"N": "11"}]
    store.purge(11)
    assert "marzipan" not in str(items(dynamodb))


def test_a_large_commit_is_whole_or_absent_wherever_its_process_dies(dynamodb, open_store, monkeypatch):
    monkeypatch.setattr(module, "_BATCH_CHANGES", 2)
    store, outcomes = open_store(dynamodb.url), []
    for requests in itertools.count():
        home, reported = f"home{requests}", 0
        dynamodb.dies_after = len(dynamodb.operations) + requests
        with suppress(Unavailable):
            store.commit(home, 0, {("kind", key): Record(b"{}") for key in "abcde"})
            reported = 1
        was_cut, dynamodb.dies_after = len(dynamodb.operations) > dynamodb.dies_after, None
        store.purge(time.time() + 1_000)
        assert (store.revision(home), len(store.read(home, "kind", 0))) == (reported, 5 * reported)
        assert not any("batch" in each for each in items(dynamodb))
        outcomes.append(reported)
        if not was_cut:
            break
    assert outcomes.count(0) > 2 < outcomes.count(1)


def test_a_missing_or_newer_table_is_refused(dynamodb, open_store, monkeypatch):
    with pytest.raises(Unavailable, match=r"ResourceNotFound. deploy/template\.yaml makes it"):
        open_store("dynamodb://missing?region=us-east-1")
    with pytest.raises(Unavailable, match="Set AWS_REGION"):
        open_store("dynamodb://missing")
    open_store(dynamodb.url)
    monkeypatch.setattr(module, "FORMAT", 0)
    with pytest.raises(Unavailable, match="newer Family Relay"):
        open_store(dynamodb.url)
