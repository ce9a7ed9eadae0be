"""Drafting a plan. A draft changes nothing, and replaces the one before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta

from relaycore import limits
from relaycore.errors import Refusal
from relaycore.household import access, messages, people, routines
from relaycore.household.callers import Caller
from relaycore.household.home import Home, new_id
from relaycore.household.plan_records import CONFIRMED, DRAFT, Plan, Terms
from relaycore.household.texts import cleaned
from relaycore.language.sentence import Sentence
from relaycore.language.times import hold_until
from relaycore.planning import clock
from relaycore.planning.problem import Assignment, Problem, Schedule, pose
from relaycore.planning.routine import Routine

#: A plan is kept this long after its deadline, for a family that runs late.
_KEPT = timedelta(hours=2)
#: A deadline that passed longer ago than this means tomorrow's.
_JUST_MISSED = timedelta(minutes=15)
#: A draft can no longer be confirmed once its first task is this overdue.
_OVERDUE = timedelta(minutes=5)
#: For this long after a draft for tomorrow, "make it 8:20" still means tomorrow.
_SAME_TALK = timedelta(minutes=15)
#: "Leave by 6:30" is the reading nearer to this many minutes after a routine begins.
_USUAL_LENGTH = 4 * 60
_MIDDLE_OF = {"<morning>": 6 * 60, "<afternoon> | <evening>": 18 * 60}


@dataclass(frozen=True)
class Wish:
    leave_by: str = ""
    routine: str = ""
    without: Sequence[str] = ()
    including: Sequence[str] = ()
    #: Whether to go on from the latest draft or plan. With no `leave_by` it always does.
    redraft: bool = False


@dataclass(frozen=True)
class Question:
    """The search takes too long to hold the household still for, so it runs between `ask` and `keep`."""

    terms: Terms
    problem: Problem
    ids: dict[str, str]
    done: tuple[str, ...]


def ask(home: Home, caller: Caller, wish: Wish) -> Question:
    confirmed = home.plans.get(CONFIRMED)
    latest = (home.plans.get(DRAFT) or confirmed) if wish.redraft or not wish.leave_by.strip() else None
    key = routines.find(home, wish.routine, latest.terms.routine if latest else None)
    routine = routines.named(home, key)
    day, leave_by = _deadline(home, routine, wish.leave_by, latest if latest and latest.terms.routine == key else None)
    ids = {each.name: people.member(home, each.name).id for each in routine.people}

    def if_same_outing(plan: Plan | None) -> Plan | None:
        if plan is None or plan.terms.routine != key:
            return None
        apart = abs(moment(home, day, leave_by) - deadline(home, plan))
        return None if apart >= _KEPT or (apart and _is_over(home, plan)) else plan

    latest, confirmed = if_same_outing(latest), if_same_outing(confirmed)
    absent = {people.name_of(home, each) for each in latest.terms.without} if latest else set()
    absent -= {routines.person_in(home, caller, routine, each) for each in wish.including}
    absent |= {routines.person_in(home, caller, routine, each) for each in wish.without}
    without, done = [name for name in ids if name in absent], confirmed.done if confirmed else ()
    if routine.tasks and not (routine := routine.without_tasks(done)).tasks:
        raise Refusal("no_such_job", home.language.say("all_done"))
    now = clock.minutes(home.local_now.time()) if day <= home.local_now.date() else 0
    previous = next((assignments(home, each) for each in (latest, confirmed) if each and each.schedule.feasible), ())
    problem = pose(routine, leave_by, without, now, previous, _begun(home, confirmed, now) if confirmed else ())
    helping, away = (tuple(ids[name] for name in each) for each in (problem.free, without))
    terms = Terms(new_id(), key, routine.name, day, leave_by, helping, away, routines.revision(home))
    return Question(terms, problem, ids, done)


def keep(home: Home, question: Question, schedule: Schedule) -> Plan:
    stored = tuple(replace(each, person=question.ids[each.person]) for each in schedule.assignments)
    draft = Plan(question.terms, replace(schedule, assignments=stored), home.now, question.done)
    home.plans.put(DRAFT, draft, max(deadline(home, draft), home.now) + _KEPT)
    close_review(home)
    return draft


def withdraw(home: Home, caller: Caller, plan_id: str | None) -> str:
    """The draft or, for a signed-in grown-up who names it, the confirmed plan."""
    if (draft := home.plans.get(DRAFT)) and plan_id in (None, "", draft.terms.id):
        home.plans.delete(DRAFT)
        close_review(home)
        return home.language.say("draft_discarded")
    if not (confirmed := home.plans.get(CONFIRMED)) or plan_id not in (None, "", confirmed.terms.id):
        raise Refusal("no_such_plan", home.language.say("no_plan"))
    access.require_human(home, caller)
    access.require_grown_up(home, caller, "plan_is_for_grown_ups")
    home.plans.delete(CONFIRMED)
    routines.revise(home)
    return " ".join([home.language.say("plan_withdrawn"), *take_back_messages(home, confirmed)])


def close_review(home: Home) -> None:
    if DRAFT in home.reviews:
        home.reviews.delete(DRAFT)


def take_back_messages(home: Home, plan: Plan) -> list[str]:
    """Nobody is to hear their part of a plan that no longer stands. Says whom that leaves to be told."""
    sent = list(filter(None, map(home.messages.get, plan.messages)))
    for message in sent:
        if not message.hearings:
            messages.erase(home, message)
    names = list(dict.fromkeys(messages.party_name(home, each.recipient) for each in sent))
    return [home.language.say("old_plan_sent", names=home.language.series(names))] if names else []


def is_fresh(home: Home, draft: Plan) -> bool:
    first = min((each.start for each in draft.schedule.assignments), default=draft.terms.leave_by)
    # A task that was already under way is not overdue.
    begins = max(moment(home, draft.terms.day, first), draft.drafted_at)
    is_in_time = home.now <= min(begins + _OVERDUE, deadline(home, draft))
    return is_in_time and draft.terms.revision == routines.revision(home)


def unplanned(home: Home, plan: Plan) -> list[str]:
    """The routine's tasks that the plan knows nothing of: added since, or taken for done when it was drafted."""
    routine = home.routines.get(plan.terms.routine)
    known = {*(each.task for each in plan.schedule.assignments), *plan.schedule.deferred, *plan.done}
    return [each.name for each in routine.tasks if each.name not in known] if routine else []


