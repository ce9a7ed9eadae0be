"""What was released goes on working. The files here are only ever added to."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from relaycore.household import moving, tokens
from tests.released import surface
from tests.support.family import MORNING
from tests.support.processes import relay
from tests.support.voices import NO_MODELS, made_up_speaker, voice

HERE = Path(__file__).parent
#: Its hash is in the store.
TABLET = "the kitchen tablet"


def test_no_public_interface_is_removed_or_changed_and_each_new_one_is_recorded(tmp_path):
    recorded, found = set(surface.RECORDED.read_text().splitlines()), set(surface.facts(tmp_path))
    assert sorted(recorded - found) == [], "this would break somebody's program"
    assert sorted(found - recorded) == [], "run `python -m tests.released.surface`"


@pytest.fixture
def open_home(make_family, data_dir):
    def open_home(version):
        """A record of every kind, as that format wrote them at about `MORNING`."""
        data_dir.mkdir()
        shutil.copy(HERE / f"format-{version}.sqlite3", data_dir / "relay.sqlite3")
        with closing(sqlite3.connect(data_dir / "relay.sqlite3")) as db:
            assert db.execute("PRAGMA user_version").fetchone() == (version,)
            rows = db.execute("SELECT household, kind, key, body FROM records").fetchall()
        return make_family(made_up_speaker(), **NO_MODELS), rows

    return open_home


def holds(now, before):
    """A later version may add fields."""
    if isinstance(before, dict):
        return all(holds(now[key], value) for key, value in before.items())
    return len(now) == len(before) and all(map(holds, now, before)) if isinstance(before, list) else now == before


@pytest.mark.parametrize(("version", "fewest_kinds"), [(1, 21), (2, 34)])
def test_every_record_of_each_format_opens_whole(open_home, version, fewest_kinds):
    family, rows = open_home(version)
    homes = family.host.homes
    homes.clocks = dict.fromkeys(["home", tokens.KEYRING], MORNING)
    opened = {name: homes.apply(name, moving.pack, name, False).records for name in homes.clocks}
    assert len({kind for _, kind, _, _ in rows}) >= fewest_kinds
    for household, kind, key, body in rows:
        assert holds(opened[household][kind][key].value, json.loads(body)), kind


def test_a_home_of_the_first_format_goes_on_with_its_day(open_home):
    family, _ = open_home(1)
    family.now += timedelta(minutes=30)
    assert family.say(None, "Hello", audio=voice("Hannah")).passed_on == [("Dad", "eat dinner")]
    assert "milk" in family.say(None, "What's on the shopping list?", audio=voice("Dad")).reply
    assert family.host.homes.apply(tokens.KEYRING, tokens.verify, TABLET, "device").household == "home"


def test_a_home_of_the_second_format_keeps_its_relations_and_what_is_held(open_home):
    family, _ = open_home(2)
    family.now += timedelta(days=18, hours=4)
    assert ("Dad", "pack") in family.say(None, "Hello", audio=voice("Hannah")).passed_on
    assert "I'll tell Hannah to eat" in family.say(None, "Tell my daughter to eat", audio=voice("Dad")).reply


@pytest.mark.parametrize(("version", "members"), [(1, ["Dad", "Hannah"]), (2, ["Dad", "Hannah", "Leo"])])
def test_a_backup_of_each_format_is_restored(version, members):
    assert relay("restore", HERE / f"format-{version}.backup.json").exit_code == 0
    assert [each["name"] for each in json.loads(relay("members", "list", "--json").stdout)] == members
