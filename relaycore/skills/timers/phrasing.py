"""Small operations on what was said, which reading a request and reading a description share."""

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
