"""Which routine, day and time "we need to leave by 8:12" means."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from relaycore.errors import Refusal
from relaycore.household.home import Home
from relaycore.household.texts import cleaned
from relaycore.inputs import limits
from relaycore.language import titles
from relaycore.language.sentence import Sentence
from relaycore.language.times import hold_until, tomorrow
from relaycore.skills.plans import routines
from relaycore.skills.plans.kinds import ROUTINES
from relaycore.skills.plans.planning import clock
from relaycore.skills.plans.records import Plan

#: A deadline that passed longer ago than this means tomorrow's.
_JUST_MISSED = timedelta(minutes=15)
#: For this long after a draft, "make it 8:20" is about that draft.
_SAME_TALK = timedelta(minutes=15)
#: These are in minutes. Deadlines that are closer together than this are of one outing.
SAME_OUTING = 2 * 60
#: A routine's deadline usually lies between this long before it begins, and `clock.USUAL_LENGTH` after.
_EARLY = 60
#: "By 8:12", said this soon before 8:12, does not mean twelve hours later.
_SOON = 6 * 60
#: The middle of each half of the day, by the template that names it.
_MIDDLE_OF = {"<morning>": 6 * 60, "<afternoon> | <evening>": 18 * 60}


@dataclass(frozen=True)
class Deadline:
    routine: str
    day: date
    #: In minutes after midnight.
    leave_by: int
    is_day_said: bool = False


def read(home: Home, text: str, routine_name: str, latest: Plan | None) -> Deadline:
    """Read "8:12", "quarter past eight tomorrow" or "in twenty minutes". What is left unsaid is as in `latest`."""
    sentence = Sentence(cleaned(home, text, limits.TITLE_CHARACTERS), (), home.language)
    if len(home[ROUTINES]) < 2 or titles.gist(routine_name, home.language) or not _time_in(sentence):
        key = routines.find(home, routine_name, latest.terms.routine if latest else None)
        return _for_routine(home, key, sentence, latest)
    readings = [_for_routine(home, key, sentence, latest) for key in home[ROUTINES]]
    if same := next((each for each in readings if _goes_on_from(home, latest, each.routine, each.leave_by)), None):
        return same
    fitting = [each for each in readings if _is_usual(home, each)]
    soonest = min(((each.day, each.leave_by) for each in fitting), default=None)
    likely = {each.routine: each for each in fitting if (each.day, each.leave_by) == soonest}
    if latest and latest.terms.routine in likely:
        return likely[latest.terms.routine]
    return likely[routines.only_one(home, list(likely))]


def moment(home: Home, day: date, minutes: int) -> datetime:
    return datetime.combine(day, clock.at(minutes), home.policy.zone)


def _for_routine(home: Home, key: str, sentence: Sentence, latest: Plan | None) -> Deadline:
    now, latest = home.local_now, latest if latest and latest.terms.routine == key else None
    if (soon := sentence.match("<in_a_while> <end>")) and (then := hold_until(sentence, soon, now)):
        return Deadline(key, then.date(), clock.minutes(then.time()))
    if words := _time_in(sentence):
        leave_by = _minutes(home, key, sentence, latest)
    elif latest:
        leave_by = latest.terms.leave_by
    else:
        raise Refusal("no_such_plan", home.language.say("no_plan"))
    if sentence.search("<which_day> <end>"):
        return Deadline(key, tomorrow(now) if sentence.search("<tomorrow>") else now.date(), leave_by, True)
    if latest and not words:
        return Deadline(key, latest.terms.day, leave_by, latest.terms.is_day_said)
    # A draft that cannot fit may be for tomorrow only because its time was misheard.
    is_settled = latest and latest.terms.day > now.date() and (latest.terms.is_day_said or latest.schedule.feasible)
    if latest and is_settled and _goes_on_from(home, latest, key, leave_by):
        return Deadline(key, latest.terms.day, leave_by, latest.terms.is_day_said)
    return Deadline(key, now.date() + timedelta(moment(home, now.date(), leave_by) + _JUST_MISSED < now), leave_by)


def _time_in(sentence: Sentence) -> str:
    said_day = sentence.search("<which_day> <end>")
    return sentence.said(0, said_day.start) if said_day else sentence.text


def _minutes(home: Home, key: str, sentence: Sentence, latest: Plan | None) -> int:
    """The deadline in minutes after midnight. Morning or evening is guessed, if the words do not say."""

    def nearest(minutes: int | None) -> int:
        return clock.minutes(routines.read_time(home, _time_in(sentence), minutes))

    begins, now = _begins(home, key), clock.minutes(home.local_now.time())
    if middle := next((middle for part, middle in _MIDDLE_OF.items() if sentence.search(part)), None):
        return nearest(middle)
    if begins is None:
        return nearest(None)
    usual, coming = nearest(begins + clock.USUAL_LENGTH), nearest(now + _SOON // 2)
    is_pressing = now <= coming < min(begins, now + _SOON) and not sentence.search("<tomorrow>")
    return coming if is_pressing and not _goes_on_from(home, latest, key, usual) else usual


def _begins(home: Home, key: str) -> int | None:
    return min((clock.minutes(each.free_from) for each in home[ROUTINES][key].people), default=None)


def _is_usual(home: Home, deadline: Deadline) -> bool:
    begins = _begins(home, deadline.routine)
    return begins is not None and begins - _EARLY <= deadline.leave_by <= begins + clock.USUAL_LENGTH


def _goes_on_from(home: Home, plan: Plan | None, key: str, leave_by: int) -> bool:
    """Whether this deadline only adjusts a plan that was drafted a moment ago."""
    if plan is None or plan.terms.routine != key:
        return False
    return abs(leave_by - plan.terms.leave_by) < SAME_OUTING and home.now - plan.drafted_at < _SAME_TALK
