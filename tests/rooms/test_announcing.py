"""What the house says unprompted, in rooms that are connected."""

import time
from datetime import UTC, datetime

import pytest

from relaycore.errors import ConfigError
from relaycore.household import erasure, people
from relaycore.household.home import Home
from relaycore.household.schedule import announcing
from relaycore.rooms import announcer
from relaycore.rooms.connected import Rooms
from relaycore.settings import load_settings
from tests.support.processes import eventually
from tests.support.rooms import HUMMED, entered, hummed


@pytest.fixture(autouse=True)
def _quick_rings(monkeypatch):
    monkeypatch.setattr(announcer, "RING_PAUSE", 0.02)
    monkeypatch.setattr(announcer, "_BUSY_S", 0.01)


def announce(kitchen, words, **how):
    return kitchen.family.apply(lambda home: home.announce(words, **how))


def let_pass(kitchen, **duration):
    kitchen.family.wait(**duration)
    kitchen.family.host.homes.announce_new_time()


def test_every_room_says_it_once_and_in_order(make_kitchen):
    rooms = make_kitchen(devices=("kitchen", "hall"))
    rooms[0].family.apply(lambda home: [home.announce(words) for words in ("Dinner.", "Now.")])
    announce(rooms[0], "Please.")
    eventually(lambda: all(each.played == ["Dinner.", "Now.", "Please."] for each in rooms))


def test_it_rings_in_its_own_room_until_somebody_says_stop(make_kitchen):
    kitchen, hall = make_kitchen(devices=("kitchen", "hall"))
    id_ = announce(kitchen, "The pasta is done.", room="kitchen", rings=True)
    eventually(lambda: len(kitchen.played) > 2)
    kitchen.say("Dad", "Lovely weather, isn't it?")
    assert kitchen.family.apply(announcing.is_ringing, id_)
    kitchen.say("Dad", "Stop.")
    assert not kitchen.family.apply(announcing.is_ringing, id_)
    assert hall.played == []


@pytest.mark.parametrize(
    ("ring", "heard", "stops"),
    [
        ("The pasta is done.", "Stop the tunnel.", True),
        ("The pasta is done.", "Pastor is dumb stop", True),
        ("The pasta is done.", "We can stop at the shop.", False),
        ("This is your bus stop alarm.", "Is it a bus stop", False),
    ],
)
def test_a_stop_that_is_garbled_by_the_ring_still_counts(make_kitchen, ring, heard, stops):
    kitchen = make_kitchen()
    kitchen.plays_at_once = False
    id_ = announce(kitchen, ring, rings=True)
    eventually(lambda: kitchen.speech)
    kitchen.say("Dad", heard)
    assert kitchen.family.apply(announcing.is_ringing, id_) != stops


def test_a_request_needs_no_wake_word_while_it_rings_and_ends_the_ringing(make_kitchen):
    kitchen = make_kitchen()
    id_ = announce(kitchen, "Wake up.", rings=True)
    eventually(lambda: kitchen.played)
    assert kitchen.say("Dad", "What day is it?") == "It's Tuesday, March 2."
    assert not kitchen.family.apply(announcing.is_ringing, id_)


def test_other_rooms_ring_for_one_that_is_switched_off(make_kitchen):
    hall = make_kitchen(devices=("hall",))
    announce(hall, "The pasta is done.", room="kitchen", rings=True)
    let_pass(hall, seconds=11)
    eventually(lambda: "The pasta is done." in hall.played)


def test_a_room_that_connects_late_says_what_was_missed_and_nothing_stale(make_family):
    family = make_family(hummed(), **HUMMED)
    family.apply(Home.announce, "Dinner.")
    family.apply(lambda home: home.announce("Ring.", rings=True, if_missed="It rang at nine."))
    family.wait(minutes=3)
    with entered(family, Rooms(family.host)) as kitchen:
        eventually(lambda: not family.apply(lambda home: list(home.announcements)))
        assert kitchen.played == ["It rang at nine."]


def test_it_waits_for_a_reply_and_for_the_answer_to_a_question(make_kitchen):
    kitchen = make_kitchen()
    kitchen.plays_at_once = False
    question = kitchen.say("Dad", "Relay, leave a message for Leo.")
    announce(kitchen, "Dinner.")
    kitchen.finish_reply()
    kitchen.plays_at_once = True
    time.sleep(0.05)
    assert kitchen.played == [question]
    saved = kitchen.say("Dad", "The key is under the pot.")
    eventually(lambda: kitchen.played == [question, saved, "Dinner."])


def test_talk_in_the_room_does_not_cut_it_off(make_kitchen):
    kitchen = make_kitchen()
    kitchen.plays_at_once = False
    announce(kitchen, "Dinner.")
    eventually(lambda: kitchen.speech)
    kitchen.say("Leo", "And then he fell in the pond.")
    kitchen.finish_reply()
    assert (kitchen.played, kitchen.stopped) == (["Dinner."], [])


def test_it_goes_with_a_member_whom_it_names(family):
    family.apply(people.add, "Leo", "child")
    for words in ("Leo, wake up.", "Leonard is here."):
        family.apply(Home.announce, words)
    family.apply(lambda home: erasure.forget_member(home, people.member(home, "Leo")))
    assert family.apply(lambda home: [each.words for each in home.announcements.values()]) == ["Leonard is here."]


@pytest.mark.parametrize(
    ("hours", "quiet"),
    [
        ("22:00-07:00", {6: (2, 7), 7: None, 21: None, 22: (3, 7)}),
        (" 13.00 – 15.00 ", {12: None, 13: (2, 15), 15: None}),
        ("None", {3: None}),
    ],
)
def test_quiet_hours(make_family, monkeypatch, hours, quiet):
    monkeypatch.setenv("FR_QUIET_HOURS", hours)
    family = make_family(profile="demo")
    for hour, ends in quiet.items():
        family.now = datetime(2027, 3, 2, hour, tzinfo=UTC)
        assert family.apply(announcing.quiet_until) == (ends and datetime(2027, 3, *ends, tzinfo=UTC))


@pytest.mark.parametrize("hours", ["10pm-7am", "22:00", "25:00-07:00", "07:00-07:00"])
def test_quiet_hours_that_cannot_be_read_are_refused(monkeypatch, hours):
    monkeypatch.setenv("FR_QUIET_HOURS", hours)
    with pytest.raises(ConfigError, match="FR_QUIET_HOURS"):
        load_settings(profile="demo")
