"""A beam search for the likeliest tokens. It knows nothing of the model: it is handed each step's logits."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

#: The most paths that are followed, and how far behind the best one may fall, in log probability.
_BEAM, _FAR_BEHIND = 4, 4.0
#: A phrase that comes this often in a row, over at least this many tokens, is a loop. "No, no, no" is not.
_LOOP_REPEATS, _LOOP_TOKENS = 3, 12

Logits = NDArray[np.float32]


class Guess(NamedTuple):
    tokens: tuple[int, ...]
    #: The sum of their log probabilities.
    total: float
    #: Where its context and its tokens stand in the decoder's past, which all paths share.
    rows: tuple[int, ...]

    @property
    def score(self) -> float:
        return self.total / len(self.tokens)


class Search:
    def __init__(self, context_rows: tuple[int, ...], end: int, most_tokens: int) -> None:
        self._end, self._most_tokens = end, most_tokens
        #: Empty once the search is over.
        self.open = [Guess((), 0.0, context_rows)]
        self._closed: list[Guess] = []

    def advance(self, logits: Sequence[Logits], free_row: int) -> None:
        """Take the logits of each open path. The new last tokens are given rows from `free_row` on."""
        if not self.open:
            return
        longer = sorted(chain(*map(_continuations, self.open, logits)), key=lambda path: -path.total)
        floor = max(each.total for each in [longer[0], *filter(self.has_ended, self._closed)]) - _FAR_BEHIND
        self.open = []
        for path in (each for each in longer[: _BEAM - len(self._closed)] if each.total >= floor):
            if self.has_ended(path) or len(path.tokens) >= self._most_tokens or looped(path.tokens):
                self._closed.append(path)
            else:
                self.open.append(path._replace(rows=(*path.rows, free_row + len(self.open))))

    def has_ended(self, path: Guess) -> bool:
        """By itself, and not by being stopped."""
        return path.tokens[-1] == self._end

    def best(self) -> Guess:
        return max(self._closed, key=lambda path: (self.has_ended(path), path.score))


def log_softmax(logits: Logits) -> Logits:
    shifted = logits - logits.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()))


def looped(tokens: tuple[int, ...]) -> int:
    """How many tokens at the end only repeat what came before them, if that is a loop."""
    for length in range(1, len(tokens) // _LOOP_REPEATS + 1):
        repeats = max(_LOOP_REPEATS, math.ceil(_LOOP_TOKENS / length))
        if tokens[-length * repeats :] == tokens[-length:] * repeats:
            return length * (repeats - 1)
    return 0


def _continuations(path: Guess, logits: Logits) -> list[Guess]:
    odds = log_softmax(logits)
    likely = np.flatnonzero(odds >= odds.max() - _FAR_BEHIND)
    chosen = likely[np.argsort(-odds[likely])[:_BEAM]].tolist()
    return [Guess((*path.tokens, token), path.total + float(odds[token]), path.rows) for token in chosen]
