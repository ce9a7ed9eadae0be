"""Timers and alarms, put into words."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.language.moments import say_time
from relaycore.language.schedules import say_date, say_length, say_repeat
from relaycore.skills.timers.records import Sort, Timer

#: With more than this left, the seconds are not worth saying.
_SECONDS_MATTER = timedelta(minutes=10)


@dataclass(frozen=True)
class TimerView:
    id: str
    sort: Sort
    name: str
    #: Null while it is paused, and after it has rung.
    rings_at: datetime | None
    seconds_left: int
    repeats: bool


@dataclass(frozen=True)
class Timers:
    """What every tool of this skill gives."""

    text: str
    #: Those that the text is about.
    timers: list[TimerView]
    #: For `undo_timer_change`. Null if nothing has changed.
    change_id: str | None = None


def result(home: Home, text: str | Sequence[str], timers: Sequence[Timer], change_id: str | None = None) -> Timers:
    views = [
        TimerView(each.id, each.sort, each.name, each.due, _whole(each.time_left(home.now)), bool(each.repeat))
        for each in timers
    ]
    return Timers(text if isinstance(text, str) else " ".join(text), views, change_id)


def title(home: Home, timer: Timer) -> str:
    """With no article: "pasta timer", "10-minute timer", "alarm"."""
    language = home.language
    if timer.sort == "alarm":
        return language.fill("timers_named_alarm" if timer.name else "timers_alarm", name=timer.name)
    if timer.name:
        return language.fill("timers_named_timer", name=timer.name)
    for reply, unit in (("timers_of_hours", 3600), ("timers_of_minutes", 60), ("timers_of_seconds", 1)):
        if timer.seconds % unit == 0 and timer.seconds // unit < 100:
            return language.fill(reply, count=timer.seconds // unit)
    return language.fill("timers_of_length", length=say_length(timer.seconds, language))


def called(home: Home, caller: Caller, timer: Timer) -> str:
    """ "the pasta timer", "your alarm", "Leo's school alarm"."""
    reply = "timers_the" if not timer.owner else "timers_your" if caller.is_person(timer.owner) else "timers_their"
    return home.language.fill(reply, title=title(home, timer), owner=home.name_of(timer.owner))


def in_full(home: Home, caller: Caller, timer: Timer, among: Sequence[Timer] = ()) -> str:
    """Enough to tell it from the others: "your alarm for tomorrow at 6:15 AM"."""
    fill, short = home.language.fill, called(home, caller, timer)
    if timer.sort == "alarm":
        return fill("timers_alarm_for", alarm=short, when=when(home, timer)) if timer.due else short
    if any(other.id != timer.id and called(home, caller, other) == short for other in among):
        return fill("timers_with_left", timer=short, left=left(home, timer))
    return short


def listed(home: Home, caller: Caller, timers: Sequence[Timer]) -> str:
    return home.language.series([in_full(home, caller, each) for each in timers])


def when(home: Home, alarm: Timer) -> str:
    """ "every weekday at 7:00 AM", or its next ringing."""
    assert alarm.due
    return say_repeat(alarm.repeat, home.language) if alarm.repeat else moment(home, alarm.due)


def moment(home: Home, at: datetime) -> str:
    """Always with its day and its half of the day, so that a wrong one is noticed: "today at 7:00 PM"."""
    day = say_date(at.astimezone(home.policy.zone).date(), home.local_now.date(), home.language)
    return home.language.fill("timers_moment", day=day, time=time_of(home, at))


def time_of(home: Home, at: datetime) -> str:
    return say_time(at.astimezone(home.policy.zone).time(), home.language, with_half=True)


def left(home: Home, timer: Timer) -> str:
    rest = timer.time_left(home.now)
    seconds = _whole(rest) if rest < _SECONDS_MATTER else round(rest.total_seconds() / 60) * 60
    return say_length(max(seconds, 1), home.language)


def status(home: Home, caller: Caller, timer: Timer) -> str:
    """One sentence on where it stands."""
    short = called(home, caller, timer)
    if timer.rang_at:
        return home.say("timers_went_off", timer=short, time=time_of(home, timer.rang_at))
    if timer.sort == "timer":
        reply = "timers_is_paused" if not timer.due else "timers_has_left"
        return home.say(reply, timer=short, left=left(home, timer))
    assert timer.due
    reply = "timers_repeats" if timer.repeat else "timers_is_snoozed" if timer.is_snoozed else "timers_is_set_for"
    return home.say(reply, alarm=short, when=when(home, timer), next=moment(home, timer.due))


def _whole(length: timedelta) -> int:
    return math.ceil(length.total_seconds())
