"""Changing a timer that is set: its length or time, its name, and whether it runs."""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from typing import Literal

from relaycore.errors import Refusal
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.language.moments import say_time
from relaycore.language.schedules import read_schedule, say_length
from relaycore.language.sentence import Sentence
from relaycore.skills.timers import choosing, repeats, ringing, setting, storing, wording
from relaycore.skills.timers.descriptions import Description
from relaycore.skills.timers.records import Timer
from relaycore.skills.timers.wording import Timers

How = Literal["set", "add", "take", "pause", "resume", "restart", "rename"]
#: Which timers each change makes sense for. "Resume" with one paused timer among three needs no question.
_SUITS: dict[How, Callable[[Timer], bool]] = {
    "pause": lambda timer: timer.sort == "timer" and timer.due is not None,
    "resume": lambda timer: timer.left is not None,
    "restart": lambda timer: timer.sort == "timer",
    "add": lambda timer: timer.sort == "timer",
    "take": lambda timer: timer.sort == "timer",
}


def change(home: Home, caller: Caller, how: How, which: str, to: str) -> Timers:
    wanted = choosing.describe(home, which)
    timers = choosing.allowed(home, caller, _meant(home, caller, how, wanted))
    if how == "restart" and timers[0].sort == "alarm":
        # To reset an alarm is to give it another time.
        how = "set"
    if not to and how not in ("pause", "resume", "restart"):
        raise Refusal("needs_a_value", home.say(f"timers_ask_{how}"))
    changed = [part for each in timers for part in _changed(home, each, how, to, wanted)]
    said = [_read_back(home, caller, each, how) for each in changed]
    return wording.result(home, said, changed, storing.apply(home, timers, changed))


def _meant(home: Home, caller: Caller, how: How, wanted: Description) -> list[Timer]:
    pending = storing.pending(home)
    if how in ("add", "restart") and not wanted.is_plural and wanted.place is None:
        # "Add two minutes", as one rings, is for that one. So is a name that no running timer has.
        rung = ringing.to_stop(home, caller) if wanted.is_general else []
        if not (rung or choosing.fitting(home, wanted, pending)):
            rung = [each for each in ringing.rung(home) if choosing.is_near(caller, each)]
        if countdowns := [each for each in choosing.fitting(home, wanted, rung) if each.sort == "timer"]:
            return countdowns[:1]
    suited = [each for each in pending if _SUITS.get(how, bool)(each)]
    # Unless the words name an alarm, time is never added to one.
    may_be_any = not choosing.fitting(home, wanted, suited) and (wanted.sort or not wanted.is_general)
    return choosing.choose(home, caller, wanted, pending if may_be_any else suited)


def _changed(home: Home, timer: Timer, how: How, to: str, wanted: Description) -> list[Timer]:
    if how == "rename":
        return [replace(timer, name=setting.checked_name(home, to), wakes_a_guest=False)]
    if timer.rang_at:
        seconds = setting.seconds_in(home, to, timer.seconds or 60, "timers_ask_add") if how == "add" else timer.seconds
        return [ringing.again(home, timer if how == "add" else replace(timer, added=-seconds), seconds)]
    return [_counting(home, timer, how, to)] if timer.sort == "timer" else _moved(home, timer, how, to, wanted)


def _counting(home: Home, timer: Timer, how: How, to: str) -> Timer:
    left, is_paused = round(timer.time_left(home.now).total_seconds()), timer.due is None
    seconds = setting.seconds_in(home, to, timer.seconds, f"timers_ask_{how}") if how in ("set", "add", "take") else 0
    match how:
        case "pause" | "resume":
            is_paused = how == "pause"
        case "restart":
            timer, left, is_paused = replace(timer, added=0), timer.seconds, False
        case "set":
            # The time that has run counts towards the new length, unless it is more than that.
            elapsed = timer.seconds + timer.added - left
            timer, left = replace(timer, seconds=seconds, added=0), seconds - elapsed * (elapsed < seconds)
        case "take" if seconds >= left:
            raise Refusal("too_little_left", home.say("timers_too_little_left", left=wording.left(home, timer)))
        case _:
            seconds *= 1 if how == "add" else -1
            timer, left = replace(timer, added=timer.added + seconds), left + seconds
    left = setting.within_limits(home, max(left, 1))
    if is_paused:
        return replace(timer, due=None, left=left)
    return replace(timer, due=home.now + timedelta(seconds=left), left=None)


