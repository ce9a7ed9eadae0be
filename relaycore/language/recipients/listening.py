"""Chooses among the members by the sound itself, with a recogniser that can score given words against it.

Scores are log probabilities. `python -m benchmarks.names --tuning` measures the effect of each constant.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Protocol

from relaycore.language.pack import Language
from relaycore.language.recipients.members import Member

#: How far a member must lead every other member, not to be asked about.
_CLEAR_OF_OTHERS = 3.0
#: How far a member must lead words that name no member, to be asked about. It is less if the recogniser wrote the name.
_POSSIBLE, _POSSIBLE_IF_READ = -2.0, -6.0
#: The same, to be taken with no question. The hint favours members, so it is more against somebody else's name.
_SURE, _SURE_AGAINST_A_NAME = 2.0, 5.0
#: A name that scores better than this with no hint is one that the recogniser knows, and no attempt at spelling one.
_KNOWN_NAME = -1.0
#: How many words are scored after the last one that differs. They show whether a name has swallowed the next word.
_WORDS_AFTER = 2


class Ear(Protocol):
    """A recogniser that has heard one utterance."""

    @property
    def readings(self) -> Sequence[str]:
        """Its transcripts, with and without the household's names as a hint."""

    def likelihoods(self, texts: Sequence[str], hint: str) -> Sequence[float]:
        """For each text, the log probability that the utterance begins with it, if `hint` had been said before."""


@dataclass(frozen=True, repr=False)
class Version:
    """One way to write the utterance, and the recipient that the grammar then finds."""

    words: str
    name: str | None = None
    member: Member | None = None
    #: Whether the grammar finds any request in it.
    is_understood: bool = True
    #: Whether the recogniser came upon this name by itself.
    is_read: bool = False

    @property
    def other_words(self) -> int:
        """ "Tell Sun he to eat" has one more than "Tell Sunhee to eat"."""
        return len(self.words.split()) - len((self.name or "").split())


@dataclass(frozen=True, repr=False)
class Choice:
    version: Version
    #: Whom to ask about, before anything is saved.
    offers: tuple[Member, ...] = ()


def choose(versions: Sequence[Version], ear: Ear, language: Language) -> Choice:
    """The first version is the transcript."""
    written = versions[0]
    if len({each.member for each in versions}) == 1:
        return Choice(written)
    heads = dict(zip(versions, _heads([each.words for each in versions]), strict=True))
    # The hint makes a rare name as probable as a common one, so that only the sound decides between them.
    names = sorted({each.name or "" for each in versions if each.member})
    hint = " ".join(f"{opening} {name}." for name in names for opening in language.pronunciation.openings[:1])
    scores = dict(zip(versions, ear.likelihoods([*heads.values()], hint), strict=True))
    ranked = sorted(versions, key=lambda each: -scores[each])
    best, member = next((each, each.member) for each in ranked if each.member)
    free = next((each for each in ranked if not each.member), None)
    rival = next((each for each in ranked if each.member not in (None, member)), None)
    lead, gap = (scores[best] - scores[each] if each else math.inf for each in (free, rival))

    if written.member and written.member != member:
        is_overruled = scores[best] - scores[written] >= _CLEAR_OF_OTHERS
        return Choice(best, (member,)) if is_overruled else Choice(written, (written.member,))
    is_read = any(each.is_read for each in versions if each.member == member)
    least = _SURE if written.is_understood and not written.name else _POSSIBLE_IF_READ if is_read else _POSSIBLE
    if not written.member and lead < least:
        return Choice(written)
    is_sure = is_read and gap >= _CLEAR_OF_OTHERS
    if free and free.name:
        is_sure = is_sure and lead >= _SURE_AGAINST_A_NAME and not _is_a_known_name(free, ear)
    elif free:
        is_sure = is_sure and lead >= _SURE and not free.is_understood
    if is_sure:
        return Choice(written if written.member else best)
    # With the other name kept, a no leaves the message for them, and a yes shows what was misheard.
    if free and free.name and free.other_words == best.other_words:
        return Choice(free, (member,))
    return Choice(written if written.member else best, (member,))


def _is_a_known_name(version: Version, ear: Ear) -> bool:
    before, name, _ = version.words.partition(version.name or "")
    with_it, without = ear.likelihoods([f"{before}{name}", before.strip()], "")
    return with_it - without >= _KNOWN_NAME


def _heads(texts: Sequence[str]) -> list[str]:
    """The texts without most of the ending that they share, which would cost time and decide nothing."""
    words = [each.split() for each in texts]
    shared = len([*takewhile(lambda column: len(set(column)) == 1, zip(*map(reversed, words), strict=False))])
    return [" ".join(each[: len(each) - max(shared - _WORDS_AFTER, 0)]) for each in words]
