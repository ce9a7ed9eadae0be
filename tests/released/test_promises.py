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
def first_home(make_family, data_dir):
    """A record of every kind, as format 1 wrote them at `MORNING`."""
    data_dir.mkdir()
    shutil.copy(HERE / "format-1.sqlite3", data_dir / "relay.sqlite3")
    with closing(sqlite3.connect(data_dir / "relay.sqlite3")) as db:
        rows = db.execute("SELECT household, kind, key, body FROM records").fetchall()
    return make_family(made_up_speaker(), **NO_MODELS), rows


def holds(now, before):
    """A later version may add fields."""
    if isinstance(before, dict):
        return all(holds(now[key], value) for key, value in before.items())
    return len(now) == len(before) and all(map(holds, now, before)) if isinstance(before, list) else now == before


def test_every_record_of_the_first_format_opens_whole(first_home):
    family, rows = first_home
    homes = family.host.homes
    homes.clocks = dict.fromkeys(["home", tokens.KEYRING], MORNING)
    opened = {name: homes.apply(name, moving.pack, name, False).records for name in homes.clocks}
    assert len({kind for _, kind, _, _ in rows}) == 21
    for household, kind, key, body in rows:
        assert holds(opened[household][kind][key].value, json.loads(body)), kind


def test_a_home_of_the_first_format_goes_on_with_its_day(first_home):
    family, _ = first_home
    family.now += timedelta(minutes=30)
    assert family.say(None, "Hello", audio=voice("Hannah")).passed_on == [("Dad", "eat dinner")]
    assert "milk" in family.say(None, "What's on the shopping list?", audio=voice("Dad")).reply
    assert family.host.homes.apply(tokens.KEYRING, tokens.verify, TABLET, "device").household == "home"


def test_a_backup_of_the_first_format_is_restored():
    assert relay("restore", HERE / "format-1.backup.json").exit_code == 0
    assert [each["name"] for each in json.loads(relay("members", "list", "--json").stdout)] == ["Dad", "Hannah"]
