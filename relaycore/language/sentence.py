"""What was said, as words marked with their classes, so that templates can match it."""

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from relaycore.language.matching import Capture, Part, Text, first_place
from relaycore.language.memo import per_turn
from relaycore.language.names import sound, title
from relaycore.language.numbers import is_numeral
from relaycore.language.pack import Language
from relaycore.language.templates import fold

_WORD = re.compile(r"\d{1,2}[:.]\d\d(?!\d)|\d+|[^\W\d_]\.[^\W\d_]\.|[^\W\d_]+(?:['’-][^\W\d_]+)*")
_DIGITS = re.compile(r"\d[\d:]*")
#: What the place after each mark counts as.
_PAUSES = {"": (), ",": ("pause",), ":": ("pause", "colon"), ".": ("pause", "start", "full_stop")}
_LOOSE_ENDS = re.compile(r"^(?:[\s,.:;!?…]|[-–—]\s)+|(?<![\s,.:;…–—-])[\s,.:;…–—-]+$")
_QUOTED = re.compile(r"""["“„'‘]([^"“”„]*)["”“'’]""")


@dataclass(frozen=True)
class Word:
    start: int
    end: int
    folded: str
    classes: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Found:
    """Where a template matched, and each slot's place, in words."""

    start: int
    end: int
    slots: dict[str, tuple[int, int]]


def _found(part: Part, text: Text, start: int) -> Found:
    captures: list[Capture] = []
    end = part.walk(text, start, text.everywhere, captures)
    # In order of position, so that a slot filled twice keeps what was said last.
    return Found(start, end, {slot: (first, last) for first, last, slot in sorted(captures)})


