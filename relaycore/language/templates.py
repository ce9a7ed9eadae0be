"""Reads sentence templates into the parts that `matching` matches.

tell {to} [that]    words, a captured name, an optional part
(a|b c)             alternatives
<rule>  <rule>*     a named rule, once or up to four times
{hour:<number>}     any part, captured
!part  &part        the part must not, or must, come next
~(a|b)              the word before must not be one of these
...                 up to twenty more words of this sentence
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from itertools import groupby

from relaycore.language.matching import (
    Ahead,
    Captured,
    End,
    FirstOf,
    InTurn,
    Marked,
    NotAfter,
    NotAhead,
    OneOf,
    Optional,
    Part,
    SomeWords,
)

_WORD_CLASSES = (
    "word", "digits", "name", "known", "likely_name", "possessive", "verb", "finite", "noun", "numeral", "gerund",
)  # fmt: skip
_BUILT_IN: dict[str, Part] = {
    **{name: Marked(name, width=1) for name in _WORD_CLASSES},
    **{name: Marked(name, width=0) for name in ("pause", "colon", "start")},
    "stop": FirstOf([Marked("full_stop", width=0), End()]),
    "end": End(),
}
_MOST_REPEATS = 4
_PIECE = re.compile(r"\.\.\.|<\w+>|\{\w+[:}]|[()\[\]|}*!&~]|[^\s()\[\]|{}<*!&~]+")
_LOOKS: dict[str, Callable[[Part], Part]] = {"!": NotAhead, "&": Ahead, "~": NotAfter}
_CLOSERS = {"(": ")", "[": "]"}
_BRACKET = re.compile(r"[()\[\]{}]")
_RULE = re.compile(r"<(\w+)>")
#: What could not be read, or could never match, with the advice for each.
_SLIPS = [
    (re.compile(r"<(?!\w+>)"), "write a rule as <name>"),
    (re.compile(r"\{(?![^\W\d]\w*[:}])"), "write a slot as {name} or {name:words}"),
    (re.compile(r"[!&]\s*[)\]}|*]"), "! and & go before a word or a part"),
    (re.compile(r"~\s*[)\]}|*]"), "~ goes before a word or a part"),
    (re.compile(r"\*(?<![\w>)}]\*)"), "* goes straight after a word, a <rule> or (a part)"),
    (re.compile(r"[?,;+](?<![^\s()\[\]|}>].)"), "leave punctuation out, and write an optional part as [words]"),
]
BUILT_IN_RULES = frozenset(_BUILT_IN)


def fold(word: str) -> str:
    """Drop case, accents and punctuation, so that "It's" and "its" are one word."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if c.isalnum() or c == ":")


def unmarked(word: str) -> str:
    """As `fold`, but with its accents, which a dictionary may need."""
    return "".join(c for c in word.lower() if c.isalnum() or c == ":")


def rules_in(template: str) -> list[str]:
    """The names of the rules that it refers to."""
    return _RULE.findall(template)


def template_fault(template: str) -> str | None:
    """What is wrong with its notation, if anything."""
    whole = f"({template})"
    for pattern, advice in _SLIPS:
        if slip := pattern.search(whole):
            return f"cannot read {_excerpt(template, slip.start() - 1)}: {advice}"
    if template.count("<") != template.count(">"):
        return "a > has no < before it: write a rule as <name>"
    opened: list[re.Match[str]] = []
    for bracket in _BRACKET.finditer(template):
        if bracket[0] in "([{":
            opened.append(bracket)
        elif not opened or opened.pop()[0] + bracket[0] not in ("()", "[]", "{}"):
            return f"the {bracket[0]} in {_excerpt(template, bracket.start())} matches no bracket before it"
    return f"the {opened[-1][0]} in {_excerpt(template, opened[-1].start())} is never closed" if opened else None


def _excerpt(template: str, position: int) -> str:
    return f'"{" ".join(template[max(position - 15, 0) : position + 15].split())}"'


class Templates:
    """The templates of one language. Each is read once, when it is first used."""

    def __init__(self, rules: Mapping[str, str]) -> None:
        self._rules = rules
        self._read: dict[str, Part] = {}

    def __getitem__(self, template: str) -> Part:
        if (part := self._read.get(template)) is None:
            part = self._read[template] = self._alternatives(["", *reversed(_PIECE.findall(template))], "")
        return part

    def _alternatives(self, pieces: list[str], closer: str) -> Part:
        rows: list[list[Part]] = [[]]
        while (piece := pieces.pop()) != closer:
            if not piece or piece in ")]}":
                raise ValueError("a template's brackets do not match")
            if piece == "|":
                rows.append([])
            else:
                rows[-1].append(_repeated(rows[-1].pop()) if piece == "*" else self._part(piece, pieces))
        choices: list[Part] = []
        for is_word, run in groupby(map(_in_turn, rows), lambda each: isinstance(each, OneOf)):
            # Single words that stand together are looked up as one.
            parts = list(run)
            choices += [OneOf(word for each in parts for word in each.needs[0])] if is_word else parts
        return choices[0] if len(choices) == 1 else FirstOf(choices)

    def _part(self, piece: str, pieces: list[str]) -> Part:
        if piece in _CLOSERS:
            inner = self._alternatives(pieces, _CLOSERS[piece])
            return Optional(inner) if piece == "[" else inner
        if piece in _LOOKS:
            return _LOOKS[piece](self._part(pieces.pop(), pieces))
        if piece.startswith("{"):
            return Captured(piece[1:-1], self._alternatives(pieces, "}") if piece.endswith(":") else _BUILT_IN["name"])
        if piece.startswith("<"):
            return _BUILT_IN.get(piece[1:-1]) or self[self._rules[piece[1:-1]]]
        return SomeWords() if piece == "..." else OneOf([fold(piece)])


def _in_turn(parts: list[Part]) -> Part:
    return parts[0] if len(parts) == 1 else InTurn(parts)


def _repeated(part: Part) -> Part:
    repeats = Optional(part)
    for _ in range(_MOST_REPEATS - 1):
        repeats = Optional(InTurn([part, repeats]))
    return repeats
