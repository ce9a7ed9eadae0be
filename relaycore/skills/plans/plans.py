"""Drafting a plan. A draft changes nothing, and replaces the one before it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from relaycore.errors import Refusal
from relaycore.household import access, people
from relaycore.household.callers import Caller
from relaycore.household.home import Home, new_id
from relaycore.household.signals import Disowned
from relaycore.household.texts import is_id
from relaycore.language import titles
from relaycore.skills.messages import messages
from relaycore.skills.messages.records import MESSAGES
from relaycore.skills.messages.wording import party_name
from relaycore.skills.plans import deadlines, references, routines
from relaycore.skills.plans.deadlines import Deadline, moment
from relaycore.skills.plans.kinds import PLANS, REVIEWS, ROUTINES, revise, revision
from relaycore.skills.plans.planning import clock
from relaycore.skills.plans.planning.problem import Assignment, Problem, Schedule, pose
from relaycore.skills.plans.planning.routine import Routine
from relaycore.skills.plans.records import DRAFT, Plan, Terms

#: A plan is kept this long after its deadline, for a family that runs late.
_KEPT = timedelta(hours=2)
#: A draft can no longer be confirmed once its first task is this overdue.
_OVERDUE = timedelta(minutes=5)


@dataclass(frozen=True)
class Wish:
    """What the speaker asked of a draft, in their own words."""

    leave_by: str = ""
    routine: str = ""
    without: Sequence[str] = ()
    including: Sequence[str] = ()
    #: Whether to go on from the latest draft or plan. With no `leave_by` it always does.
    redraft: bool = False
    day: str = ""


@dataclass(frozen=True)
class Drafting:
    """A draft that is yet to be solved. The search runs between `ask` and `keep`, so that it holds no lock."""

    terms: Terms
    problem: Problem
    ids: dict[str, str]
    done: tuple[str, ...]


def confirmed(home: Home) -> dict[str, Plan]:
    """The confirmed plans by key, with the current one first. There is at most one for each routine and day."""
    found = [(key, plan) for key, plan in home[PLANS].items() if key != DRAFT]
    return dict(sorted(found, key=lambda each: (_is_over(home, each[1]), deadline(home, each[1]))))


def rival_of(home: Home, terms: Terms) -> str | None:
    """The key of the confirmed plan that confirming this draft would replace."""
    outing = terms.routine, terms.day
    return next((key for key, each in confirmed(home).items() if (each.terms.routine, each.terms.day) == outing), None)


def everything(home: Home) -> dict[str, Plan]:
    """The confirmed plans, and then any draft."""
    return confirmed(home) | ({DRAFT: home[PLANS][DRAFT]} if DRAFT in home[PLANS] else {})


def ask(home: Home, caller: Caller, wish: Wish) -> Drafting:
    said = deadlines.asked(home, wish.leave_by, wish.day)
    earlier = list(everything(home).values()) if wish.redraft or not said.time else []
    if titles.gist(wish.routine, home.language):
        named = routines.find(home, wish.routine)
        earlier = [each for each in earlier if each.terms.routine == named]
    if wish == Wish(routine=wish.routine, redraft=wish.redraft):
        # A bare "draft it again" follows the news that a plan lacks a task.
        earlier.sort(key=lambda each: not unplanned(home, each))
    earlier.sort(key=lambda each: (each.terms.day != said.day, each.confirmed_by is not None))
    wanted = deadlines.settle(home, said, wish.routine, next(iter(earlier), None))
    key, day, leave_by = wanted.routine, wanted.day, wanted.leave_by
    routine = routines.named(home, key)
    ids = {each.name: people.member(home, each.name).id for each in routine.people}
    latest, agreed = (_of_outing(home, wanted, each) for each in (earlier, confirmed(home).values()))
    absent = {people.name_of(home, each) for each in latest.terms.without} if latest else set()
    absent -= {routines.person_in(home, caller, routine, each) for each in wish.including}
    absent |= {routines.person_in(home, caller, routine, each) for each in wish.without}
    without, done = [name for name in ids if name in absent], agreed.done if agreed else ()
    routine = _left_to_plan(home, routine, done)
    now = clock.minutes(home.local_now.time()) if day <= home.local_now.date() else 0
    previous = next((assignments(home, each) for each in (latest, agreed) if each and each.schedule.feasible), ())
    problem = pose(routine, leave_by, without, now, previous, _begun(home, agreed, now) if agreed else ())
    helping, away = (tuple(ids[name] for name in each) for each in (problem.free, without))
    terms = Terms(new_id(), key, routine.name, day, leave_by, helping, away, revision(home), wanted.is_day_said)
    return Drafting(terms, problem, ids, done)


def keep(home: Home, question: Drafting, schedule: Schedule) -> Plan:
    stored = tuple(replace(each, person=question.ids[each.person]) for each in schedule.assignments)
    draft = Plan(question.terms, replace(schedule, assignments=stored), home.now, question.done)
    home[PLANS].put(DRAFT, draft, max(deadline(home, draft), home.now) + _KEPT)
    close_review(home)
    return draft


def withdraw(home: Home, caller: Caller, plan_id: str | None) -> str:
    """Discard the draft or, for a signed-in grown-up, the confirmed plan."""
    found = list(references.among(home, plan_id, everything(home)))
    if DRAFT in found:
        home[PLANS].delete(DRAFT)
        close_review(home)
        return home.language.say("draft_discarded")
    if not found:
        raise Refusal("no_such_plan", home.language.say(none_meant(plan_id, "no_plan")))
    access.require(home, caller, "grown_up", signed_in=True, refusal="plan_is_for_grown_ups")
    if len(found) > 1:
        raise Refusal("no_such_plan", home.language.say("several_plans"))
    plan = home[PLANS][found[0]]
    home[PLANS].delete(found[0])
    revise(home)
    return " ".join([home.language.say("plan_withdrawn"), *take_back_messages(home, plan)])


def none_meant(plan_id: str | None, otherwise: str) -> str:
    """The reply for when there is no plan that `plan_id` means."""
    return otherwise if not plan_id else "plan_is_gone" if is_id(plan_id) else "no_such_plan"


def close_review(home: Home) -> None:
    if DRAFT in home[REVIEWS]:
        home[REVIEWS].delete(DRAFT)


def take_back_messages(home: Home, plan: Plan) -> list[str]:
    """Erase the unheard messages about a plan that no longer stands. Says who had been sent it."""
    sent = list(filter(None, map(home[MESSAGES].get, plan.messages)))
    for message in sent:
        if not message.hearings:
            messages.erase(home, message)
    names = list(dict.fromkeys(party_name(home, each.recipient) for each in sent))
    return [home.language.say("old_plan_sent", names=home.language.series(names))] if names else []


def disown(home: Home, signal: Disowned) -> None:
    """A plan that was confirmed under the wrong name is a draft again."""
    for key, plan in confirmed(home).items():
        if plan.confirmed_at_turn in signal.turns:
            take_back_messages(home, plan)
            draft = replace(plan, confirmed_by=None, confirmed_at_turn=None, messages=())
            home[PLANS].put(DRAFT, draft, home[PLANS].expiry(key))
            home[PLANS].delete(key)


def is_fresh(home: Home, draft: Plan) -> bool:
    first = min((each.start for each in draft.schedule.assignments), default=draft.terms.leave_by)
    # A task that was already under way is not overdue.
    begins = max(moment(home, draft.terms.day, first), draft.drafted_at)
    is_in_time = home.now <= min(begins + _OVERDUE, deadline(home, draft))
    # Two who have been merged since cannot be in two places.
    involved = (*draft.terms.helping, *draft.terms.without)
    are_distinct = len({people.by_id(home, each) for each in involved}) == len(involved)
    agreed = _of_outing(home, draft.terms, confirmed(home).values())
    is_up_to_date = draft.terms.revision == revision(home) and (agreed is None or {*agreed.done} == {*draft.done})
    return is_in_time and are_distinct and is_up_to_date


def unplanned(home: Home, plan: Plan) -> list[str]:
    """The tasks that are still to do, and that nobody has in the plan.

    They were added since, or had nobody who may do them, or were taken for done, or their person has been forgotten.
    """
    routine = home[ROUTINES].get(plan.terms.routine)
    tasks = [*(each.name for each in (routine.tasks if routine else ())), *(e.task for e in plan.schedule.assignments)]
    known = {*_assigned(home, plan), *plan.schedule.deferred, *plan.done}
    return [each for each in dict.fromkeys(tasks) if each not in known] if plan.schedule.feasible else []


def also_done(home: Home, plan: Plan) -> list[str]:
    """The tasks that are done and that nobody has in the plan, such as those from before a redraft."""
    assigned = _assigned(home, plan)
    return [each for each in plan.done if each not in assigned]


def _assigned(home: Home, plan: Plan) -> set[str]:
    return {each.task for each in plan.schedule.assignments if home.person(each.person)}


def assignments(home: Home, plan: Plan) -> tuple[Assignment, ...]:
    """The assignments of those who are still members, with each one's present name in place of their id."""
    named = ((each, people.name_of(home, each.person)) for each in plan.schedule.assignments)
    return tuple(replace(each, person=name) for each, name in named if name)


