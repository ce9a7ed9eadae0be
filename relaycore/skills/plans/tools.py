"""The tools for routines and plans."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.registry.declarations import AskedToConfirm, Slow
from relaycore.inputs import limits
from relaycore.language.grammar.undo import LooseUndo
from relaycore.skill import Card, Visibility, tool
from relaycore.skills.messages.tools import WITHDRAW_LATEST
from relaycore.skills.plans import jobs, plans, reviews, routines, snapshot
from relaycore.skills.plans.planning.problem import Problem, Schedule
from relaycore.skills.plans.snapshot import Snapshot
from relaycore.values import ToolCall, ToolResult

_Routine = Annotated[str, Field(description="Its id or a loose name. Empty if only one could be meant.")]
_Plan = Annotated[str | None, Field(description='If there are several: its id, day or routine, such as "tomorrow".')]
_Names = Annotated[list[str] | None, Field(max_length=limits.ROUTINE_TASKS)]

PLAN_CARD = Card("handoff-plan", "Plan", Path(__file__).with_name("cards") / "built")
#: For the tools that commit the family or erase. The house's models are not offered them. Other hosts ask their user.
_TOLD_TO_HOSTS: tuple[Visibility, ...] = ("model", "app")


def _withdraw_draft(done: ToolResult) -> ToolCall:
    return ToolCall("withdraw_plan", {"plan_id": done.data["draft"]["id"]})


def _mark_back(done: ToolResult) -> ToolCall:
    asked = done.call.arguments
    return ToolCall("mark_job_done", {**asked, "done": not asked.get("done", True), "plan_id": done.data["about"][0]})


def _solve(problem: Problem) -> Schedule:
    from relaycore.skills.plans.planning.solver import solve

    return solve(problem)


@tool(who="anyone", for_models=True, effect="reads", card=PLAN_CARD, request="plans.read")
def household_snapshot(
    home: Home,
    caller: Caller,
    routine: Annotated[str | None, Field(description="To have the text describe this one.")] = None,
    plan_id: _Plan = None,
) -> Snapshot:
    """The household's routines, its confirmed plan and any draft."""
    return snapshot.whole(home, caller, plan_id) if routine is None else snapshot.of_routine(home, caller, routine)


@tool(who="anyone", for_models=True, undo=_withdraw_draft, card=PLAN_CARD, request="plans.change")
def create_handoff_plan(
    home: Home,
    caller: Caller,
    leave_by: Annotated[str, Field(description='Local time, such as "08:12" or "08:12 tomorrow".')] = "",
    routine: _Routine = "",
    without: Annotated[_Names, Field(description="People who cannot help.")] = None,
    including: Annotated[_Names, Field(description="People who can help after all.")] = None,
    redraft: Annotated[
        bool, Field(description="Keep the latest draft's absences, and move little. Implied with no leave_by.")
    ] = False,
    day: Annotated[str, Field(description='Such as "Friday" or "2027-03-05". By default, the nearest.')] = "",
) -> Slow[Snapshot]:
    """Draft who does which task. It replaces the last draft, and changes nothing else."""
    wish = plans.Wish(leave_by, routine, without or (), including or (), redraft, day)
    drafting = plans.ask(home, caller, wish)
    return Slow(
        partial(_solve, drafting.problem),
        lambda home, caller, schedule: snapshot.of_new_draft(home, caller, drafting, schedule),
    )


@tool(
    who="grown_up", refusal="plan_is_for_grown_ups", visibility=_TOLD_TO_HOSTS, card=PLAN_CARD, request="plans.change"
)
def apply_handoff_plan(
    home: Home,
    caller: Caller,
    plan_id: Annotated[str | None, Field(description="By default, the current draft's.")] = None,
) -> Snapshot | AskedToConfirm:
    """Put the draft to the user, who must be a grown-up. Only their yes within 60 s makes it the plan."""
    return reviews.begin(home, caller, plan_id)


