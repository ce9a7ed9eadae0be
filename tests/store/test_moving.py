"""`relay export` and `relay import`."""

import json
from datetime import UTC, datetime
from pathlib import Path
from unittest import mock

import pytest

from relaycore import Unavailable
from relaycore.household import moving, tokens
from tests.support.processes import relay
from tests.support.voices import NO_MODELS, made_up_speaker, voice


@pytest.fixture
def open_home(make_family):
    def open_home():
        family = make_family(made_up_speaker(), **NO_MODELS)
        family.now = datetime.now(UTC)
        return family

    return open_home


@pytest.fixture
def exported(open_home):
    family = open_home()
    for who, words in [("Dad", "Hi, it's Dad."), ("Zoë", "Hi, it's Zoë."), ("Dad", "Tell Zoë the first thing")]:
        family.say(None, words, audio=voice(who))
    secrets = [
        relay("tokens", "create", "--kind=device", f"--household={name}").stdout.strip()
        for name in ("home", "next door")
    ]
    assert relay("export", "home.json").exit_code == 0
    return secrets


def test_a_household_moves_through_every_store_with_its_voices_messages_and_devices(
    exported, open_home, url_of, monkeypatch
):
    assert Path("home.json").stat().st_mode & 0o077 == 0
    for number, name in enumerate(["postgres", "dynamodb", "sqlite"]):
        monkeypatch.setenv("FR_DATABASE_URL", url_of(name) or "")
        monkeypatch.setenv("FR_DATA_DIR", "new")
        assert relay("import", f"{number - 1}.json" if number else "home.json").exit_code == 0
        assert relay("export", f"{number}.json").exit_code == 0
    assert json.loads(Path("2.json").read_bytes()) == json.loads(Path("home.json").read_bytes())
    family = open_home()
    family.say(None, "Tell Zoë the second thing", audio=voice("Dad"))
    assert family.say(None, "Hello", audio=voice("Zoë")).passed_on == [
        ("Dad", "the first thing"),
        ("Dad", "the second thing"),
    ]
    found = [family.host.homes.apply(tokens.KEYRING, tokens.verify, secret, "device") for secret in exported]
    assert [token and token.household for token in found] == ["home", None]


@pytest.mark.parametrize("step", ["unpack", "unpack_tokens"])
def test_an_import_that_fails_midway_can_be_run_again(exported, monkeypatch, step):
    with monkeypatch.context() as patch:
        patch.setattr(moving, step, mock.Mock(side_effect=Unavailable("the store went away")))
        assert relay("import", "home.json", "--data-dir=new").exit_code == 1
    assert relay("import", "home.json", "--data-dir=new").exit_code == 0
    assert "device" in relay("tokens", "list", "--data-dir=new").stdout


def test_nothing_is_overwritten_and_a_demo_stays_apart(exported):
    assert "File exists" in relay("export", "home.json").stderr
    assert "holds nothing" in relay("export", "--household=nobody").stderr
    assert "already has people" in relay("import", "home.json").stderr
    assert "kept apart" in relay("import", "home.json", "--profile=demo").stderr


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-9], "not whole JSON"),
        (lambda text: "[]", "not from `relay export`"),
        (lambda text: text.replace(f'"format":{moving.FORMAT}', '"format":9'), "newer Family Relay"),
        (lambda text: text.replace('"kind":"device"', '"kind":"king"'), "a token record is damaged"),
        (lambda text: text.replace('"words":', '"swords":'), "unknown kind"),
        (lambda text: text.replace('"household":"home"', '"household":"other"', 1), "another household's token"),
    ],
)
def test_a_damaged_file_names_its_cause_and_imports_nothing(exported, damage, cause):
    Path("bad.json").write_text(damage(Path("home.json").read_text()))
    result = relay("import", "bad.json", "--data-dir=new")
    assert (result.exit_code, cause in result.stderr) == (1, True), result.stderr
    assert relay("members", "list", "--data-dir=new", "--json").stdout == "[]\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_redirects_it_is_read(exported, encoding):
    Path("saved.json").write_text(relay("export").stdout, encoding, newline="\r\n")
    relay("import", "saved.json", "--data-dir=new")
    assert "Zoë" in relay("members", "list", "--data-dir=new").stdout
