"""Cancelling timers and alarms, leaving days out of a repeat, and undoing."""

from collections.abc import Sequence

from relaycore.errors import Refusal
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.language.schedules import say_date
from relaycore.skills.timers import choosing, repeats, ringing, setting, storing, wording
from relaycore.skills.timers.descriptions import Description
from relaycore.skills.timers.records import Timer
from relaycore.skills.timers.wording import Timers

#: More than these are counted, and not named.
_MOST_NAMED = 3


def cancel(home: Home, caller: Caller, which: str, only_next: bool) -> Timers:
    wanted, pending = choosing.describe(home, which), storing.pending(home)
    if not only_next and (rung := _rung_instead(home, caller, wanted)):
        others = choosing.nearest(caller, wanted, choosing.fitting(home, wanted, pending))
        if others and all(each.is_stopped for each in rung):
            raise choosing.ask_which(home, caller, others)
        return ringing.stop(home, caller, rung)
    timers = choosing.allowed(home, caller, choosing.choose(home, caller, wanted, pending))
    for each in ringing.to_stop(home, caller) if wanted.is_plural else ():
        ringing.silence(home, each)
    left = {each.id: rest for each in timers if (rest := _what_is_left(home, each, wanted, only_next))}
    gone = [each for each in timers if each.id not in left]
    said = [_cancelled(home, caller, gone)] if gone else []
    said += [_thinned(home, caller, each, left[each.id], wanted) for each in timers if each.id in left]
    if wanted.is_plural and (kept := [each for each in choosing.fitting(home, wanted, pending) if each not in timers]):
        said += [] if wanted.is_own else [home.say("timers_kept", timers=_named_or_counted(home, caller, kept))]
    return wording.result(home, said, timers, storing.apply(home, timers, left.values()))


def undo(home: Home, caller: Caller, change_id: str) -> Timers:
    """Whoever has a change's id may undo it: only the one who made it was given that."""
    change, now = home[storing.CHANGES].get(change_id), storing.every(home)
    restored = {each.id for each in change.before} - {each.id for each in change.after} if change else set()
    if not change or any(each not in now for each in change.after) or any(each.id in restored for each in now):
        raise Refusal("no_such_change", home.say("timers_cannot_undo"))
    for each in change.before:
        if each.id in restored:
            setting.require_room_for(home, each.sort)
    back = [each for each in change.before if not each.rang_at]
    if not back:
        said = [_cancelled(home, caller, change.after)]
    elif restored:
        said = [home.say("timers_restored", timers=_named_or_counted(home, caller, back))]
    else:
        said = [home.say("timers_undone"), *(wording.status(home, caller, each) for each in back[:_MOST_NAMED])]
    return wording.result(home, said, back or change.after, storing.apply(home, change.after, change.before))


def _rung_instead(home: Home, caller: Caller, wanted: Description) -> list[Timer]:
    """The ringing that the words are about. People call any ringing "the alarm", and mean only this once."""
    if wanted.is_general and not wanted.is_own:
        return ringing.to_stop(home, caller)
    if wanted.is_plural or wanted.is_next or wanted.place is not None or wanted.days or wanted.weekdays:
        return []
    return choosing.fitting(home, wanted, ringing.just_rung(home))


def _what_is_left(home: Home, timer: Timer, wanted: Description, only_next: bool) -> Timer | None:
    """Of a repeating alarm, when only some of its days were named."""
    zone = home.policy.zone
    if not (timer.repeat and timer.due):
        return None
    if wanted.weekdays:
        if repeats.weekdays(timer.repeat, home.local_now) <= wanted.weekdays:
            return None
        if not repeats.is_weekly(timer.repeat):
            raise Refusal("not_weekly", home.say("timers_not_weekly"))
        return repeats.less_weekdays(timer, wanted.weekdays, home.local_now)
    if wanted.days or only_next or wanted.is_next:
        return repeats.skipping(timer, wanted.days or [timer.due.astimezone(zone).date()], zone)
    return None


def _cancelled(home: Home, caller: Caller, timers: Sequence[Timer]) -> str:
    return home.say("timers_cancelled", timers=_named_or_counted(home, caller, timers))


def _thinned(home: Home, caller: Caller, before: Timer, after: Timer, wanted: Description) -> str:
    assert before.due and after.due
    alarm, zone = wording.called(home, caller, before), home.policy.zone
    if after.repeat != before.repeat:
        return home.say("timers_moved", alarm=alarm, when=wording.when(home, after))
    days = [day for day in wanted.days if repeats.rings_on(before, day, zone)] or [before.due.astimezone(zone).date()]
    said = [say_date(day, home.local_now.date(), home.language) for day in days]
    skipped = said[0] if len(days) == 1 else home.language.fill("timers_days", count=len(days), first=said[0])
    return home.say("timers_skipped", alarm=alarm, days=skipped, next=wording.moment(home, after.due))


def _named_or_counted(home: Home, caller: Caller, timers: Sequence[Timer]) -> str:
    if len(timers) <= _MOST_NAMED:
        return wording.listed(home, caller, timers)
    sorts = {each.sort for each in timers}
    return home.language.fill("timers_count" if len(sorts) > 1 else f"timers_count_{sorts.pop()}s", count=len(timers))
