"""Adding, merging and erasing members."""

import json
from dataclasses import replace

import pytest

from relaycore.errors import Refusal
from relaycore.household import people, preferences
from relaycore.inputs import limits
from relaycore.skills.lists.kinds import THREAD_STATES
from relaycore.store import StillRead
from relaycore.store.sqlite import SQLiteStore
from tests.support.family import bytes_under
from tests.support.processes import relay
from tests.support.voices import NO_MODELS, made_up_speaker, voice


def members(*arguments):
    return relay("members", *arguments, "--profile=demo")


def test_the_settings_demote_nobody_by_accident_and_never_the_last_adult(make_hub):
    hub = make_hub().add_family(family={"Jordan": "adult", "Sam": "child"})
    post = hub.sign_in("Jordan").http.post
    assert "is here already, as adult" in post("/settings/add", json={"name": "jordan", "role": "child"}).text
    for change, more in (("role", {"role": "child"}), ("forget-member", {})):
        assert "no adult" in post(f"/settings/{change}", json={"id": hub.member("Jordan"), **more}).text
    assert hub.apply(people.member, "Jordan").role == "adult"


@pytest.mark.parametrize("roles", [("child", "adult"), ("adult", "child"), ("helper", "guardian")])
def test_a_merge_keeps_the_higher_role(family, roles):
    for name, role in zip(["Mark", "Dad"], roles, strict=True):
        family.apply(people.add, name, role)
    assert family.apply(people.merge, "Mark", "Dad").role in ("adult", "guardian")


@pytest.mark.parametrize("name", ["Sam\x9b2J", "Sam\x7f", "Sam\u202emoM", "Sa\u200bm", "Sam\ud800"])
def test_a_name_holds_no_control_character(family, name):
    with pytest.raises(Refusal, match="not a name"):
        family.apply(people.add, name, "child")


@pytest.mark.parametrize("is_of_format_1", [False, True])
def test_forgetting_erases_a_name_that_was_changed_before(family, data_dir, is_of_format_1):
    for words in ("Hello", "Start a list called chores"):
        family.say("Bartholomew" if words == "Hello" else "Dad", words)
    family.say("Dad", "Share the chores with Bartholomew")
    family.say("Dad", "Hand the chores to Bartholomew")

    def as_format_1_wrote_it(home):
        for key, state in home[THREAD_STATES].items():
            history = [
                replace(each, people=(), detail="Bartholomew") if each.people else each for each in state.history
            ]
            home[THREAD_STATES].update(key, replace(state, history=tuple(history)))

    if is_of_format_1:
        family.apply(as_format_1_wrote_it)
    assert "handed it to Bartholomew" in str(family.call("Dad", "get_board").data)
    members("rename", "Bartholomew", "Ossie")
    assert members("forget", "Ossie").exit_code == 0
    assert not {name for name in (b"Bartholomew", b"Ossie") if name in bytes_under(data_dir)}


@pytest.mark.parametrize("finisher", ["the running server", "the next command"])
def test_a_wipe_that_was_interrupted_is_finished(family, data_dir, monkeypatch, finisher):
    family.say("Bartholomew", "Hello")
    family.host.homes.fade()

    def interrupted(store):
        raise StillRead(store.name)

    with monkeypatch.context() as broken:
        broken.setattr(SQLiteStore, "scrub", interrupted)
        assert members("forget", "Bartholomew").exit_code == 1
    assert b"Bartholomew" in bytes_under(data_dir)
    family.host.homes.fade() if finisher == "the running server" else members("list")
    assert (b"Bartholomew" in bytes_under(data_dir), family.host.homes.owes_a_wipe()) == (False, False)


def test_a_name_that_was_only_overheard_is_in_no_backup_and_goes_when_listening_does(make_family, data_dir):
    family = make_family(made_up_speaker(), **NO_MODELS)
    family.say(None, "Hi, it's Dad.", audio=voice("Dad"))
    family.say(None, "Tell Philippa to eat", audio=voice("Dad"))
    family.overhear(voice("Dad"), "Bartholomew, is that you?")
    assert b"Bartholomew" in bytes_under(data_dir)
    (backup,) = json.loads(relay("backup").stdout)["households"]
    assert [each["value"]["names"] for each in backup["records"]["person"].values()] == [["Dad"]]
    family.apply(preferences.set_consent, False)
    family.host.homes.fade()
    assert (b"Bartholomew" in bytes_under(data_dir), family.apply(people.all_names)) == (False, ("Dad", "Philippa"))


def test_one_senders_many_messages_neither_block_nor_hold_up_anothers(family, monkeypatch):
    monkeypatch.setattr(limits, "WAITING_MESSAGES", 5)
    refusals = [family.call("Leo", "leave_message", recipient="Hannah", message="ha " * 200).refusal for _ in range(6)]
    assert refusals == [None] * 5 + ["too_many"]
    family.say("Dad", "Tell Hannah to lock the door")
    assert ("Dad", "lock the door") in family.say("Hannah", "Hello").passed_on
