"""Recipients who are described and not named: "the kids", "my husband", "Leo's teacher"."""

from dataclasses import dataclass
from typing import Literal, get_args

from relaycore.language.grammar.slots import items_in
from relaycore.language.names import title
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence

#: The groups that come from the members' roles. Each is also the name of a rule.
Group = Literal["children", "grown_ups"]


@dataclass(frozen=True)
class Description:
    #: As it was said, but in lower case.
    words: str
    #: What it is remembered under, so that "our babysitter" is "the babysitter". Empty for one that is never
    #: remembered, since it may be somebody else each time: "my friend", "Leo's teacher".
    key: str
    group: Group | None
    #: Whether it begins with "my" or "our".
    is_own: bool
    has_determiner: bool

    def is_plain_for(self, speaker: str | None, language: Language) -> bool:
        """Whether the roles say who is meant. "My kids" are the household's children only if a parent says it."""
        role = speaker and title(speaker, language)
        return self.group is not None and (not self.is_own or bool(role and role.parent))


@dataclass(frozen=True)
class AllBut:
    """ "The kids except Leo", "everyone but Grandma"."""

    group: str
    left_out: tuple[str, ...]

    def in_words(self, language: Language) -> str:
        return language.fill("all_but", group=self.group, names=language.series([*self.left_out]))


def all_but_in(words: str, language: Language) -> AllBut | None:
    sentence = Sentence(words, (), language)
    if not (found := sentence.match("<all_but> <end>")):
        return None
    return AllBut(sentence.said(*found.slots["group"]), tuple(items_in(sentence, *found.slots["left_out"])))


def description_in(words: str, language: Language) -> Description | None:
    """None unless all of the words are one. "Kids" and "babysitter" count, since a tool may be given those."""
    sentence = Sentence(words, (), language)
    if not (found := sentence.match("<description> <end>")):
        return None
    start, end = found.slots["relation"]
    groups: tuple[Group, ...] = get_args(Group)
    group = next((each for each in groups if sentence.match(f"<{each}> <end>", start)), None)
    is_passing = "owner" in found.slots or (
        not sentence.match("<kin> <end>", start) and sentence.search("<one_of_many> <end>", start)
    )
    role = title(sentence.said(start, end), language)
    key = role.name.lower() if role else " ".join(each.folded for each in sentence.words[start:end])
    said = words.strip(" .,?!") if "owner" in found.slots else sentence.said(0, end).lower()
    return Description(said, "" if is_passing else group or key, group, "own" in found.slots, start > 0)
