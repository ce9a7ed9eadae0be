"""Small operations on what was said, which reading a request and reading a description share."""

from relaycore.language.schedules import find_length
from relaycore.language.sentence import Sentence
from relaycore.skills.timers.records import Sort


def without(sentence: Sentence, *spans: tuple[int, int]) -> Sentence:
    """The other words, with no punctuation between them."""
    kept = (word for index, word in enumerate(sentence.words) if not any(a <= index < b for a, b in spans))
    return sentence.alone(" ".join(sentence.text[word.start : word.end] for word in kept))


def without_any(sentence: Sentence, template: str) -> Sentence:
    spans: list[tuple[int, int]] = [(found.start, found.end) for found in sentence.search_all(template)]
    return without(sentence, *spans) if spans else sentence


def sort_in(sentence: Sentence) -> Sort | None:
    """The one sort that the words name, if they name only one."""
    is_timer, is_alarm = bool(sentence.search("<timers_timer>")), bool(sentence.search("<timers_alarm>"))
    return None if is_timer == is_alarm else "timer" if is_timer else "alarm"


def is_a_bare_number(words: Sentence) -> bool:
    """Such as "fifteen". One with a colon is a time of day."""
    return ":" not in words.text and words.match("<timers_bare_number> <end>") is not None


def split_length(words: Sentence) -> tuple[str, Sentence]:
    """The words of a length, and the rest. Of "ten minutes, no, fifteen", the length is the one that was said last."""
    if not (length := find_length(words)):
        return "", words
    if found := words.search("<timers_corrected>", length.span[1]):
        corrected, last = words.said(*found.slots["length"]), length.span[1]
        if is_a_bare_number(words.alone(corrected)) and words.match("<unit>", last - 1):
            corrected = f"{corrected} {words.said(last - 1, last)}"
        return corrected, without(words, length.span, (found.start, found.end))
    return words.said(*length.span), without(words, length.span)
