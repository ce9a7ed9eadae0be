"""Routines and plans as the cards and the app are given them."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from pydantic import Field

from relaycore.household import access
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.texts import row_id
from relaycore.inputs import limits
from relaycore.skills.plans import deadlines, plans, routines
from relaycore.skills.plans.kinds import ROUTINES, usual_deadline
from relaycore.skills.plans.planning import clock
from relaycore.skills.plans.planning.routine import Person, Routine, RoutineTask
from relaycore.skills.plans.records import Plan

#: What the caller is to the household, which says what they may do.
Standing = Literal["signed_in_grown_up", "grown_up", "family", "helper", "nobody"]


class PersonView(Person):
    id: str


class RoutineTaskView(RoutineTask):
    id: str


class RoutineView(Routine):
    """With the ids by which a page names what it changes."""

    id: str
    people: tuple[PersonView, ...] = Field((), max_length=limits.ROUTINE_PEOPLE)
    tasks: tuple[RoutineTaskView, ...] = Field((), max_length=limits.ROUTINE_TASKS)
    #: The day and the deadline to offer for its next plan. The deadline is that of its last confirmed one.
    next_day: date
    usual_leave_by: str | None


@dataclass(frozen=True, repr=False)
class Job:
    task: str
    person: str
    start: str
    end: str
    is_done: bool
    id: str


@dataclass(frozen=True, repr=False)
class PlanView:
    id: str
    #: A stale draft has been overtaken by an edit or by the clock, and has to be drafted again.
    state: Literal["draft", "stale", "confirmed"]
    routine: str
    day: date
    leave_by: str
    feasible: bool
    earliest_finish: str | None
    proven_best: bool
    people: list[str]
    without: list[str]
    #: If it is not feasible, these are the required tasks at their quickest.
    assignments: list[Job]
    deferred: list[str]
    confirmed_by: str | None
    routine_id: str
    #: The id of each of `people` and `without`.
    person_ids: dict[str, str]
    #: The tasks that are still to do and that nobody has, such as one that was added since.
    unplanned: list[str]
    #: The tasks that are done and are not among `assignments`.
    also_done: list[str]


def standing_of(caller: Caller) -> Standing:
    if access.is_grown_up(caller):
        return "signed_in_grown_up" if caller.is_signed_in else "grown_up"
    return "family" if access.is_family(caller) else "helper" if caller.people else "nobody"


def of_routines(home: Home) -> list[RoutineView]:
    home.counts.read_whole()
    return sorted((_of_routine(home, key) for key in home[ROUTINES]), key=lambda each: each.name.casefold())


def of_plan(home: Home, plan: Plan) -> PlanView:
    terms, schedule = plan.terms, plan.schedule
    helping, without = plans.names_of(home, terms.helping), plans.names_of(home, terms.without)
    return PlanView(
        id=terms.id,
        state="confirmed" if plan.confirmed_by else "draft" if plans.is_fresh(home, plan) else "stale",
        routine=terms.name,
        day=terms.day,
        leave_by=clock.written(terms.leave_by),
        feasible=schedule.feasible,
        earliest_finish=None if schedule.earliest_finish is None else clock.written(schedule.earliest_finish),
        proven_best=schedule.proven_best,
        people=list(helping),
        without=list(without),
        assignments=[
            Job(
                each.task,
                each.person,
                clock.written(each.start),
                clock.written(each.end),
                each.task in plan.done,
                row_id(each.task),
            )
            for each in plans.assignments(home, plan)
        ],
        deferred=[each for each in schedule.deferred if each not in plan.done],
        confirmed_by=plan.confirmed_by and home.name_of(plan.confirmed_by),
        routine_id=terms.routine,
        person_ids=helping | without,
        unplanned=plans.unplanned(home, plan),
        also_done=plans.also_done(home, plan),
    )


def _of_routine(home: Home, key: str) -> RoutineView:
    routine, ids = routines.named(home, key), {each.name: each.id for each in home.people.values()}
    usual = usual_deadline(home, key)
    return RoutineView.model_construct(
        id=key,
        name=routine.name,
        next_day=deadlines.next_day(home, key),
        usual_leave_by=None if usual is None else clock.written(usual),
        people=tuple(PersonView.model_construct(**dict(each), id=ids[each.name]) for each in routine.people),
        tasks=tuple(RoutineTaskView.model_construct(**dict(each), id=row_id(each.name)) for each in routine.tasks),
    )
