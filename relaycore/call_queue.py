"""A priority queue for one provider's calls, which are made one at a time."""

import asyncio
import atexit
import contextvars
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")

_THREAD_NAME, _LAST_WAIT_S = "provider", 5


class _GaveWay(BaseException):
    """Raised by `give_way`. It is not an `Exception`, so that a provider's own error handling lets it through."""


@dataclass(eq=False)
class _Call:
    work: Callable[[], Any]
    rank: float
    context: contextvars.Context = field(default_factory=contextvars.copy_context)
    result: Future[Any] = field(default_factory=Future)
    is_overtaken: bool = False


_current = contextvars.ContextVar[_Call | None]("call", default=None)


def give_way() -> None:
    """Let a provider be interrupted. Call it between the steps of long work, and let its exception pass.

    It raises if the result is no longer wanted, or if a more urgent call is waiting, in which case the provider is
    called again afterwards, from the start. Outside the thread in which the core called the provider, it does nothing.
    """
    if (call := _current.get()) and (call.is_overtaken or call.result.cancelled()):
        raise _GaveWay


class CallQueue:
    """The queue of one provider's calls. It has its own thread, so a provider that hangs holds up no other."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waiting: list[_Call] = []
        self._running: _Call | None = None

    async def run(self, work: Callable[[], T], rank: float = 0) -> T:
        """A lower rank goes first. Cancelling returns at once, and leaves work that has begun to end by itself."""
        call = _Call(work, rank)
        with self._lock:
            if self._running:
                self._running.is_overtaken |= rank < self._running.rank
                self._waiting = [*(each for each in self._waiting if not each.result.cancelled()), call]
            else:
                self._running = call
                threading.Thread(target=self._work, name=_THREAD_NAME, daemon=True).start()
        result: T = await asyncio.wrap_future(call.result)
        return result

    def _work(self) -> None:
        call = self._running
        while call:
            is_over = _attempt(call)
            with self._lock:
                if not is_over:
                    call.is_overtaken = False
                    self._waiting.insert(0, call)
                if call := min(self._waiting, key=lambda each: each.rank, default=None):
                    self._waiting.remove(call)
                self._running = call


def _attempt(call: _Call) -> bool:
    """Run the call, and say whether it is over. It is not if it was interrupted and is still wanted."""
    call.context.run(_current.set, call)
    # A result cannot be set once its caller has gone.
    with suppress(InvalidStateError):
        try:
            call.context.run(give_way)
            value = call.context.run(call.work)
        except _GaveWay:
            return call.result.cancelled()
        except BaseException as error:
            # A future cannot carry StopIteration, and SystemExit would end the server.
            is_plain = isinstance(error, Exception) and not isinstance(error, StopIteration)
            call.result.set_exception(error if is_plain else RuntimeError(type(error).__name__))
        else:
            call.result.set_result(value)
    return True


@atexit.register
def _let_calls_end() -> None:
    """Wait briefly for running calls: a model that is at work while the interpreter shuts down can crash it."""
    deadline = time.monotonic() + _LAST_WAIT_S
    for thread in threading.enumerate():
        if thread.name == _THREAD_NAME:
            thread.join(max(deadline - time.monotonic(), 0))
