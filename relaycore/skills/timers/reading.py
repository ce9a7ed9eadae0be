"""Telling how long is left, and which alarms are set."""

from dataclasses import replace

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.skills.timers import choosing, ringing, storing, wording
from relaycore.skills.timers.descriptions import Description
from relaycore.skills.timers.wording import Timers

#: Of more than these, the rest are only counted.
_MOST_TOLD = 6


def tell(home: Home, caller: Caller, which: str) -> Timers:
    wanted = choosing.describe(home, which)
    if wanted.is_unclear:
        # Telling of too many does no harm.
        wanted = Description(sort=wanted.sort, is_own=wanted.is_own)
    timers = choosing.fitting(home, wanted, storing.pending(home))
    if wanted.is_own or wanted.is_next or wanted.place is not None:
        timers = choosing.nearest(caller, wanted, timers)
    elif wanted.is_general and not wanted.sort:
        # "How long is left?" is not about tomorrow's alarm.
        timers = [each for each in timers if each.sort == "timer"] or timers
    if not timers and wanted.sort != "alarm":
        timers = choosing.fitting(home, replace(wanted, is_plural=False), ringing.rung(home))[:1]
    if not timers:
        return wording.result(home, choosing.none_such(home, caller, wanted), [])
    said = [wording.status(home, caller, each) for each in timers[:_MOST_TOLD]]
    if more := len(timers[_MOST_TOLD:]):
        said.append(home.say("timers_and_more", count=more))
    return wording.result(home, said, timers)
