"""The names of units, ingredients and currencies.

Each is a reply such as `measures_unit_gram = "gram, grams, g"`: the singular, the plural, and other ways to say it.
"""

from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.language.templates import fold

_KINDS = ("unit", "ingredient", "money")
_LONGEST_NAME = 4
#: A word of at least this many letters is still known with one or two of them wrong.
_LONG_WORD, _LIKENESS = 8, 0.85


class Named(NamedTuple):
    kind: str
    name: str
    end: int


#: The kind and the name, by each way to say it.
Names = dict[str, tuple[str, str]]


def names_in(language: Language) -> Names:
    return _names(tuple(each for each in language.replies.items() if each[0].startswith("measures_")))


def named_at(sentence: Sentence, start: int, end: int, names: Names) -> Named | None:
    for stop in range(min(start + _LONGEST_NAME, end), start, -1):
        if known := names.get("".join(word.folded for word in sentence.words[start:stop])):
            return Named(*known, stop)
    word = sentence.words[start]
    is_misspelt = len(word.folded) >= _LONG_WORD and "name" in word.classes
    close = get_close_matches(word.folded, names, 1, _LIKENESS) if is_misspelt else []
    return Named(*names[close[0]], start + 1) if close else None


def say_name(kind: str, name: str, language: Language, is_plural: bool = False) -> str:
    return language.fill(f"measures_{kind}_{name}").split(",")[is_plural].strip()


@lru_cache(maxsize=4)
def _names(replies: tuple[tuple[str, str], ...]) -> Names:
    return {
        fold(way): (kind, reply.removeprefix(f"measures_{kind}_"))
        for kind in _KINDS
        for reply, ways in replies
        if reply.startswith(f"measures_{kind}_")
        for way in ways.split(",")
    }
