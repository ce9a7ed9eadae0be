"""Lets the rules of time see inside a hyphenated word, such as "ten-minute" or "six-thirty"."""

import re

from relaycore.language.sentence import Sentence

#: The first word, and the one past the last.
Span = tuple[int, int]

_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=\w)|(?<=\d)-(?=[^\W\d])")


def unhyphenated(sentence: Sentence, start: int, end: int | None) -> tuple[Sentence, int, int]:
    """The sentence with spaces for its hyphens, and where these words are in it."""
    text = _HYPHEN.sub(" ", sentence.text)
    split = sentence if text == sentence.text else sentence.alone(text)
    return split, *same_words((start, len(sentence) if end is None else end), sentence, split)


def same_words(span: Span, source: Sentence, target: Sentence) -> Span:
    """Where a span of one sentence is in another, whose letters stand in the same places."""
    words = source.words[span[0] : span[1]]
    if not words:
        return 0, 0
    return (
        sum(word.end <= words[0].start for word in target.words),
        sum(word.start < words[-1].end for word in target.words),
    )
