"""When loose words mean a list, an item or a task: "the groceries" for "Sunday groceries", "egg" for "Eggs"."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import dropwhile
from typing import TypeVar

from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.language.templates import fold, unmarked

T = TypeVar("T")

#: The least likeness at which one word is taken for another, misheard. It is above that of "Tuesday" and "Thursday".
_MISHEARD = 0.82


def gist(text: str, language: Language) -> tuple[str, ...]:
    """The words that tell a title from another, each in the singular: "the" and the like are left out."""
    vocabulary = language.titles
    # A number keeps its marks, so that 1.5 is not 15.
    parts = (part.strip(".,!?") for part in re.split(r"\s+|(?<!\d)[,/–—-]", text))
    parts = (part[start:end] for part in parts for start, end in language.vocabulary.parts_of(part))
    words = [part.casefold() if re.search(r"\d", part) else unmarked(part) or part for part in parts]
    # An emoji counts only where it stands alone.
    words = [word for word in words if any(map(str.isalnum, word))] or words
    kept: list[str] = []
    for word in (_singular(each, language) for each in words if _folded(each) not in vocabulary.empty_words):
        # A word that has synonyms finds them when it is written as two, as "to do" is.
        is_second_half = kept and any(kept[-1] + word in group for group in vocabulary.synonyms)
        kept.append(kept.pop() + word if is_second_half else word)
    return tuple(kept)


def less_privacy(text: str, language: Language) -> str | None:
    """The title less its word for private: "birthday" for "my secret birthday list". None if it has no such word."""
    words = gist(text, language)
    rest = [word for word in words if word not in language.titles.private_words]
    return " ".join(rest) if len(rest) < len(words) else None


def is_own(text: str, language: Language) -> bool:
    """Whether it begins with "my"."""
    return Sentence(text, (), language).match("<ones_own>") is not None


def less_amount(text: str, language: Language) -> str:
    """The item less its amount: "flour" for "one and a half kilos of flour"."""
    sentence = Sentence(text, (), language)
    found = sentence.match("<a_measure>")
    return sentence.said(found.end, len(sentence)) if found else text


def written(text: str, language: Language) -> str:
    """A title as it is stored: "Camping list" for "my camping list". Empty if it has no `gist`."""
    title = " ".join(dropwhile(lambda word: word.islower() and not gist(word, language), text.split()))
    return title[:1].upper() + title[1:] if gist(title, language) else ""


def key(text: str, language: Language) -> str:
    """A key to compare by: equal for "some eggs" and "Egg", and for "tooth paste" and "toothpaste"."""
    return "".join(gist(text, language)) or text.casefold()


def same(first: str, second: str, language: Language) -> bool:
    return key(first, language) == key(second, language)


def best(spoken: str, titles: Mapping[T, str], language: Language) -> list[T]:
    """Those whose titles fit best: the very words, else some of them, else a mishearing or synonym."""
    wanted, synonyms = gist(spoken, language), language.titles.synonyms

    def is_near(word: str, other: str) -> bool:
        is_misheard = word.isalpha() and SequenceMatcher(None, word, other).ratio() >= _MISHEARD
        return word == other or is_misheard or any({word, other} <= group for group in synonyms)

    def rank(title: str) -> int:
        words = gist(title, language)
        if same(spoken, title, language):
            return 3
        if wanted and set(wanted) <= set(words):
            return 2
        return bool(wanted) and all(any(is_near(word, other) for other in words) for word in wanted)

    ranks = {each: rank(title) for each, title in titles.items()}
    return [each for each in ranks if ranks[each] and ranks[each] == max(ranks.values())]


def deeds(spoken: str, tasks: Sequence[str], language: Language) -> list[str]:
    """The tasks that the words may mean: "keys", "finding the keys" and "found the keys" for "Find the keys"."""

    def fits(task: str) -> bool:
        own = {form for word in gist(task, language) for form in verb_forms(word, language)}
        return all(verb_forms(word, language) & own for word in wanted)

    wanted = gist(spoken, language)
    exact = [each for each in tasks if each.casefold() == spoken.casefold()]
    return exact or [each for each in tasks if same(spoken, each, language)] or [e for e in tasks if wanted and fits(e)]


def verb_forms(word: str, language: Language) -> set[str]:
    """The word, and any verb of which it is a form."""
    return {word, *language.vocabulary.lemmas(word).get("VERB", ())}


def _folded(word: str) -> str:
    return fold(word) if word.isalpha() else word


def _singular(spelt: str, language: Language) -> str:
    word = _folded(spelt)
    lemmas = language.vocabulary.lemmas(spelt) if spelt.isalpha() else {}
    if word in language.titles.distinct_plurals or word in lemmas.get("NOUN", ()):
        return word
    if "NOUN" not in lemmas and "VERB" in lemmas and word != spelt:
        # Once it has lost its accents, the dictionary would not know it.
        return lemmas["VERB"][0]
    return min(lemmas["NOUN"], key=len) if "NOUN" in lemmas else language.vocabulary.possessive.sub("", word) or word
