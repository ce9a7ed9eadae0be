"""What else a recogniser may have been told, where it wrote a recipient or missed one."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product

from relaycore.language.phonetics import least_distance, pronunciations
from relaycore.language.recipients.members import Member
from relaycore.language.sentence import Sentence

#: A name may have been written as two words, and with the word before it as up to four: "tell us how the".
_NAME_WORDS, _OPENING_WORDS = 2, 4


def in_place_of(sentence: Sentence, index: int, members: Sequence[Member], within: float) -> list[str]:
    """The utterance with each member's name for the one at `index`, the nearest in sound first."""
    spans = [(index, end) for end in range(index + 1, min(index + _NAME_WORDS, len(sentence)) + 1)]
    return _nearest(sentence, spans, [name for each in members for name in each.spellings], within)


def as_a_message(sentence: Sentence, members: Sequence[Member], within: float, then: str | None = None) -> list[str]:
    """The same with "Tell" and a name for its first words, such as "Help close". `then` must follow those."""
    if sentence.match("<for_oneself>"):
        return []
    # "Well" may be a courtesy, or what became of "tell".
    starts = sorted({0, sentence.skip("<courtesy>", 0)})
    spans = ((at, end) for at in starts for end in range(at + 1, min(at + _OPENING_WORDS, len(sentence)) + 1))
    openings = product(sentence.language.pronunciation.openings, (name for each in members for name in each.spellings))
    fitting = [(start, end) for start, end in spans if then is None or sentence.match(then, end)]
    return _nearest(sentence, fitting, map(" ".join, openings), within)


def from_reading(sentence: Sentence, reading: Sentence) -> Iterator[str]:
    """The utterance with one stretch at a time as another reading has it, where either has a known name."""
    ours, theirs = ([word.folded for word in each.words] for each in (sentence, reading))
    for change, start, end, first, last in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        if change != "equal" and (sentence.search("<known>", start, end) or reading.search("<known>", first, last)):
            yield sentence.replacing(start, end, reading.said(first, last))


def _nearest(sentence: Sentence, spans: Sequence[tuple[int, int]], phrases: Iterable[str], within: float) -> list[str]:
    language = sentence.language
    heard = {span: pronunciations(sentence.said(*span), language) for span in spans}
    meant = {phrase: pronunciations(phrase, language) for phrase in phrases}
    ranked = sorted(
        (least_distance(heard[span], meant[each], language), span, each) for span in heard for each in meant
    )
    return [sentence.replacing(*span, phrase) for apart, span, phrase in ranked if apart <= within]
