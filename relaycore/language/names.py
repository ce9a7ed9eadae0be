"""When two spellings are one name."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from relaycore.language.memo import per_turn
from relaycore.language.pack import Language, Title, rewrite
from relaycore.language.phonetics import distance, syllables
from relaycore.language.templates import fold

#: The least likeness of two outlines that counts. `python -m benchmarks.wake` measures the effect.
_ROUGHLY_ALIKE = 0.8
#: Distances between pronunciations: what a recogniser may make of a name, and what it often does, as Maya of Mia.
#: `python -m benchmarks.names` measures the effect.
NEAR, CLOSE = 0.4, 0.3
_FEWEST_SHARED = 4


@per_turn
def sound(name: str, language: Language) -> str:
    """A key for how a name is said: equal for Hanna and Hannah. Vowels are kept, so Mia and Maya differ."""
    return rewrite(language.homophone_of.get(fold(name), fold(name)), language.vocabulary.spellings)


def sound_alike(name: str, others: Iterable[str], language: Language) -> bool:
    return sound(name, language) in {sound(each, language) for each in others}


@per_turn
def title(name: str, language: Language) -> Title | None:
    word = fold(name)
    return next((each for each in language.vocabulary.titles if word in each.forms), None)


def same_names(spoken: str, names: Iterable[str], language: Language) -> list[str]:
    """The names that `spoken` may be: those that sound the same or, failing that, other forms of its title."""
    names, heard, role = list(names), sound(spoken, language), title(spoken, language)
    alike = [name for name in names if sound(name, language) == heard]
    return alike or [name for name in names if role and title(name, language) is role]


def sounds_near(spoken: str, names: Iterable[str], language: Language, within: float) -> bool:
    """Whether it may be a mishearing of one of them. Recognisers know the family titles too well to mishear those."""
    return any(distance(spoken, name, language) <= within for name in names if not title(name, language))


def confusable(spoken: str, names: Sequence[str], language: Language, within: float = NEAR) -> bool:
    """Whether somebody who has these names may be meant by one that was heard. It is worth a question, not a guess."""
    is_another_form = any(_is_another_form(spoken, name, language) for name in names)
    return is_another_form or sounds_near(spoken, names, language, within)


def mistyped(typed: str, names: Sequence[str], language: Language) -> bool:
    """The same for a name that was typed: it is one key away, or how somebody who had only heard it might spell it."""

    def is_a_slip(name: str) -> bool:
        is_by_ear = distance(typed, name, language) <= CLOSE and syllables(typed, language) & syllables(name, language)
        return bool(is_by_ear) or _is_one_key_away(fold(typed), fold(name))

    return any(
        _is_another_form(typed, name, language) or (not title(name, language) and is_a_slip(name)) for name in names
    )


def _is_another_form(one: str, other: str, language: Language) -> bool:
    if (first := title(one, language)) and (second := title(other, language)):
        # Nana may be Grandma, or the other grandmother.
        return first.gender == second.gender and not (first.parent or second.parent)
    # "Mary" and "Mary Beth".
    return any(sound_alike(whole.split()[0], [part], language) for whole, part in ((one, other), (other, one)))


def _is_one_key_away(one: str, other: str) -> bool:
    """Whether a letter was added, lost, changed or moved. In a short name that makes another name: Ben and Ken."""
    first, second = ({each, *(each[:at] + each[at + 1 :] for at in range(len(each)))} for each in (one, other))
    return any(len(shared) >= _FEWEST_SHARED for shared in first & second)


@per_turn
def outline(word: str, language: Language) -> str:
    """A much rougher key than `sound`."""
    return rewrite(fold(word), language.vocabulary.outlines)


def rough_likeness(heard: str, meant: str, language: Language) -> float:
    """How alike two words' rough outlines are, from 0 to 1. Mia and Maya are alike, so it never picks a recipient."""
    first, second = outline(heard, language), outline(meant, language)
    # A shorter outline has lost a syllable: "real" is not "relay".
    if len(first) < min(len(second), 6):
        return 0
    # The letters that they share set a limit, which rules most words out cheaply.
    if 2 * sum(letter in second for letter in first) < _ROUGHLY_ALIKE * (len(first) + len(second)):
        return 0
    likeness = SequenceMatcher(None, first, second).ratio()
    return likeness if likeness >= _ROUGHLY_ALIKE else 0


def written(spoken: str) -> str:
    """How a new name is written: "mary jane" as Mary Jane. Two capitals are initials, as in AJ, and stay."""
    words = (word.capitalize() if word.isupper() and len(fold(word)) > 2 else word for word in spoken.split())
    return " ".join(word[:1].upper() + word[1:] for word in words)


def fits(pronoun: str, name: str | None, language: Language) -> bool:
    """Whether the pronoun may mean this person. Only a family title rules it out: "her" is not Dad."""
    gender, role = language.vocabulary.pronouns.get(pronoun), name and title(name, language)
    return not (gender and role and role.gender != gender)
