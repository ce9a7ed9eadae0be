"""A held message of format 1 gets its day from when it falls due, wherever it was stored."""

import json
from datetime import timedelta
from importlib import import_module

import pytest

from relaycore import Unavailable
from relaycore.household import moving
from relaycore.store import Record
from relaycore.store.upgrades import UPGRADES
from tests.support.family import MORNING

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
#: How each store looked to the program that wrote format 1.
FIRST = {
    "sqlite": lambda module: ("MIGRATIONS", module.MIGRATIONS[:1]),
    "postgres": lambda module: ("MIGRATIONS", module.MIGRATIONS[:1]),
    "dynamodb": lambda module: ("FORMAT", 1),
}


def record(expires, **fields):
    return Record(json.dumps(fields, default=lambda moment: moment.isoformat()).encode(), expires.timestamp())


def message(id_, hold):
    times = {"saved_at": MORNING, "fades_at": MORNING + DAY, "not_before": hold}
    return {
        ("message", id_): record(MORNING + 8 * DAY, id=id_, serial=1, sender={}, recipient=None, **times),
        ("words", id_): record(MORNING + DAY, text=f"the {id_} one"),
        ("notice", f"{id_}-faded"): record(MORNING + 8 * DAY, message=id_, hearing=None, due=MORNING + DAY),
    }


OLD = message("held", MORNING + 20 * HOUR) | message("plain", None)


def reader(records):
    return lambda wanted: {key: each for (kind, key), each in records.items() if kind == wanted}


@pytest.mark.parametrize("name", ["sqlite", *(pytest.param(each, marks=pytest.mark.slow) for each in [*FIRST][1:])])
def test_each_store_is_upgraded_once_and_then_refused_by_the_older_program(name, url_of, open_store, monkeypatch):
    url = url_of(name)
    module = import_module(f"relaycore.store.{name}")

    def open_as_of_old():
        with monkeypatch.context() as patch:
            patch.setattr(module, *FIRST[name](module))
            return open_store(url)

    open_as_of_old().commit("home", 0, OLD)
    for store in (open_store(url), open_store(url)):
        found = {(kind, key): store.read("home", kind, 0)[key] for kind, key in OLD}
        fades = MORNING + 44 * HOUR
        assert found["words", "held"].expires == fades.timestamp()
        assert found["message", "held"].expires == (fades + 7 * DAY).timestamp()
        assert json.loads(found["message", "held"].body)["fades_at"] == fades.isoformat()
        assert json.loads(found["notice", "held-faded"].body)["due"] == fades.isoformat()
        assert found.items() >= message("plain", None).items()
    with pytest.raises(Unavailable, match=r"newer Family Relay \(format 2\)"):
        open_as_of_old()


def test_an_upgrade_that_is_run_again_changes_nothing_and_passes_over_what_is_damaged_or_faded():
    assert UPGRADES[2](reader(OLD | UPGRADES[2](reader(OLD)))) == {}
    assert UPGRADES[2](reader(OLD | {("message", "held"): Record(b"{")})) == {}
    assert UPGRADES[2](reader({place: each for place, each in OLD.items() if place[0] != "words"})) == {}


def test_an_export_of_the_first_format_is_upgraded_as_it_is_imported(family):
    records = {kind: {} for kind, _ in OLD}
    for (kind, key), each in OLD.items():
        records[kind][key] = {"expires": each.expires, "value": json.loads(each.body)}
    family.apply(moving.unpack, moving.Parcel(format=1, household="home", demo=True, serial=2, records=records))
    family.wait(hours=43)
    assert family.say("Leo", "Hello").passed_on == [(None, "the held one")]
