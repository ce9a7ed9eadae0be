"""Routines and plans, in words and for a card. Like a note on the fridge, they are for anyone at home to see."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from pydantic import Field

from relaycore.household import access
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.texts import row_id
from relaycore.inputs import limits
from relaycore.language.moments import say_day, say_time
from relaycore.skills.plans import plans, routines
from relaycore.skills.plans.kinds import PLANS, ROUTINES, revision
from relaycore.skills.plans.planning import clock
from relaycore.skills.plans.planning.problem import Assignment, Schedule
from relaycore.skills.plans.planning.routine import Person, Routine, RoutineTask
from relaycore.skills.plans.records import DRAFT, Plan


class PersonView(Person):
    id: str


class RoutineTaskView(RoutineTask):
    id: str


class RoutineView(Routine):
    """With the ids by which a page names what it changes."""

    id: str
    people: tuple[PersonView, ...] = Field((), max_length=limits.ROUTINE_PEOPLE)
    tasks: tuple[RoutineTaskView, ...] = Field((), max_length=limits.ROUTINE_TASKS)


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


@dataclass(frozen=True, repr=False)
class Snapshot:
    text: str
    revision: int
    routines: list[RoutineView]
    draft: PlanView | None
    #: The one that comes next. Those of other routines or days are in `also_confirmed`.
    confirmed: PlanView | None
    #: What the caller is, which says what they may do.
    standing: Literal["signed_in_grown_up", "grown_up", "family", "helper", "nobody"]
    board_url: str | None
    also_confirmed: list[PlanView]


def whole(home: Home, caller: Caller) -> Snapshot:
    language, said = home.language, []
    for confirmed in plans.confirmed(home).values():
        said += [language.say("plan_stands", **heading(home, confirmed)), *lines(home, confirmed)]
        said += gaps(home, confirmed)
    if draft := home[PLANS].get(DRAFT):
        said += [language.say("draft_waits", **heading(home, draft))] if said else _draft_told(home, draft)
    if not said:
        names = sorted(each.name for each in home[ROUTINES].values())
        said = [language.say("no_plan_but", names=language.series(names)) if names else language.say("no_routines")]
    return saying(home, caller, *said)


def of_new_draft(home: Home, caller: Caller, question: plans.Drafting, schedule: Schedule) -> Snapshot:
    return saying(home, caller, *_draft_told(home, plans.keep(home, question, schedule)))


def of_routine(home: Home, caller: Caller, name: str) -> Snapshot:
    routine = routines.named(home, routines.find(home, name))
    parts = [routines.describe_person(home, each) for each in routine.people]
    parts += [routines.describe_task(home, each) for each in routine.tasks]
    told = home.language.say("routine_changed", name=routine.name, change=". ".join(parts))
    return saying(home, caller, told if parts else home.language.say("list_empty", name=routine.name))


def saying(home: Home, caller: Caller, *said: str) -> Snapshot:
    draft, confirmed = home[PLANS].get(DRAFT), [_view(home, each) for each in plans.confirmed(home).values()]
    return Snapshot(
        " ".join(said),
        revision(home),
        sorted((_routine_view(home, key) for key in home[ROUTINES]), key=lambda each: each.name.casefold()),
        _view(home, draft) if draft else None,
        next(iter(confirmed), None),
        ("signed_in_grown_up" if caller.is_signed_in else "grown_up")
        if access.is_grown_up(caller)
        else ("family" if access.is_family(caller) else "helper" if caller.people else "nobody"),
        home.policy.board_url,
        confirmed[1:],
    )


def heading(home: Home, plan: Plan) -> dict[str, str]:
    """The slots that name a plan."""
    language, terms = home.language, plan.terms
    deadline = say_time(clock.at(terms.leave_by), language, with_half=True)
    without = [home.name_of(each) for each in terms.without]
    return {
        "deadline": f"{deadline} {say_day(terms.day, home.local_now.date(), language)}".strip(),
        "without": language.replies["plan_without"].format(names=language.series(without)) if without else "",
    }


def lines(home: Home, plan: Plan) -> list[str]:
    """The exact plan: what is left out, then a sentence for each person."""
    language, assignments, said = home.language, plans.assignments(home, plan), []
    if before := [task for task in plan.done if all(each.task != task for each in assignments)]:
        said.append(language.say("plan_done_before", tasks=language.series(before)))
    if plan.schedule.deferred:
        said.append(language.say("plan_dropped", tasks=language.series([*plan.schedule.deferred])))
    for name in dict.fromkeys(each.person for each in assignments):
        own = [each for each in assignments if each.person == name]
        said.append(language.say("plan_lane", who=name, jobs=jobs_told(home, plan, own)))
    return said if plan.schedule.proven_best else [*said, language.say("plan_not_proven")]


def gaps(home: Home, plan: Plan) -> list[str]:
    tasks = plans.unplanned(home, plan)
    return [home.language.say("plan_lacks", tasks=home.language.series(tasks))] if tasks else []


def jobs_told(home: Home, plan: Plan, assignments: list[Assignment]) -> str:
    language = home.language
    return language.series(
        [
            language.replies["job_done" if each.task in plan.done else "job_at"].format(
                task=each.task, time=say_time(clock.at(each.start), language)
            )
            for each in assignments
        ]
    )


def _draft_told(home: Home, draft: Plan) -> list[str]:
    language, schedule, slots = home.language, draft.schedule, heading(home, draft)
    if schedule.feasible:
        verdict = "draft_stale" if not plans.is_fresh(home, draft) else "draft_unconfirmed"
        return [language.say("draft_fits", **slots), *lines(home, draft), language.say(verdict)]
    said = [language.say("draft_cannot_fit" if schedule.proven_best else "draft_found_no_fit", **slots)]
    if schedule.earliest_finish is not None:
        said.append(language.say("draft_earliest", time=say_time(clock.at(schedule.earliest_finish), language)))
    return said + [language.say("plan_unchanged")] * bool(plans.rival_of(home, draft.terms))


def _routine_view(home: Home, key: str) -> RoutineView:
    routine, ids = routines.named(home, key), {each.name: each.id for each in home.people.values()}
    return RoutineView.model_construct(
        id=key,
        name=routine.name,
        people=tuple(PersonView.model_construct(**dict(each), id=ids[each.name]) for each in routine.people),
        tasks=tuple(RoutineTaskView.model_construct(**dict(each), id=row_id(each.name)) for each in routine.tasks),
    )


def _view(home: Home, plan: Plan) -> PlanView:
    terms, schedule = plan.terms, plan.schedule
    return PlanView(
        id=terms.id,
        state="confirmed" if plan.confirmed_by else "draft" if plans.is_fresh(home, plan) else "stale",
        routine=terms.name,
        day=terms.day,
        leave_by=clock.written(terms.leave_by),
        feasible=schedule.feasible,
        earliest_finish=None if schedule.earliest_finish is None else clock.written(schedule.earliest_finish),
        proven_best=schedule.proven_best,
        people=list(dict.fromkeys(home.name_of(each) for each in terms.helping)),
        without=[home.name_of(each) for each in terms.without],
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
        deferred=list(schedule.deferred),
        confirmed_by=plan.confirmed_by and home.name_of(plan.confirmed_by),
        routine_id=terms.routine,
        person_ids={home.name_of(each): each for each in (*terms.helping, *terms.without)},
    )
