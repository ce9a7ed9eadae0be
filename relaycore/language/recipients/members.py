"""The people whom a recipient's name may mean, and the doubts that the grammar is to ask about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from relaycore.language.names import confusable, same_names, sound_alike, written
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.language.templates import fold
from relaycore.values import Prompt, Topics


@dataclass(frozen=True)
class Member:
    #: The first is the one that the device says.
    names: tuple[str, ...]
    #: How that one sounds, as an adult has respelt it.
    said_as: str | None = None
    #: What was heard for their name, when a speaker then said that they were meant.
    heard_as: tuple[str, ...] = ()
    #: Whether all that is known of them is that a speaker said that they are not the member whom they sound like.
    is_outsider: bool = False

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def spellings(self) -> tuple[str, ...]:
        return (*self.names, written(self.said_as)) if self.said_as else self.names


@dataclass(frozen=True, repr=False)
class Doubts(Topics):
    """The topics of one turn, with what is unsure about its recipients."""

    #: The members to offer in place of a recipient's name. One who is only to be confirmed is offered for themselves.
    offers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    is_spoken: bool = False


def doubts_in(prompt: Prompt) -> Doubts:
    return prompt.topics if isinstance(prompt.topics, Doubts) else Doubts()


def bearers(name: str, members: Sequence[Member], language: Language) -> list[Member]:
    """Those who have this name, however it is spelt."""
    matches = same_names(name, (spelling for each in members for spelling in each.spellings), language)
    return [each for each in members if set(each.spellings) & set(matches)]


def remembered(name: str, members: Sequence[Member], language: Language) -> Member | None:
    """The member whom this was a mishearing of before, unless it could as well be a mishearing of another."""
    taught = [each for each in members if sound_alike(name, each.heard_as, language)]
    others = (each for each in members if each not in taught)
    is_clear = len(taught) == 1 and not any(confusable(name, each.spellings, language) for each in others)
    return taught[0] if is_clear else None


def without_respellings(sentence: Sentence, members: Sequence[Member]) -> str:
    """The text with each name's own spelling. A recogniser is told the respellings, and may write one anywhere."""
    own = {fold(each.said_as): each.name for each in members if each.said_as}
    for found in reversed([*sentence.search_all("<likely_name> | <possessive>")] if own else []):
        heard = sentence.name(found.start)
        # One that is also an ordinary word, as "May" is for Mei, may be just that.
        if fold(heard) in own and not sentence.language.vocabulary.lemmas(heard):
            sentence = sentence.renaming(found.start, own[fold(heard)])
    return sentence.text
