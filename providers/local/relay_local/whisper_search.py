"""A beam search for the likeliest tokens. It knows nothing of the model: it is told what may follow each path."""

import math
from copy import copy
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

#: The most paths that are followed, and how far behind the best one may fall, in log probability.
_BEAM, _FAR_BEHIND = 4, 4.0
#: A phrase that comes this often in a row, over at least this many tokens, is a loop. "No, no, no" is not.
_LOOP_REPEATS, _LOOP_TOKENS = 3, 12
#: The most tokens that are guessed beyond a path.
_GUESSES = 2

Logits = NDArray[np.float32]
Tokens = tuple[int, ...]


class Guess(NamedTuple):
    tokens: Tokens
    #: The sum of their log probabilities.
    total: float

    @property
    def score(self) -> float:
        return self.total / len(self.tokens)


class Search:
    def __init__(self, end: int, most_tokens: int) -> None:
        self._end, self._most_tokens = end, most_tokens
        self._open = [Guess((), 0.0)]
        self._closed: tuple[Guess, ...] = ()
        #: The tokens that may follow each path, with their log probabilities.
        self._next: dict[Tokens, list[tuple[int, float]]] = {}
        #: Every path that the search has gone on from, each after the shorter ones.
        self.followed: list[Tokens] = []

    def learn(self, path: Tokens, odds: Logits) -> None:
        """Take the log probabilities of what follows a path, which the search may not have reached, and never will."""
        likely = np.flatnonzero(odds >= odds.max() - _FAR_BEHIND)
        self._next[path] = [(token, float(odds[token])) for token in likely[np.argsort(-odds[likely])[:_BEAM]].tolist()]

    def advance(self) -> list[Tokens]:
        """Go as far as what has been learnt allows. Gives the paths to learn next, or none if the search is over.

        It looks on past an unknown path, so that those it will probably need later are learnt in the same step.
        """
        while self._open and not self._unknown():
            self.followed += [path.tokens for path in self._open]
            self._extend()
        scout, wanted = copy(self), list[Tokens]()
        while scout._open:
            wanted += scout._unknown()
            scout._extend()
        return wanted

    def _unknown(self) -> list[Tokens]:
        return [path.tokens for path in self._open if path.tokens not in self._next]

    def _extend(self) -> None:
        longer = [
            Guess((*path.tokens, token), path.total + odds)
            for path in self._open
            for token, odds in self._next.get(path.tokens, ())
        ]
        longer.sort(key=lambda path: -path.total)
        floor = max((each.total for each in [*longer, *filter(self.has_ended, self._closed)]), default=0) - _FAR_BEHIND
        self._open = []
        for path in (each for each in longer[: _BEAM - len(self._closed)] if each.total >= floor):
            if self.has_ended(path) or len(path.tokens) >= self._most_tokens or looped(path.tokens):
                self._closed += (path,)
            else:
                self._open.append(path)

    def has_ended(self, path: Guess) -> bool:
        """By itself, and not by being stopped."""
        return path.tokens[-1] == self._end

    def best(self) -> Guess:
        return max(self._closed, key=lambda path: (self.has_ended(path), path.score))


def with_guesses(path: Tokens, draft: Tokens) -> list[Tokens]:
    """The path, and how it may go on. One that has left a draft, over a comma or a name, tends to come back to it."""
    places = [place + 1 for place, token in enumerate(draft) if (token,) == path[-1:]]
    place = min(places, key=lambda each: abs(each - len(path)), default=len(draft))
    rest = draft[place : place + _GUESSES]
    return [path + rest[:length] for length in range(len(rest) + 1)]


def log_softmax(logits: Logits) -> Logits:
    shifted = logits - logits.max()
    shifted -= np.log(np.exp(shifted).sum())
    return np.asarray(shifted)


def looped(tokens: Tokens) -> int:
    """How many tokens at the end only repeat what came before them, if that is a loop."""
    for length in range(1, len(tokens) // _LOOP_REPEATS + 1):
        repeats = max(_LOOP_REPEATS, math.ceil(_LOOP_TOKENS / length))
        if tokens[-length * repeats :] == tokens[-length:] * repeats:
            return length * (repeats - 1)
    return 0
