"""Remembers what has been worked out from an utterance's words, since each step of a turn reads them again.

A memo holds what was said. So it belongs to the turn, and goes when that does.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

from relaycore.language.pack import Language

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


@dataclass
class _Loan:
    #: None once the block has ended, since a task that was started in it keeps a copy of the context.
    memo: dict[Hashable, Any] | None = None


_loan = ContextVar[_Loan | None]("memo", default=None)


@contextmanager
def using(memo: dict[Hashable, Any]) -> Iterator[None]:
    """Remember in `memo`, within this block and the threads and tasks that it starts."""
    token = _loan.set(loan := _Loan(memo))
    try:
        yield
    finally:
        loan.memo = None
        _loan.reset(token)


def per_turn(work: Callable[[K, Language], T]) -> Callable[[K, Language], T]:
    """While a memo is in use, call it once for the same words and language. Nobody may change what it gives."""

    def remembered(words: K, language: Language) -> T:
        if (loan := _loan.get()) is None or (memo := loan.memo) is None:
            return work(words, language)
        # A language cannot be hashed. Keeping it beside the result stops its id from being used again.
        if (known := memo.get(key := (work, words, id(language)))) is None:
            known = memo[key] = work(words, language), language
        result: T = known[0]
        return result

    return remembered