@tool(who="anyone", for_models=True, effect="erases", card=PLAN_CARD, request="plans.change")
def withdraw_plan(home: Home, caller: Caller, plan_id: _Plan = None) -> Snapshot:
    """Discard the draft. Only a signed-in grown-up can withdraw the confirmed plan."""
    return snapshot.saying(home, caller, plans.withdraw(home, caller, plan_id))


@tool(who="anyone", for_models=True, undo=LooseUndo(WITHDRAW_LATEST), card=PLAN_CARD, request="plans.change")
def send_plan(
    home: Home, caller: Caller, to: Annotated[str, Field(description='A name, or "everyone".')], plan_id: _Plan = None
) -> Snapshot:
    """Leave somebody their part of the confirmed plan, as a message that is spoken at home."""
    return jobs.send(home, caller, to, plan_id)


@tool(who="confirmed", for_models=True, effect="reads", card=PLAN_CARD, request="plans.read")
def get_my_job(home: Home, caller: Caller, plan_id: _Plan = None) -> Snapshot:
    """What the caller has yet to do in the confirmed plan."""
    return jobs.own(home, caller, plan_id)


@tool(who="confirmed", for_models=True, undo=_mark_back, card=PLAN_CARD, request="plans.change")
def mark_job_done(home: Home, caller: Caller, task: str, done: bool = True, plan_id: _Plan = None) -> Snapshot:
    """Mark a task of the confirmed plan, by a loose name, as done or as not done after all."""
    return jobs.mark(home, caller, task, done, plan_id)


@tool(who="family", refusal="routine_is_for_family", for_models=True, card=PLAN_CARD, request="plans.change")
def start_routine(home: Home, caller: Caller, name: str) -> Snapshot:
    """Start an empty routine."""
    return snapshot.of_edit(home, caller, routines.start(home, name))


@tool(who="family", refusal="routine_is_for_family", for_models=True, card=PLAN_CARD, request="plans.change")
def set_routine_task(
    home: Home,
    caller: Caller,
    task: str,
    routine: _Routine = "",
    minutes: int | None = None,
    after: Annotated[_Names, Field(description="Tasks that must be done first.")] = None,
    who: Annotated[_Names, Field(description="Who may do it. Empty for anyone.")] = None,
    optional: bool | None = None,
    is_new: Annotated[bool, Field(description="Do not take `task` for a loose name of another.")] = False,
) -> Snapshot:
    """Add a task to a routine, or change the fields that are given."""
    fields: dict[str, Any] = {"minutes": minutes, "after": after, "who": who, "optional": optional}
    return snapshot.of_edit(home, caller, routines.set_task(home, caller, routine, task, is_new, **fields))


@tool(who="family", refusal="routine_is_for_family", for_models=True, card=PLAN_CARD, request="plans.change")
def set_routine_person(
    home: Home,
    caller: Caller,
    person: str,
    routine: _Routine = "",
    free_from: str | None = None,
    free_until: Annotated[str | None, Field(description="Empty for no end.")] = None,
    busy: Annotated[_Names, Field(description='Spans such as "07:40-07:50".')] = None,
) -> Snapshot:
    """Add a person to a routine, or change when they are usually free."""
    return snapshot.of_edit(
        home, caller, routines.set_person(home, caller, routine, person, free_from, free_until, busy)
    )


@tool(
    who="family",
    refusal="routine_is_for_family",
    for_models=True,
    effect="erases",
    card=PLAN_CARD,
    request="plans.change",
)
def remove_from_routine(home: Home, caller: Caller, name: str, routine: _Routine = "") -> Snapshot:
    """Take a person or a task, by id or name, out of a routine for good."""
    return snapshot.of_edit(home, caller, routines.remove(home, caller, routine, name))


@tool(
    who="grown_up",
    refusal="routine_is_for_grown_ups",
    visibility=_TOLD_TO_HOSTS,
    effect="erases",
    card=PLAN_CARD,
    request="plans.change",
)
def delete_routine(home: Home, caller: Caller, routine: str) -> Snapshot:
    """For a grown-up."""
    return snapshot.saying(home, caller, routines.delete(home, routine))