def names_of(home: Home, ids: Iterable[str]) -> dict[str, str]:
    """The ids of those who are still members, by their present names."""
    return {name: each for each in ids if (name := people.name_of(home, each))}


def deadline(home: Home, plan: Plan) -> datetime:
    return moment(home, plan.terms.day, plan.terms.leave_by)


def _left_to_plan(home: Home, routine: Routine, done: Sequence[str]) -> Routine:
    """The routine, less what is done and what nobody may do. One such task must not hold up all the others."""
    left = routine.without_tasks(done)
    if routine.tasks and not left.tasks:
        raise Refusal("no_such_job", home.language.say("all_done"))
    if left.tasks and len(left.stranded) == len(left.tasks):
        raise Refusal("nobody_free", home.say("task_needs_somebody", tasks=home.language.series(left.stranded)))
    return left.without_tasks(left.stranded)


def _of_outing(home: Home, wanted: Deadline | Terms, plans: Iterable[Plan]) -> Plan | None:
    """The first of `plans` that is for the same outing as this deadline."""
    for plan in plans:
        apart = abs(moment(home, wanted.day, wanted.leave_by) - deadline(home, plan)) / timedelta(minutes=1)
        is_near = apart < deadlines.SAME_OUTING and not (apart and _is_over(home, plan))
        if is_near and plan.terms.routine == wanted.routine:
            return plan
    return None


def _is_over(home: Home, plan: Plan) -> bool:
    return deadline(home, plan) < home.now and all(each.task in plan.done for each in plan.schedule.assignments)


def _begun(home: Home, plan: Plan, now: int) -> list[Assignment]:
    """What each person should be in the middle of, if they have ticked off all that came before it."""
    left = [each for each in assignments(home, plan) if each.task not in plan.done]
    firsts = {each.person: each for each in reversed(left)}
    return [each for each in firsts.values() if each.start < now < each.end]