class Sentence:
    def __init__(self, text: str, names: Iterable[str], language: Language) -> None:
        self.text = unicodedata.normalize("NFC", text)
        self.language, self._names = language, tuple(names)
        self._spelt = {fold(name) for name in self._names}
        #: Where in the text a word runs on into the next, whatever mark stands between them.
        self._unbroken = {each.start() for each in _all(language.vocabulary.inner_stops, self.text)}
        self.words = list(self._join_names([self._classify(word) for word in self._plain_words() if word.folded]))
        self._spellings, self._marks = self._places()
        self._texts: dict[int, Text] = {}
        #: It and those that were made from it, by their text. `readings` is what the grammar has made of it.
        self._kin = {text: self}
        self.readings: dict[object, Any] = {}

    @staticmethod
    def of(text: str, names: Iterable[str], language: Language) -> "Sentence":
        """The one that this turn has already made of these words, if any, with all that has been matched in it."""
        return _shared((text, tuple(names)), language)

    def __len__(self) -> int:
        return len(self.words)

    def match(self, template: str, start: int = 0, end: int | None = None) -> Found | None:
        """The template, starting exactly at `start`."""
        part, text = self.language.templates[template], self._text(end)
        return _found(part, text, start) if part.starts(text, text.everywhere) >> start & 1 else None

    def search(self, template: str, start: int = 0, end: int | None = None) -> Found | None:
        part, text = self.language.templates[template], self._text(end)
        places = part.starts(text, text.everywhere)
        return _found(part, text, first_place(places, start)) if places >> start else None

    def search_all(self, template: str, start: int = 0, end: int | None = None) -> Iterator[Found]:
        while start <= len(self) and (found := self.search(template, start, end)):
            yield found
            start = max(found.end, found.start + 1)

    def skip(self, template: str, start: int, end: int | None = None) -> int:
        """The first word from `start` that is past every repeat of the template."""
        while (found := self.match(template, start, end)) and found.end > start:
            start = found.end
        return start

    def skip_back(self, template: str, start: int, end: int) -> int:
        """Where the span ends once every repeat of the template is taken off its end."""
        # No phrase that is skipped has more words than this.
        while (found := self.search(f"({template}) <end>", max(start, end - 10), end)) and found.start < end:
            end = found.start
        return end

    def said(self, start: int, end: int) -> str:
        """These words as they were written, with their symbols but without the punctuation around them."""
        if start >= end:
            return ""
        first = self.words[start - 1].end if start else 0
        last = self.words[end].start if end < len(self) else len(self.text)
        text = _LOOSE_ENDS.sub("", self.text[first:last])
        return _LOOSE_ENDS.sub("", quoted[1]) if (quoted := _QUOTED.fullmatch(text)) else text

    def replacing(self, start: int, end: int, words: str) -> str:
        """The text with other words in place of these, which may be none."""
        first = self.words[start].start if start < len(self) else len(self.text)
        if start < end:
            return f"{self.text[:first]}{words}{self.text[self.words[end - 1].end :]}"
        return f"{self.text[:first].rstrip()} {words} {self.text[first:]}".strip()

    def renaming(self, index: int, name: str) -> "Sentence":
        """With another name at this word, and the same possessive ending."""
        start = self.words[index].start
        return self.alone(f"{self.text[:start]}{name}{self.text[start + len(self.name(index)) :]}")

    def after(self, start: int) -> "Sentence":
        return self.alone(self.text[self.words[start].start :])

    def alone(self, text: str) -> "Sentence":
        """Other words, read with the same names."""
        if text not in self._kin:
            self._kin[text] = Sentence(text, self._names, self.language)
            self._kin[text]._kin = self._kin
        return self._kin[text]

    def name(self, index: int) -> str:
        """The name at this word, without a possessive ending."""
        word = self.words[index]
        spelt = self.text[word.start : word.end]
        return self.language.vocabulary.possessive.sub("", spelt) if "possessive" in word.classes else spelt

    def _plain_words(self) -> Iterator[Word]:
        for found in _WORD.finditer(self.text):
            is_a_name = fold(found[0]) in self._spelt
            for start, end in [(0, len(found[0]))] if is_a_name else self.language.vocabulary.parts_of(found[0]):
                spelt = found[0][start:end].replace(".", ":" if found[0][0].isdigit() else "")
                if end < len(found[0]):
                    self._unbroken.add(found.start() + end)
                yield Word(found.start() + start, found.start() + end, fold(spelt))

    def _text(self, end: int | None) -> Text:
        length = len(self.words) if end is None else end
        if length not in self._texts:
            self._texts[length] = Text(self._spellings, self._marks, length)
        return self._texts[length]

    def _places(self) -> tuple[dict[str, int], dict[str, int]]:
        """Where each spelling stands, and each class of word and kind of pause, as `Text` wants them."""
        spellings, marks = defaultdict[str, int](int), defaultdict[str, int](int, start=1)
        for index, word in enumerate(self.words):
            spellings[word.folded] |= 1 << index
            for name in ("word", *word.classes, *["digits"] * bool(_DIGITS.fullmatch(word.folded))):
                marks[name] |= 1 << index
            for name in _PAUSES[self._pause_after(index)]:
                marks[name] |= 2 << index
        return spellings, marks

    def _pause_after(self, index: int) -> str:
        if index + 1 == len(self) or self.words[index].end in self._unbroken:
            return ""
        gap = self.text[self.words[index].end : self.words[index + 1].start]
        if self.words[index].folded in self.language.vocabulary.honorifics:
            return ""
        if re.search(r"[.!?\n]", gap) and "..." not in gap:
            return "."
        return ":" if ":" in gap else "," if re.search(r"[,;.…–—-]", gap) else ""

    def _classify(self, word: Word) -> Word:
        spelt = self.text[word.start : word.end]
        classes = set(_word_classes(spelt, self.language))
        if is_numeral(spelt, self.language) and word.folded not in self._spelt:
            return Word(word.start, word.end, word.folded, frozenset({"numeral"}))
        stem = self.language.vocabulary.possessive.sub("", spelt)
        as_name = self._name_classes(spelt, word.start) if spelt.replace("-", "").isalpha() or stem == spelt else set()
        if "known" not in as_name and stem != spelt:
            owner = self._name_classes(stem, word.start)
            if "known" in owner or (owner and not as_name and not spelt.isalpha()):
                as_name = {"possessive"}
        return Word(word.start, word.end, word.folded, frozenset(classes | as_name))

    def _name_classes(self, spelt: str, position: int) -> set[str]:
        """`name` if the word can fill a place that needs one; `likely_name` if it is probably one anywhere."""
        vocabulary, folded = self.language.vocabulary, fold(spelt)
        if folded in self._spelt or title(folded, self.language):
            return {"name", "likely_name", "known"}
        if folded in vocabulary.never_names or not folded.isalpha() or len(folded) < 2:
            return set()
        ordinary = _is_ordinary(spelt, self.language) and folded not in vocabulary.names_that_are_words
        if not ordinary and self._sounds_known(folded):
            return {"name", "likely_name", "known"}
        if ordinary:
            mid_sentence = self.text[:position].rstrip()[-1:].isalnum()
            return {"name"} if spelt.istitle() and mid_sentence else set()
        # Where capitals are used at all, a new name has one.
        return {"name", "likely_name"} if spelt[0].isupper() or self.text.islower() else {"name"}

    def _sounds_known(self, folded: str) -> bool:
        return bool(self._sounds) and sound(folded, self.language) in self._sounds

    @cached_property
    def _sounds(self) -> set[str]:
        return {sound(name, self.language) for name in self._spelt}

    def _join_names(self, words: list[Word]) -> Iterator[Word]:
        """Join the words that make one name, such as "soon hee" or "Aunt Mary"."""
        index = 0
        while index < len(words):
            for size in (3, 2, 1):
                parts = words[index : index + size]
                if size == 1:
                    yield parts[0]
                elif len(parts) == size and (classes := self._joined_classes(parts, words[index + size :])):
                    yield Word(parts[0].start, parts[-1].end, "".join(p.folded for p in parts), frozenset(classes))
                    break
            index += size

    def _joined_classes(self, parts: list[Word], rest: list[Word]) -> set[str]:
        vocabulary, joined = self.language.vocabulary, "".join(part.folded for part in parts)
        if any(self.text[a.end : b.start].strip(" .") or a.end == b.start for a, b in itertools.pairwise(parts)):
            return set()
        # "Tell Ann a story" is for Ann, even in a home that has an Anna.
        is_plain = [part.folded in vocabulary.never_names for part in parts]
        is_known = not any(is_plain[1:]) and (
            joined in self._spelt or ("known" not in parts[0].classes and self._sounds_known(joined))
        )
        if is_known and not (is_plain[0] and _is_ordinary(parts[1].folded, self.language)):
            return {"name", "likely_name", "known"}
        if len(parts) > 2 or "name" not in parts[1].classes:
            return set()
        # A family has two grandmothers. "Grandma Rose" is one of them, unless Rose is a member or does something.
        role = title(parts[0].folded, self.language)
        is_subject = "known" in parts[1].classes or (rest and "finite" in rest[0].classes)
        is_grandparent = role and not role.parent and self.text[parts[1].start].isupper() and not is_subject
        if "likely_name" in parts[1].classes and (is_grandparent or parts[0].folded in vocabulary.honorifics):
            return {"name", "likely_name"}
        is_one = not (role and role.parent) and self._is_one_name(parts[0], parts[1], rest)
        return {"name", "likely_name"} if is_one else set()

    def _is_one_name(self, first: Word, second: Word, rest: list[Word]) -> bool:
        """Whether two names are one: "Tell Mary Beth that…" is for Mary Beth, and "Tell Mary Beth called" for Mary."""
        if "likely_name" not in first.classes or "known" in second.classes or self.text[first.end] != " ":
            return False
        if rest and not self.text[second.end : rest[0].start].strip():
            vocabulary = self.language.vocabulary
            is_likely = "likely_name" in second.classes
            return rest[0].folded in (vocabulary.after_a_name if is_likely else vocabulary.after_a_surname)
        return "known" not in first.classes and "likely_name" in second.classes


def _all(pattern: re.Pattern[str] | None, text: str) -> Iterable[re.Match[str]]:
    return pattern.finditer(text) if pattern else ()


@per_turn
def _shared(said: tuple[str, tuple[str, ...]], language: Language) -> Sentence:
    return Sentence(*said, language)


@per_turn
def _lemmas(word: str, language: Language) -> Mapping[str, tuple[str, ...]]:
    return language.vocabulary.lemmas(word)


@per_turn
def _is_ordinary(spelt: str, language: Language) -> bool:
    vocabulary = language.vocabulary
    if vocabulary.never_names_like.search(spelt):
        return True
    return all(_lemmas(part, language) or part in vocabulary.never_names for part in spelt.lower().split("-"))


def _word_classes(spelt: str, language: Language) -> Iterator[str]:
    folded, lemmas = fold(spelt), _lemmas(spelt.lower(), language)
    if folded in language.vocabulary.auxiliaries:
        yield "finite"
    elif folded not in language.vocabulary.never_names:
        if "VERB" in lemmas:
            yield "verb" if folded in lemmas["VERB"] else "finite"
            if folded not in lemmas["VERB"] and language.vocabulary.gerund.search(folded):
                yield "gerund"
        if "NOUN" in lemmas:
            yield "noun"