def assignments(home: Home, plan: Plan) -> tuple[Assignment, ...]:
    """With present names."""
    return tuple(
        replace(each, person=people.called_or_someone(home, each.person)) for each in plan.schedule.assignments
    )


def moment(home: Home, day: date, minutes: int) -> datetime:
    return datetime.combine(day, clock.at(minutes), home.policy.zone)


def deadline(home: Home, plan: Plan) -> datetime:
    return moment(home, plan.terms.day, plan.terms.leave_by)


def _is_over(home: Home, plan: Plan) -> bool:
    return deadline(home, plan) < home.now and all(each.task in plan.done for each in plan.schedule.assignments)


def _begun(home: Home, plan: Plan, now: int) -> list[Assignment]:
    """What each person should be in the middle of, if they have ticked off all that came before it."""
    left = [each for each in assignments(home, plan) if each.task not in plan.done]
    firsts = {each.person: each for each in reversed(left)}
    return [each for each in firsts.values() if each.start < now < each.end]


def _deadline(home: Home, routine: Routine, text: str, latest: Plan | None) -> tuple[date, int]:
    """ "8:12", "quarter past eight tomorrow" or "in twenty minutes". What is left unsaid is as in `latest`."""
    sentence, now = Sentence(cleaned(home, text, limits.TITLE_CHARACTERS), (), home.language), home.local_now
    if (soon := sentence.match("&in <hold> <end>")) and (then := hold_until(sentence, soon, now)):
        return then.date(), clock.minutes(then.time())
    said_day = sentence.search("<which_day> <end>")
    if words := sentence.said(0, said_day.start) if said_day else text.strip():
        leave_by = clock.minutes(routines.read_time(home, words, _likely_time(routine, sentence)))
    elif latest:
        leave_by = latest.terms.leave_by
    else:
        raise Refusal("no_such_plan", home.language.say("no_plan"))
    if said_day:
        return now.date() + timedelta(sentence.search("<tomorrow>") is not None), leave_by
    if latest and (not words or _goes_on_from(home, latest, leave_by)):
        return latest.terms.day, leave_by
    return now.date() + timedelta(moment(home, now.date(), leave_by) + _JUST_MISSED < now), leave_by


def _likely_time(routine: Routine, sentence: Sentence) -> int | None:
    """What tells "am" from "pm"."""
    begins = min((clock.minutes(each.free_from) for each in routine.people), default=None)
    said = (middle for part, middle in _MIDDLE_OF.items() if sentence.search(part))
    return next(said, None if begins is None else begins + _USUAL_LENGTH)


def _goes_on_from(home: Home, plan: Plan, leave_by: int) -> bool:
    is_near = abs(timedelta(minutes=leave_by - plan.terms.leave_by)) < _KEPT
    return is_near and plan.terms.day > home.local_now.date() and home.now - plan.drafted_at < _SAME_TALK
