"""Runs a pipeline. Time limits, threads, timing and failure are handled here, once, for every stage."""

import inspect
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import anyio
import numpy as np
import structlog

from relaycore.audio import RATE, Audio
from relaycore.errors import RelayError, TimedOut, safe_to_show
from relaycore.hooks import Changes, Stage
from relaycore.inputs import limits
from relaycore.language import memo
from relaycore.pipeline.definition import Pipeline, PlannedStage
from relaycore.turn import Turn

log = structlog.get_logger()


def _is_audio(value: object) -> bool:
    if not (isinstance(value, Audio) and value.rate == RATE and isinstance(samples := value.samples, np.ndarray)):
        return False
    return samples.ndim == 1 and samples.dtype.kind == "f" and bool(np.isfinite(samples).all())


#: For each field that a plugin may give: what it must be, in words and as a test.
_MUST_BE: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "audio": (f"an Audio of finite floats in one row, at {RATE} Hz", _is_audio),
    "words": (
        f"a str of at most {limits.TURN_CHARACTERS} characters, or None",
        lambda value: value is None or (isinstance(value, str) and len(value) <= limits.TURN_CHARACTERS),
    ),
    "answer": ("a str", lambda value: isinstance(value, str)),
    "finished": ("a bool", lambda value: isinstance(value, bool | np.bool_)),
}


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
    with memo.using(turn.memo):
        for step in pipeline:
            before = run.turn
            async with anyio.create_task_group() as group:
                for planned in step:
                    if all(_has(before, need) for need in planned.stage.needs):
                        group.start_soon(_attempt, planned, before, run, group.cancel_scope)
            if run.aborted_at or run.turn.finished:
                break
    run.timings_ms |= {name: round((moment - started) * 1000) for name, moment in turn.clock_marks.items()}
    return run


async def _attempt(planned: PlannedStage, turn: Turn, run: Run, step: anyio.CancelScope) -> None:
    name, started = planned.stage.name, time.perf_counter()
    try:
        with anyio.move_on_after(planned.timeout_s) as limit:
            changes = await _call(planned.stage, turn)
        if limit.cancelled_caught:
            raise TimedOut(f"no result after {planned.timeout_s:g} s")
        run.turn = _changed(run.turn, planned.stage, changes)
    except (Exception, SystemExit) as error:
        failure = run.failures[name] = safe_to_show(error)
        trace = None if failure is error else error
        log.warning(
            "stage_failed", stage=name, code=failure.code, reason=str(failure), then=planned.on_failure, exc_info=trace
        )
        _stand_in(planned.stage, turn, run)
        if planned.on_failure == "abort":
            run.aborted_at = run.aborted_at or name
            step.cancel()
    finally:
        run.timings_ms[name] = round((time.perf_counter() - started) * 1000)
    if name not in run.failures:
        log.debug("stage_finished", stage=name, ms=run.timings_ms[name])


def _stand_in(stage: Stage, turn: Turn, run: Run) -> None:
    """Apply a failed stage's `instead`. If that fails too, the turn stays as it was."""
    try:
        run.turn = _changed(run.turn, stage, stage.instead(turn))
    except (Exception, SystemExit) as error:
        log.warning("instead_failed", stage=stage.name, reason=str(safe_to_show(error)))


async def _call(stage: Stage, turn: Turn) -> Changes | None:
    run: Callable[[Turn], Any] = stage.run
    is_async = inspect.iscoroutinefunction(stage.run)
    result = run(turn) if is_async else await anyio.to_thread.run_sync(run, turn, abandon_on_cancel=True)
    changes: Changes | None = await result if inspect.isawaitable(result) else result
    return changes


def _has(turn: Turn, name: str) -> bool:
    """A stage is skipped when what it needs is missing, because an earlier one failed or the input lacked it."""
    return (getattr(turn, name) if name in Turn.__annotations__ else turn.notes.get(name)) is not None


def _changed(turn: Turn, stage: Stage, changes: object) -> Turn:
    if changes is None:
        return turn
    if not isinstance(changes, Mapping):
        raise RelayError(f"it gave a {type(changes).__name__}, and must give a dict or None")
    if undeclared := changes.keys() - set(stage.gives):
        raise RelayError(f"it gave {', '.join(sorted(map(str, undeclared)))}, which it does not declare")
    for name in changes.keys() & _MUST_BE.keys():
        wanted, is_right = _MUST_BE[name]
        if not is_right(changes[name]):
            raise RelayError(f"its {name} must be {wanted}")
    fields = {name: value for name, value in changes.items() if name in Turn.__annotations__}
    notes = {name: value for name, value in changes.items() if name not in fields}
    return replace(turn, **fields, notes={**turn.notes, **notes})
