r"""Compiles sentence templates into regular expressions over a `Sentence`'s marked words.

    tell {to} [that]    words, a captured name, an optional part
    (a|b c)             alternatives
    <rule>  <rule>*     a named rule, once or up to four times
    {hour:<number>}     any part, captured
    !part  &part        the part must not, or must, come next
    ...                 up to twenty more words of this sentence

Each word is written `word/MARKS `, so `Tell Leo,` is `tell/V leo/NK, `. Every repeat is bounded, so no input is slow.
"""

import itertools
import re
import unicodedata
from collections.abc import Mapping

#: The letter that marks each class of word.
MARKS = {"name": "N", "known": "K", "likely_name": "L", "possessive": "P", "verb": "V", "finite": "F", "noun": "O"}
MARKS |= {"numeral": "D", "gerund": "G"}

_BUILT_IN = {
    **{rule: rf"[^ /]+/[^ {mark}]*{mark}\S* " for rule, mark in MARKS.items()},
    "word": r"\S+ ",
    "digits": r"\d[\d:]*/\S* ",
    "pause": r"(?<=[,.:] )",
    "colon": r"(?<=: )",
    "start": r"(?:^|(?<=\. ))",
    "stop": r"(?:(?<=\. )|$)",
    "end": r"$",
}
_SOME_WORDS = r"(?:[^ .]+ ){0,20}?(?:\S+ )??"
_PIECE = re.compile(r"\.\.\.|<\w+>|\{\w+[:}]|[()\[\]|}*!&]|[^\s()\[\]|{}<*!&]+")
_ONE_OF = re.compile(r"\(\?:\(\?:([\w:|]*)\)/\\S\* \)")
_CLOSERS = {"(": ")", "[": "]"}
_BRACKET = re.compile(r"[()\[\]{}]")
_RULE = re.compile(r"<(\w+)>")
#: What would not compile, or could never match, with the advice for each.
_SLIPS = [
    (re.compile(r"<(?!\w+>)"), "write a rule as <name>"),
    (re.compile(r"\{(?![^\W\d]\w*[:}])"), "write a slot as {name} or {name:words}"),
    (re.compile(r"[!&]\s*[)\]}|*]"), "! and & go before a word or a part"),
    (re.compile(r"\*(?<![\w>)}]\*)"), "* goes straight after a word, a <rule> or (a part)"),
    (re.compile(r"[?,;+](?<![^\s()\[\]|}>].)"), "leave punctuation out, and write an optional part as [words]"),
]
BUILT_IN_RULES = frozenset(_BUILT_IN)


def fold(word: str) -> str:
    """Drop case, accents and punctuation, so that "It's" and "its" are one word."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", word.casefold()) if c.isalnum() or c == ":")


def compile_template(template: str, rules: Mapping[str, str]) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S){_Compiler(rules).expand(template)}")


def rules_in(template: str) -> list[str]:
    """The names of the rules that it refers to."""
    return _RULE.findall(template)


def template_fault(template: str) -> str | None:
    """What is wrong with its notation, if anything. This is far quicker than compiling it."""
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


def _one_of(words: str) -> str:
    return rf"(?:(?:{words})/\S* )"


class _Compiler:
    def __init__(self, rules: Mapping[str, str]) -> None:
        self._rules = rules
        # A slot may appear in several alternatives, and `re` wants each group's name to differ.
        self._serial = itertools.count()

    def expand(self, template: str) -> str:
        return self._alternatives(["", *reversed(_PIECE.findall(template))], "")

    def _alternatives(self, pieces: list[str], closer: str) -> str:
        choices = [""]
        while (piece := pieces.pop()) != closer:
            if not piece or piece in ")]}":
                raise ValueError("a template's brackets do not match")
            if piece == "|":
                choices.append("")
            else:
                choices[-1] += self._part(piece, pieces)
        merged = choices[:1]
        for choice in choices[1:]:
            # Single words share one ending. Compiling is most of start-up, and takes as long as the pattern is.
            if (earlier := _ONE_OF.fullmatch(merged[-1])) and (later := _ONE_OF.fullmatch(choice)):
                merged[-1] = _one_of(f"{earlier[1]}|{later[1]}")
            else:
                merged.append(choice)
        return merged[0] if len(merged) == 1 and _ONE_OF.fullmatch(merged[0]) else f"(?:{'|'.join(merged)})"

    def _part(self, piece: str, pieces: list[str]) -> str:
        if piece in _CLOSERS:
            return self._alternatives(pieces, _CLOSERS[piece]) + ("?" if piece == "[" else "")
        if piece in ("!", "&"):
            return f"(?{'!' if piece == '!' else '='}{self._part(pieces.pop(), pieces)})"
        if piece.startswith("{"):
            inner = self._alternatives(pieces, "}") if piece.endswith(":") else _BUILT_IN["name"]
            return f"(?P<{piece[1:-1]}_{next(self._serial)}>{inner})"
        if piece.startswith("<"):
            rule = piece[1:-1]
            return f"(?:{_BUILT_IN[rule]})" if rule in _BUILT_IN else self.expand(self._rules[rule])
        return {"*": "{0,4}", "...": _SOME_WORDS}.get(piece) or _one_of(fold(piece))
