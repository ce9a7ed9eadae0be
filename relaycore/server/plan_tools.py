"""The MCP tools for routines and plans."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import anyio.to_thread
from mcp_types import CallToolResult, InputRequiredResult
from pydantic import Field

from relaycore import limits
from relaycore.household import jobs, plans, routines, snapshot
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.planning.problem import Problem, Schedule
from relaycore.server import cards, eliciting
from relaycore.server.asking import ERASES, READS, WRITES, Call, Toolbox, ask, run_rule

Shown = Annotated[CallToolResult, snapshot.Snapshot]
_Routine = Annotated[str, Field(description="Its id or a loose name. Empty if only one could be meant.")]
_Plan = Annotated[str | None, Field(description="Which confirmed plan, if there are several.")]
_Names = Annotated[list[str] | None, Field(max_length=limits.ROUTINE_TASKS)]

BOX = Toolbox()
_SHOWN = cards.meta(cards.PLAN, "model", "app")


def _solve(problem: Problem) -> Schedule:
    from relaycore.planning.solver import solve

    return solve(problem)


async def _change(context: Call, rule: Callable[..., str], *arguments: Any) -> CallToolResult:
    def then_show(home: Home, caller: Caller) -> snapshot.Snapshot:
        return snapshot.saying(home, caller, rule(home, caller, *arguments))

    return await ask(context, then_show)


@BOX.tool(annotations=READS, meta=_SHOWN)
async def household_snapshot(
    context: Call, routine: Annotated[str | None, Field(description="To have the text describe this one.")] = None
) -> Shown:
    """The household's routines, its confirmed plan and any draft."""
    return await (ask(context, snapshot.whole) if routine is None else ask(context, snapshot.of_routine, routine))


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def create_handoff_plan(
    context: Call,
    leave_by: Annotated[str, Field(description='Local time, such as "08:12" or "08:12 tomorrow".')] = "",
    routine: _Routine = "",
    without: Annotated[_Names, Field(description="People who cannot help.")] = None,
    including: Annotated[_Names, Field(description="People who can help after all.")] = None,
    redraft: Annotated[
        bool, Field(description="Keep the latest draft's absences, and move little. Implied with no leave_by.")
    ] = False,
) -> Shown:
    """Draft who does which task. It replaces the last draft, and changes nothing else."""
    wish = plans.Wish(leave_by, routine, without or (), including or (), redraft)
    question = await run_rule(context, plans.ask, wish)
    schedule = await anyio.to_thread.run_sync(_solve, question.problem)
    return await ask(context, snapshot.of_new_draft, question, schedule)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def apply_handoff_plan(
    context: Call, plan_id: Annotated[str | None, Field(description="By default, the current draft's.")] = None
) -> Shown | InputRequiredResult:
    """Put the draft to the user, who must be a grown-up. Only their yes within 60 s makes it the plan."""
    return await eliciting.review(context, plan_id)


@BOX.tool(annotations=ERASES, meta=_SHOWN)
async def withdraw_plan(context: Call, plan_id: str | None = None) -> Shown:
    """Discard the draft. Only a signed-in grown-up can withdraw the confirmed plan."""
    return await _change(context, plans.withdraw, plan_id)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def send_plan(
    context: Call, to: Annotated[str, Field(description='A name, or "everyone".')], plan_id: _Plan = None
) -> Shown:
    """Leave somebody their part of the confirmed plan, as a message that is spoken at home."""
    return await ask(context, jobs.send, to, plan_id)


@BOX.tool(annotations=READS, meta=_SHOWN)
async def get_my_job(context: Call) -> Shown:
    """What the caller has yet to do in the confirmed plan."""
    return await ask(context, jobs.own)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def mark_job_done(context: Call, task: str, done: bool = True, plan_id: _Plan = None) -> Shown:
    """Mark a task of the confirmed plan, by a loose name, as done or as not done after all."""
    return await ask(context, jobs.mark, task, done, plan_id)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def start_routine(context: Call, name: str) -> Shown:
    """Start an empty routine."""
    return await _change(context, routines.start, name)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def set_routine_task(
    context: Call,
    task: str,
    routine: _Routine = "",
    minutes: int | None = None,
    after: Annotated[_Names, Field(description="Tasks that must be done first.")] = None,
    who: Annotated[_Names, Field(description="Who may do it. Empty for anyone.")] = None,
    optional: bool | None = None,
    is_new: Annotated[bool, Field(description="Do not take `task` for a loose name of another.")] = False,
) -> Shown:
    """Add a task to a routine, or change the fields that are given."""
    fields: dict[str, Any] = {"minutes": minutes, "after": after, "who": who, "optional": optional}
    return await _change(context, partial(routines.set_task, is_new=is_new, **fields), routine, task)


@BOX.tool(annotations=WRITES, meta=_SHOWN)
async def set_routine_person(
    context: Call,
    person: str,
    routine: _Routine = "",
    free_from: str | None = None,
    free_until: Annotated[str | None, Field(description="Empty for no end.")] = None,
    busy: Annotated[_Names, Field(description='Spans such as "07:40-07:50".')] = None,
) -> Shown:
    """Add a person to a routine, or change when they are usually free."""
    return await _change(context, routines.set_person, routine, person, free_from, free_until, busy)


@BOX.tool(annotations=ERASES, meta=_SHOWN)
async def remove_from_routine(context: Call, name: str, routine: _Routine = "") -> Shown:
    """Take a person or a task, by id or name, out of a routine for good."""
    return await _change(context, routines.remove, routine, name)


@BOX.tool(annotations=ERASES, meta=_SHOWN)
async def delete_routine(context: Call, routine: str) -> Shown:
    """For a grown-up."""
    return await _change(context, routines.delete, routine)
