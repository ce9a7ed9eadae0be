"""When two spellings are one name."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from relaycore.language.pack import Language, Title, rewrite
from relaycore.language.templates import fold

#: The least likeness of two outlines that counts. `python -m benchmarks.wake` measures the effect.
_ROUGHLY_ALIKE = 0.8


def sound(name: str, language: Language) -> str:
    """A key for how a name is said: equal for Hanna and Hannah. Vowels are kept, so Mia and Maya differ."""
    return rewrite(language.homophone_of.get(fold(name), fold(name)), language.vocabulary.spellings)


def sound_alike(name: str, others: Iterable[str], language: Language) -> bool:
    return sound(name, language) in {sound(each, language) for each in others}


def title(name: str, language: Language) -> Title | None:
    word = fold(name)
    return next((each for each in language.vocabulary.titles if word in each.forms), None)


def same_names(spoken: str, names: Iterable[str], language: Language) -> list[str]:
    """The names that `spoken` may be: those that sound the same or, failing that, other forms of its title."""
    names, heard, role = list(names), sound(spoken, language), title(spoken, language)
    alike = [name for name in names if sound(name, language) == heard]
    return alike or [name for name in names if role and title(name, language) is role]


def near_names(spoken: str, names: Iterable[str], language: Language) -> list[str]:
    """The names that are about one sound away from `spoken`."""
    heard = sound(spoken, language)
    return [name for name in names if SequenceMatcher(None, heard, sound(name, language)).ratio() >= 0.8]


def confusable(spoken: str, names: Sequence[str], language: Language) -> bool:
    """Whether somebody who has these names may be meant by another. That is worth a question, and never a guess."""

    def outline(name: str) -> str:
        return rewrite(fold(name), language.vocabulary.outlines)

    def is_like(name: str) -> bool:
        own, other = title(spoken, language), title(name, language)
        if own and other:
            # Nana may be Grandma, or the other grandmother.
            return own.gender == other.gender and not (own.parent or other.parent)
        # "Mary" and "Mary Beth".
        is_part = any(sound_alike(one.split()[0], [two], language) for one, two in ((spoken, name), (name, spoken)))
        outlines = [{outline(each), outline(sound(each, language))} for each in (spoken, name)]
        return is_part or (not other and bool(outlines[0] & outlines[1] or near_names(spoken, [name], language)))

    return any(map(is_like, names))


def rough_likeness(heard: str, meant: str, language: Language) -> float:
    """How alike two words' rough outlines are, from 0 to 1. Mia and Maya are alike, so it never picks a recipient."""
    first, second = (rewrite(fold(each), language.vocabulary.outlines) for each in (heard, meant))
    # A shorter outline has lost a syllable: "real" is not "relay".
    likeness = SequenceMatcher(None, first, second).ratio() * (len(first) >= min(len(second), 6))
    return likeness if likeness >= _ROUGHLY_ALIKE else 0


def written(spoken: str) -> str:
    """How a new name is written: "mary jane" as Mary Jane."""
    return " ".join(word.capitalize() if word.isupper() else word[:1].upper() + word[1:] for word in spoken.split())


def fits(pronoun: str, name: str | None, language: Language) -> bool:
    """Whether the pronoun may mean this person. Only a family title rules it out: "her" is not Dad."""
    gender, role = language.vocabulary.pronouns.get(pronoun), name and title(name, language)
    return not (gender and role and role.gender != gender)
