"""What happens when a timer falls due, and stopping or snoozing it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import takewhile

from relaycore.errors import Refusal
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.schedule import announcing
from relaycore.language.moments import clock_slots
from relaycore.language.schedules import say_length
from relaycore.skills.timers import choosing, repeats, setting, storing, wording
from relaycore.skills.timers.records import Timer
from relaycore.skills.timers.wording import Timers

#: Later than this, ringing would mislead, and the house says that it missed it.
_LATE = timedelta(minutes=2)
#: For this long after a ringing begins, "stop the timer" is about that one.
_JUST_RUNG = timedelta(minutes=4)
_SNOOZE_S = 9 * 60


def fall_due(home: Home, key: str, stored: Timer) -> None:
    """Ring, or say that it was missed. After an outage, only the last of a repeat's ringings is told."""
    timer, zone = storing.named(home, stored), home.policy.zone
    *_, due = passed = list(takewhile(lambda at: at <= home.now, repeats.rings(timer, zone)))
    if timer.announcement:
        # Otherwise a room that is away for a week would hear of every morning.
        announcing.withdraw(home, timer.announcement)
    missed = _missed(home, timer, due)
    is_late = home.now - due > _LATE
    words = missed if is_late else _ringing(home, wording.as_known_to(home, Caller(), timer), due)
    timer = replace(timer, announcement=home.announce(words, room=timer.room, rings=not is_late, if_missed=missed))
    if is_late and timer.announcement and (fades := home[storing.NAMES].expiry(timer.id)):
        # The notice holds the name, which must fade on time.
        home.announcements.put(timer.announcement, home.announcements[timer.announcement], fades)
    storing.delete(home, timer)
    if timer.repeat and (following := repeats.skipping(timer, {each.date() for each in passed}, zone)):
        storing.save(home, following)
        # What is snoozed or stopped is this one ringing, and never the repeat.
        timer = replace(timer, id=storing.next_id(home))
    if not is_late:
        storing.save(
            home, replace(timer, due=None, repeat=None, skips=(), is_snoozed=False, rang_at=due.astimezone(UTC))
        )


def is_ringing(home: Home, timer: Timer) -> bool:
    return bool(timer.rang_at and timer.announcement and announcing.is_ringing(home, timer.announcement))


def rung(home: Home) -> list[Timer]:
    """Those that have lately rung, with the latest first."""
    timers = (each for each in storing.every(home) if each.rang_at)
    return sorted(timers, key=lambda each: each.rang_at or home.now, reverse=True)


def just_rung(home: Home) -> list[Timer]:
    return [each for each in rung(home) if each.rang_at and home.now - each.rang_at <= _JUST_RUNG]


def silence(home: Home, timer: Timer) -> None:
    if timer.rang_at and timer.announcement:
        announcing.withdraw(home, timer.announcement)


def stop(home: Home, caller: Caller, timers: Sequence[Timer]) -> Timers:
    """End these ringings, and say what goes on, lest the speaker meant that."""
    if not timers:
        return wording.result(home, home.say("timers_nothing_rings"), [])
    for timer in timers:
        silence(home, timer)
        home[storing.TIMERS].update(timer.id, replace(timer, name="", is_stopped=True))
    said, pending = [home.say("timers_stopped", timers=wording.listed(home, caller, timers))], storing.pending(home)
    if repeat := next((each.due for each in pending if each.announcement == timers[0].announcement), None):
        said.append(home.say("timers_rings_again", next=wording.moment(home, repeat)))
    elif timers[0].sort == "timer":
        running = [each for each in pending if each.sort == "timer" and choosing.is_near(caller, each)]
        said += [wording.status(home, caller, each) for each in running[:2]]
    return wording.result(home, said, timers)


def to_stop(home: Home, caller: Caller) -> list[Timer]:
    """What a bare "stop" is about: this room's ringing or, failing that, another room's."""
    timers = just_rung(home)
    here = [each for each in timers if choosing.is_near(caller, each)]
    # One that rings in a room which is switched off is played in the others, and may have been silenced there.
    return here or [each for each in timers if is_ringing(home, each) or each.announcement not in home.announcements]


def meant(home: Home, caller: Caller, which: str) -> list[Timer]:
    wanted = replace(choosing.describe(home, which), sort=None)
    return to_stop(home, caller) if wanted.is_general else choosing.fitting(home, wanted, rung(home))


def snooze(home: Home, caller: Caller, length: str, which: str) -> Timers:
    # Somebody who is half asleep may take longer over it than over "stop".
    here = [each for each in rung(home) if choosing.is_near(caller, each)]
    timers = meant(home, caller, which) or (here if choosing.describe(home, which).is_general else [])
    if not timers:
        raise Refusal("no_such_ringing", home.say("timers_nothing_to_snooze"))
    timer = timers[0]
    seconds = setting.seconds_in(home, length) if length else _SNOOZE_S
    snoozed = again(home, timer, seconds)
    assert snoozed.due
    text = home.say(
        "timers_snoozed",
        timer=wording.called(home, caller, timer),
        length=say_length(seconds, home.language),
        time=wording.time_of(home, snoozed.due),
    )
    return wording.result(home, text, [snoozed], storing.apply(home, [timer], [snoozed]))


def again(home: Home, timer: Timer, seconds: int) -> Timer:
    """One that has rung, silenced and set to ring again."""
    silence(home, timer)
    return replace(
        timer,
        due=home.now + timedelta(seconds=seconds),
        added=timer.added + seconds if timer.sort == "timer" else 0,
        is_snoozed=timer.sort == "alarm",
        rang_at=None,
        is_stopped=False,
        announcement=None,
    )


def _ringing(home: Home, timer: Timer, due: datetime) -> str:
    if timer.sort == "timer":
        return home.say("timers_done", title=wording.title(home, timer))
    name, is_waking = wording.owners(home, timer), timer.wakes_a_guest or (timer.wakes and not timer.name)
    reply = "timers_alarm_rings" if not name else "timers_wake_up" if is_waking else "timers_own_alarm_rings"
    return home.say(reply, name=name, time=wording.time_of(home, due), title=wording.title(home, timer))


def _missed(home: Home, timer: Timer, due: datetime) -> str:
    """It names the day, and never says "today", since nobody knows when it will be heard."""
    slots = clock_slots(due, home.language)
    reply = "timers_missed" if home.now - due < timedelta(days=5) else "timers_missed_long_ago"
    return home.say(reply, timer=wording.called(home, Caller(), timer), time=wording.time_of(home, due), **slots)
