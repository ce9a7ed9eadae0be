"""How far apart two names sound."""

from itertools import accumulate, product

from relaycore.language.pack import Language, Pronunciation, rewrite
from relaycore.language.templates import fold


def distance(one: str, other: str, language: Language) -> float:
    """The share of their sounds that would have to be misheard: 0 if they are said alike, and about 1 if unrelated."""
    return least_distance(pronunciations(one, language), pronunciations(other, language), language)


def least_distance(these: set[str], those: set[str], language: Language) -> float:
    return min(_between(first, second, language.pronunciation) for first, second in product(these, those))


def pronunciations(words: str, language: Language) -> set[str]:
    """One letter for each sound. A name, which comes last, may have a listed homophone that is spelt as it is said."""
    *before, name = map(fold, words.replace("-", " ").split() or [""])
    groups = (group for group in language.vocabulary.homophones if name in group)
    letters = language.pronunciation.letters
    opening = "".join(rewrite(word, letters) for word in before)
    return {opening + rewrite(spelling, letters) for spelling in next(groups, [name])}


def syllables(word: str, language: Language) -> set[int]:
    """How many it may have."""
    return {sum(sound in language.pronunciation.vowels for sound in each) for each in pronunciations(word, language)}


def _between(first: str, second: str, costs: Pronunciation) -> float:
    """An edit distance with a cost for each sound, over the mean cost of missing all of either word."""
    lost, added = ([costs.cost_of_missing.get(sound, 1) for sound in each] for each in (first, second))
    row, changes = list(accumulate(added, initial=0.0)), costs.cost_of_changing
    for sound, losing in zip(first, lost, strict=True):
        above, row = row, [row[0] + losing]
        for place, other in enumerate(second):
            changing = 0 if sound == other else changes.get((sound, other), 1)
            row.append(min(above[place] + changing, above[place + 1] + losing, row[-1] + added[place]))
    return 2 * row[-1] / (sum(lost) + sum(added) or 1)
