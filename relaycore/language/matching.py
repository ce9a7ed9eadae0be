"""Matches the parts of a template against a sentence's words.

A set of places between words is an integer: bit 0 is the place before the first word. Each part can tell, for all
places at once, where it may start so as to end in a given set. Then one walk from the left takes the first choice that
is known to lead on. That is the match which backtracking would find, but no input is slow, and a rule is shared by the
templates that use it. Written out as regular expressions, they come to megabytes, and take seconds to compile.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

#: A slot's first word, the place after its last, and its name.
Capture = tuple[int, int, str]
#: Sets of words. A sentence must have one from each, which rules most parts out at a glance.
Needs = tuple[frozenset[str], ...]

_MOST_NEEDS = 3
_MOST_SKIPPED = 20


@dataclass
class Text:
    """A sentence up to one of its words. What lies beyond that cannot be seen."""

    #: The places before each spelling, and before each class of word or at each kind of pause.
    spellings: Mapping[str, int]
    marks: Mapping[str, int]
    length: int
    known: dict[tuple["Part", int], int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.vocabulary = frozenset(self.spellings)
        self.everywhere = (2 << self.length) - 1


class Part(ABC):
    needs: Needs = ()

    @abstractmethod
    def starts(self, text: Text, ends: int) -> int:
        """The places from which it can reach one of `ends`."""

    def walk(self, text: Text, start: int, ends: int, captures: list[Capture]) -> int:
        """Which of `ends` its preferred match reaches. `start` must be among `starts`."""
        return start


class OneOf(Part):
    """One word, of these spellings."""

    def __init__(self, spellings: Iterable[str]) -> None:
        self.spellings = frozenset(spellings)
        self.needs = (self.spellings,)

    def starts(self, text: Text, ends: int) -> int:
        places = 0
        for spelling in self.spellings & text.vocabulary:
            places |= text.spellings[spelling]
        return places & ends >> 1

    def walk(self, text: Text, start: int, ends: int, captures: list[Capture]) -> int:
        return start + 1


class Marked(Part):
    """One word of a class or, with no width, a place such as a pause."""

    def __init__(self, mark: str, width: int) -> None:
        self._mark, self._width = mark, width

    def starts(self, text: Text, ends: int) -> int:
        return text.marks.get(self._mark, 0) & ends >> self._width

    def walk(self, text: Text, start: int, ends: int, captures: list[Capture]) -> int:
        return start + self._width


class End(Part):
    def starts(self, text: Text, ends: int) -> int:
        return ends & 1 << text.length


class SomeWords(Part):
    """As few words as will do, of which only the last may end a sentence."""

    def starts(self, text: Text, ends: int) -> int:
        places, runs_on = ends | ends >> 1, ~text.marks.get("full_stop", 0)
        for _ in range(_MOST_SKIPPED):
            if places == (places := places | (places & runs_on) >> 1):
                break
        return places

    def walk(self, text: Text, start: int, ends: int, captures: list[Capture]) -> int:
        return first_place(ends, start)


class _Composite(Part):
    """A part that has parts. What it has worked out is remembered, since many templates share it."""

    def starts(self, text: Text, ends: int) -> int:
        for words in self.needs:
            if words.isdisjoint(text.vocabulary):
                return 0
        if (places := text.known.get((self, ends))) is None:
            places = text.known[self, ends] = self._starts(text, ends)
        return places

    @abstractmethod
    def _starts(self, text: Text, ends: int) -> int:
        """`starts`, worked out afresh."""


class InTurn(_Composite):
    def __init__(self, parts: Sequence[Part]) -> None:
        self._backwards = parts[::-1]
        self.needs = tuple(sorted({words for part in parts for words in part.needs}, key=len)[:_MOST_NEEDS])

    def _starts(self, text: Text, ends: int) -> int:
        for part in self._backwards:
            if not (ends := part.starts(text, ends)):
                break
        return ends

    def walk(self, text: Text, start: int, ends: int, captures: list[Capture]) -> int:
        steps = []
        for part in self._backwards:
            steps.append((part, ends))
            ends = part.starts(text, ends)
        for part, ends in reversed(steps):
            start = part.walk(text, start, ends, captures)
        return start


class FirstOf(_Composite):
    def __init__(self, choices: Sequence[Part]) -> None:
        self._choices = choices
        if all(each.needs for each in choices):
            self.needs = (frozenset().union(*(each.needs[0] for each in choices)),)

    def _starts(self, text: Text, ends: int) -> int:
        places = 0
        for each in self._choices:
            places |= each.starts(text, ends)
        return places

    def walk(self, text: Text, start: int, ends: int, captures: list[Capture]) -> int:
        chosen = next(each for each in self._choices if each.starts(text, ends) >> start & 1)
        return chosen.walk(text, start, ends, captures)


class Optional(Part):
    def __init__(self, part: Part) -> None:
        self._part = part

    def starts(self, text: Text, ends: int) -> int:
        return ends | self._part.starts(text, ends)

    def walk(self, text: Text, start: int, ends: int, captures: list[Capture]) -> int:
        return self._part.walk(text, start, ends, captures) if self._part.starts(text, ends) >> start & 1 else start


class Ahead(Part):
    """No word: a place where a part comes next."""

    def __init__(self, part: Part) -> None:
        self._part, self.needs = part, part.needs

    def starts(self, text: Text, ends: int) -> int:
        return ends & self._part.starts(text, text.everywhere)

    def walk(self, text: Text, start: int, ends: int, captures: list[Capture]) -> int:
        self._part.walk(text, start, text.everywhere, captures)
        return start


class NotAhead(Part):
    def __init__(self, part: Part) -> None:
        self._part = part

    def starts(self, text: Text, ends: int) -> int:
        return ends & ~self._part.starts(text, text.everywhere)


class NotAfter(Part):
    """No word: a place that does not follow a word at which a part starts."""

    def __init__(self, part: Part) -> None:
        self._part = part

    def starts(self, text: Text, ends: int) -> int:
        return ends & ~(self._part.starts(text, text.everywhere) << 1)


class Captured(Part):
    def __init__(self, slot: str, part: Part) -> None:
        self._slot, self._part, self.needs = slot, part, part.needs

    def starts(self, text: Text, ends: int) -> int:
        return self._part.starts(text, ends)

    def walk(self, text: Text, start: int, ends: int, captures: list[Capture]) -> int:
        end = self._part.walk(text, start, ends, captures)
        captures.append((start, end, self._slot))
        return end


def first_place(places: int, start: int) -> int:
    """The first from `start` on. There must be one."""
    later = places >> start
    return start + (later & -later).bit_length() - 1
