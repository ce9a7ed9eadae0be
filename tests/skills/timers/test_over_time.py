"""Restarts, outages, changing clocks, and what is left afterwards."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from relaycore.household import erasure, people
from relaycore.household.schedule import clock_changes, due_work
from relaycore.household.signals import Disowned
from relaycore.skills.timers import storing
from tests.support.family import bytes_under


def rung(family, **duration):
    family.wait(**duration)
    for job in due_work.record_jobs(family.host.homes):
        family.portal.call(job.work, "home")
    return family.apply(lambda home: [each.words for each in home.announcements.values() if each.at == home.now])


def test_an_alarm_outlives_the_server_and_keeps_its_hour_when_the_clocks_change(make_family):
    first = make_family(profile="demo", default_timezone="America/New_York")
    first.say("Mom", "Wake me at seven every Saturday and Sunday")
    family = make_family(profile="demo", default_timezone="America/New_York")
    family.now = datetime(2027, 3, 13, 7, tzinfo=ZoneInfo("America/New_York")).astimezone(UTC)
    assert rung(family) == rung(family, hours=23) == ["Mom, it's 7:00 AM. Time to wake up."]


def test_a_missed_timer_says_when_it_was_due_and_does_not_ring(kitchen):
    notice = "I couldn't ring the tea timer. It was due on Tuesday at 9:04 AM."
    assert kitchen.play("Four minute tea timer / +30") == notice
    assert [(each.rings, each.if_missed) for each in kitchen.announcements().values()] == [(False, notice)]


def test_a_long_outage_gives_one_notice_and_the_alarm_goes_on(kitchen):
    kitchen.play("Wake Leo at seven every day")
    assert kitchen.wait(days=9) == "I couldn't ring Leo's alarm. It was due on Thursday at 7:00 AM."
    assert kitchen.wait(hours=22).startswith("Leo")
    assert len(kitchen.announcements()) == 1


def test_a_timer_that_was_missed_by_days_is_told_without_its_name(kitchen):
    kitchen.play("Four minute tea timer")
    assert kitchen.wait(days=8) == "I couldn't ring the 4-minute timer. It was due on Tuesday, March 2 at 9:04 AM."


def test_a_name_is_gone_from_the_disk_a_day_after_its_timer(family, data_dir):
    for words in ("Ten minute marzipan timer", "Ten minute nougat timer", "Cancel it", "Two hour praline timer"):
        family.say("Mom", words)
    assert rung(family, minutes=10) == ["The marzipan timer is done."]
    assert "praline" in rung(family, hours=20)[0]
    family.wait(hours=6)
    family.host.homes.fade()
    assert [name for name in (b"marzipan", b"nougat", b"praline") if name in bytes_under(data_dir)] == []


def test_when_the_clock_jumps_a_timer_keeps_its_length_and_an_alarm_its_time(kitchen):
    kitchen.play("Ten minute tea timer / Set an alarm for noon")
    kitchen.apply(clock_changes.follow_jump, timedelta(hours=2))
    assert [kitchen.wait(minutes=each) for each in (129, 1, 50)] == [
        "",
        "The tea timer is done.",
        "Mom, it's 12:00 PM. This is your alarm.",
    ]


def test_a_forgotten_member_leaves_no_alarm(kitchen):
    kitchen.play("Set a swimming alarm for Leo at seven every day / Timer for a minute")
    kitchen.apply(lambda home: erasure.forget_member(home, people.member(home, "Leo")))
    assert [each.sort for each in kitchen.pending()] == ["timer"]
    assert kitchen.apply(lambda home: (len(home[storing.NAMES]), len(home[storing.CHANGES]))) == (0, 1)


def test_an_alarm_for_two_goes_on_for_the_one_who_is_not_forgotten(kitchen):
    kitchen.play("Wake Leo and Hannah at ten")
    kitchen.apply(lambda home: erasure.forget_member(home, people.member(home, "Leo")))
    assert kitchen.wait(hours=1) == "Hannah, it's 10:00 AM. Time to wake up."


def test_an_alarm_that_was_taken_for_the_wrong_persons_names_nobody(kitchen):
    kitchen.play("Wake me at ten")
    turn = kitchen.pending()[0].turn
    kitchen.apply(lambda home: home.send(Disowned([turn])))
    assert kitchen.wait(hours=1) == "It's 10:00 AM. This is the alarm."