def _moved(home: Home, alarm: Timer, how: How, to: str, wanted: Description) -> list[Timer]:
    """The alarm at its new time. If one day of a repeat was named, that day becomes an alarm of its own."""
    zone = home.policy.zone
    if how == "resume":
        return [repeats.unskipped(alarm, home.local_now)]
    if how == "pause":
        raise Refusal("not_a_timer", home.say("timers_only_for_timers"))
    days = [day for day in wanted.days if repeats.rings_on(alarm, day, zone)]
    if alarm.repeat and (days or wanted.is_next):
        rings = (each for each in repeats.rings(alarm, zone) if not days or each.date() in days)
        once = replace(alarm, id=storing.next_id(home), due=next(rings), repeat=None, skips=(), announcement=None)
        if len(days) > 1:
            raise Refusal("one_day_only", home.say("timers_one_day_only"))
        assert once.due
        return [*_moved(home, once, how, to, wanted), *filter(None, [repeats.skipping(alarm, [once.due.date()], zone)])]
    assert alarm.due
    if how != "set":
        shift = timedelta(seconds=setting.seconds_in(home, to, question=f"timers_ask_{how}"))
        at = alarm.due + (shift if how == "add" else -shift)
        to = wording.time_of(home, at) if alarm.repeat else wording.moment(home, at)
    schedule = setting.schedule_in(home, *_completed(home, alarm, to), question="timers_ask_set")
    moved = setting.scheduled(alarm, schedule)
    if not (alarm.repeat and moved.repeat):
        return [moved]
    # The days that were skipped stay so: those that are listed, and those before its next ringing.
    sooner = repeats.rings_before(alarm, home.local_now)
    return [repeats.skipping(moved, {*alarm.skips, *(each.date() for each in sooner)}, zone) or moved]


def _completed(home: Home, alarm: Timer, to: str) -> tuple[str, str]:
    """The new time, and the words for whatever of the old one it leaves unsaid: the hour, its half or the days."""
    assert alarm.due
    language, old, words = home.language, alarm.due.astimezone(home.policy.zone), Sentence(to, (), home.language)
    days = wording.when(home, alarm) if alarm.is_dated else ""
    if words.match("<timers_half_of_day> <end>"):
        return language.fill("timers_in_half", time=say_time(old.time(), language), half=to), days
    if words.match("<timers_minutes_only> <end>"):
        hour = (old.hour + (old.minute > 30)) % 12 or 12
        to = language.fill("timers_in_its_hour", minutes=to, hour=hour)
    new = read_schedule(to, home.local_now, language, prefers_morning=True)
    if not new.at or new.seconds is not None:
        return to, ""
    if not new.has_hour:
        return say_time(old.time(), language, with_half=not new.has_part), to
    at = new.at.time()
    if not new.has_part and 0 < at.hour <= 12 and 6 < abs(at.hour - old.hour) < 18:
        # An alarm for seven in the evening that is moved "to eight" stays in the evening.
        at = at.replace(hour=(at.hour + 12) % 24)
    return say_time(at, language, with_half=True), to if new.has_day else days


def _read_back(home: Home, caller: Caller, timer: Timer, how: How) -> str:
    called = wording.called(home, caller, timer)
    if how == "rename":
        return home.say("timers_renamed", timer=called)
    if timer.sort == "alarm":
        return wording.status(home, caller, timer)
    left = wording.left(home, timer)
    if how == "set":
        length, is_whole = (
            say_length(timer.seconds, home.language),
            timer.time_left(home.now).total_seconds() > timer.seconds - 30,
        )
        subject = called if timer.name else home.language.fill("timers_the_timer")
        text = home.say(
            "timers_new_length" if is_whole else "timers_new_length_left", timer=subject, length=length, left=left
        )
        return text if timer.due else f"{text} {home.say('timers_still_paused')}"
    reply = (
        "timers_is_paused" if not timer.due else {"resume": "timers_resumed", "restart": "timers_restarted"}.get(how)
    )
    return home.say(reply or "timers_now_has", timer=called, left=left)
