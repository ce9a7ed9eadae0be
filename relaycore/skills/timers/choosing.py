"""Which timers a description means, and who may touch them. In doubt it asks, and never picks."""

from collections.abc import Sequence

from relaycore.errors import Refusal
from relaycore.household import access
from relaycore.household.callers import Caller, require_confirmed
from relaycore.household.home import Home
from relaycore.language import titles
from relaycore.skills.timers import descriptions, storing, wording
from relaycore.skills.timers.descriptions import Description
from relaycore.skills.timers.records import Timer

#: The code of the refusal that asks which one is meant.
WHICH = "ambiguous_timer"
#: More than these are too many to choose from by ear.
_MOST_OFFERED = 5


def describe(home: Home, words: str) -> Description:
    return descriptions.describe(home, words, [each.name for each in storing.every(home) if each.name])


def fitting(home: Home, wanted: Description, timers: Sequence[Timer]) -> list[Timer]:
    found = [each for each in timers if wanted.fits(home, each)]
    if not wanted.name:
        return found
    return [
        found[index] for index in titles.best(wanted.name, dict(enumerate(each.name for each in found)), home.language)
    ]


def nearest(caller: Caller, wanted: Description, timers: Sequence[Timer]) -> list[Timer]:
    """The caller's own, if there are any: this room's timers, and the alarms that are nobody else's."""
    # "The alarm" may as well be one that they set for a child. "My alarm" is not.
    own = [each for each in timers if is_near(caller, each) or (caller.is_person(each.set_by) and not wanted.is_own)]
    meant = own or [each for each in timers if not (wanted.is_own and each.sort == "alarm")]
    if wanted.is_next:
        return sorted((each for each in meant if each.due), key=lambda each: each.due or each.set_at)[:1]
    return meant if wanted.place is None else meant[wanted.place :][:1]


def is_near(caller: Caller, timer: Timer) -> bool:
    if timer.sort == "timer" or timer.rang_at:
        return caller.room is None or timer.room in (None, caller.room)
    # A voice that is not confirmed may be anybody's.
    return not caller.id or not (timer.set_by or timer.owners) or any(map(caller.is_person, timer.owners))


def choose(home: Home, caller: Caller, wanted: Description, timers: Sequence[Timer]) -> list[Timer]:
    """The one of these that is meant, or several if the words say so. Otherwise it refuses."""
    if not (meant := nearest(caller, wanted, fitting(home, wanted, timers))):
        raise Refusal("no_such_timer", none_such(home, caller, wanted))
    # "The timer" must not reach into another room, or to somebody else's alarm, on the strength of being the only one.
    is_a_guess = wanted.is_general and not is_near(caller, meant[0])
    if is_a_guess or (len(meant) > 1 and not wanted.is_plural):
        raise ask_which(home, caller, meant)
    return meant


def ask_which(home: Home, caller: Caller, timers: Sequence[Timer]) -> Refusal:
    if len(timers) > _MOST_OFFERED:
        return Refusal(WHICH, home.say("timers_ask_among_many", count=len(timers)))
    names = home.language.series([wording.in_full(home, caller, each, timers) for each in timers], "or")
    return Refusal(WHICH, home.say("ask_thread", names=names))


def none_such(home: Home, caller: Caller, wanted: Description) -> str:
    """That nothing fits, with what there is."""
    of_its_sort = [each for each in storing.pending(home) if wanted.sort in (None, each.sort)]
    if not of_its_sort:
        return home.say(f"timers_no_{wanted.sort or 'timers_or_alarms'}")
    if len(of_its_sort) > _MOST_OFFERED:
        return home.say("timers_none_such")
    return home.say("timers_none_such_but", timers=wording.listed(home, caller, of_its_sort))


def may_change(caller: Caller, timer: Timer) -> bool:
    """Anyone may change a countdown or stop a ringing. An alarm is for whoever set it, and for the grown-ups.

    So a child can stop and snooze the alarm that a parent has set for them, but not cancel it.
    """
    is_open = not timer.set_by or timer.rang_at or timer.is_snoozed
    return bool(is_open) or caller.is_person(timer.set_by) or access.is_grown_up(caller)


def allowed(home: Home, caller: Caller, timers: Sequence[Timer]) -> list[Timer]:
    """Those that the caller may change. It refuses if there are none."""
    if theirs := [each for each in timers if may_change(caller, each)]:
        return theirs
    require_confirmed(home, caller)
    raise Refusal("not_allowed", home.say("timers_not_yours", name=home.name_of(timers[0].set_by)))
