"""Runs a pipeline. Time limits, threads, timing and failure are handled here, once, for every stage."""

import inspect
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import anyio
import structlog

from relaycore.errors import RelayError, TimedOut, safe_to_show
from relaycore.hooks import Changes, Stage
from relaycore.pipeline.definition import Pipeline, Task
from relaycore.turn import Turn

log = structlog.get_logger()


@dataclass
class Run:
    turn: Turn
    timings_ms: dict[str, int] = field(default_factory=dict)
    #: Every stage that failed, including those after which the run went on.
    failures: dict[str, RelayError] = field(default_factory=dict)
    #: The stage whose failure ended the run.
    aborted_at: str | None = None

    def error(self, stage: str | None) -> str | None:
        return (
            f"{self.failures[stage].code}: {stage}: {self.failures[stage]}"
            if stage in self.failures and stage
            else None
        )


async def run_pipeline(pipeline: Pipeline, turn: Turn) -> Run:
    run, started = Run(turn), turn.ended_at or time.perf_counter()
    for step in pipeline:
        before = run.turn
        async with anyio.create_task_group() as group:
            for task in step:
                if all(_has(before, need) for need in task.stage.needs):
                    group.start_soon(_attempt, task, before, run, group.cancel_scope)
        if run.aborted_at or run.turn.finished:
            break
    run.timings_ms |= {name: round((moment - started) * 1000) for name, moment in turn.clock_marks.items()}
    return run


async def _attempt(task: Task, turn: Turn, run: Run, step: anyio.CancelScope) -> None:
    name, started = task.stage.name, time.perf_counter()
    try:
        with anyio.move_on_after(task.timeout_s) as limit:
            changes = await _call(task.stage, turn)
        if limit.cancelled_caught:
            raise TimedOut(f"no result after {task.timeout_s:g} s")
        run.turn = _changed(run.turn, task.stage, changes or {})
    except Exception as error:
        failure = run.failures[name] = safe_to_show(error)
        trace = None if failure is error else error
        log.warning(
            "stage_failed", stage=name, code=failure.code, reason=str(failure), then=task.on_failure, exc_info=trace
        )
        run.turn = _changed(run.turn, task.stage, task.stage.instead(turn))
        if task.on_failure == "abort":
            run.aborted_at = run.aborted_at or name
            step.cancel()
    finally:
        run.timings_ms[name] = round((time.perf_counter() - started) * 1000)
    if name not in run.failures:
        log.debug("stage_finished", stage=name, ms=run.timings_ms[name])


async def _call(stage: Stage, turn: Turn) -> Changes | None:
    run: Callable[[Turn], Any] = stage.run
    is_async = inspect.iscoroutinefunction(stage.run)
    result = run(turn) if is_async else await anyio.to_thread.run_sync(run, turn, abandon_on_cancel=True)
    changes: Changes | None = await result if inspect.isawaitable(result) else result
    return changes


def _has(turn: Turn, name: str) -> bool:
    """A stage is skipped when what it needs is missing, because an earlier one failed or the input lacked it."""
    return (getattr(turn, name) if name in Turn.__annotations__ else turn.notes.get(name)) is not None


def _changed(turn: Turn, stage: Stage, changes: Mapping[str, Any]) -> Turn:
    if undeclared := changes.keys() - set(stage.gives):
        raise RelayError(f"it gave {', '.join(sorted(undeclared))}, which it does not declare")
    fields = {name: value for name, value in changes.items() if name in Turn.__annotations__}
    notes = {name: value for name, value in changes.items() if name not in fields}
    return replace(turn, **fields, notes={**turn.notes, **notes})
