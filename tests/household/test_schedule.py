"""The server sleeps until something is due, and still does it on time."""

import time
from datetime import timedelta

import pytest

from relaycore.household import erasure, people
from relaycore.household.records import Words
from relaycore.household.schedule import alarm, fading
from relaycore.store import StillRead
from tests.support.family import bytes_under
from tests.support.processes import eventually


@pytest.fixture
def no_sweeps(monkeypatch):
    for module in (alarm, fading):
        monkeypatch.setattr(module, "SWEEP_S", 3600)


def forget_somebody(home):
    erasure.forget_member(home, people.add(home, "Leo", "child"))


def say_briefly(home, seconds):
    home.words.put("id", Words("a zebra"), home.now + timedelta(seconds=seconds))


def test_words_fade_at_their_time(no_sweeps, make_hub, data_dir):
    hub = make_hub()
    hub.apply(say_briefly, 1)
    eventually(lambda: b"zebra" not in bytes_under(data_dir))


def test_words_from_before_a_restart_fade_at_their_time(no_sweeps, make_family, make_hub, data_dir):
    make_family(profile="demo").host.homes.apply("home", say_briefly, 2)
    make_hub()
    eventually(lambda: b"zebra" not in bytes_under(data_dir))


def test_what_another_process_stored_is_found_by_a_sweep(make_family, make_hub, data_dir, monkeypatch):
    monkeypatch.setattr(alarm, "SWEEP_S", 0.2)
    make_hub()
    make_family(profile="demo").host.homes.apply("home", say_briefly, 0.5)
    eventually(lambda: b"zebra" not in bytes_under(data_dir))


def test_an_idle_server_leaves_the_store_alone(no_sweeps, make_hub, twilio):
    hub = make_hub(notify_webhook_url="http://127.0.0.1:9")
    hub.apply(people.add, "Mom", "adult")
    hub.say("Mom", "Tell Leo to eat")
    statements = []
    hub.host.homes.store._db.set_trace_callback(statements.append)

    def is_quiet():
        statements.clear()
        time.sleep(1.5)
        return not statements

    eventually(is_quiet)


def test_a_scrub_that_fails_is_not_tried_again_at_every_commit(no_sweeps, make_hub, monkeypatch):
    monkeypatch.setattr(fading, "RETRY_S", 3600)
    hub, tries = make_hub(), []

    def scrub():
        tries.append(1)
        raise StillRead("the store")

    monkeypatch.setattr(hub.host.homes.store, "scrub", scrub)
    for _ in range(5):
        hub.apply(forget_somebody)
        eventually(lambda: tries)
        hub.say("Mom", "Hello")
    assert len(tries) == 1
