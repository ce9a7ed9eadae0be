"""Lengths of time: "eleven and a half minutes", "1h30", "a quarter of an hour"."""

import re
from typing import NamedTuple

from relaycore.language.numbers import amount_in
from relaycore.language.pack import Language
from relaycore.language.schedules.spans import Span, same_words, unhyphenated
from relaycore.language.sentence import Found, Sentence

#: Longer text is no time, and is not read.
LONGEST_TEXT = 200
_LONGEST_S = 10**9
_SAID_IN = {"day": 86_400, "hour": 3600, "minute": 60, "second": 1}
#: By the captures of `<calendar_unit>`. A month or a year has no exact length, so a date is not counted with these.
_DAYS_IN = {"days": 1, "weeks": 7, "fortnights": 14, "months": 30, "years": 365}
_ISO = re.compile(r"P(?=.*\d)(?:(\d{1,6})D)?(?:T(?:(\d{1,6})H)?(?:(\d{1,6})M)?(?:(\d{1,9})S)?)?")


class Length(NamedTuple):
    seconds: float
    span: Span


def find_length(sentence: Sentence, start: int = 0, end: int | None = None) -> Length | None:
    """The first length of time among these words."""
    split, start, end = unhyphenated(sentence, start, end)
    found = split.search("<any_length>", start, end) or split.search("<duration>", start, end)
    if not found or (seconds := length_of(split, found)) is None:
        return None
    return Length(seconds, same_words((found.start, found.end), split, sentence))


def read_length(text: str, language: Language) -> float | None:
    """The seconds in a text that is only a length, spoken or in ISO notation, such as "PT10M"."""
    if iso := _ISO.fullmatch(text.strip()):
        return sum(int(count or 0) * unit for count, unit in zip(iso.groups(), _SAID_IN.values(), strict=True))
    sentence, _, end = unhyphenated(Sentence(text[: LONGEST_TEXT + 1], (), language), 0, None)
    start = sentence.skip("<length_opener>", sentence.skip("<courtesy>", 0))
    length = find_length(sentence, start)
    is_whole = length and length.span[0] == start and sentence.skip("<courtesy>", length.span[1]) == end
    return length.seconds if length and is_whole and len(text) <= LONGEST_TEXT else None


def say_length(seconds: float, language: Language) -> str:
    """ "1 hour and 30 minutes", to the nearest second."""
    parts, left = [], max(round(seconds), 0)
    for name, unit in _SAID_IN.items():
        count, left = divmod(left, unit)
        if count:
            parts.append(language.fill(f"one_{name}" if count == 1 else f"count_{name}s", count=count))
    return language.series(parts or [language.fill("count_seconds", count=0)])


def length_of(sentence: Sentence, found: Found) -> float | None:
    """The seconds in a match of `<any_length>`."""
    slots = found.slots
    if "unread" in slots:
        return None
    if "number" in slots:
        return (amount_in(sentence, *slots["number"]) or 0) * (60 if "minutes" in slots else 1)
    total = seconds_in(sentence, *slots["duration"]) if "duration" in slots else 0
    if total is None:
        return None
    for part in sentence.search_all("<calendar_length>", found.start, found.end):
        total += (_count(sentence, part, "count") or 0) * days_in(part) * _SAID_IN["day"]
    if "unit" in slots and "duration" not in slots:
        # "Hour and a half" lacks its article.
        total += (1 + (amount_in(sentence, *slots["more"]) or 0)) * _unit(sentence, found)
    if "smaller" in slots:
        count = amount_in(sentence, *slots["smaller"])
        if count is None or count >= 60 or "unit" not in slots or _unit(sentence, found) == 1:
            return None
        total += count * _unit(sentence, found) / 60
    return min(max(total, 0), _LONGEST_S)


def days_in(found: Found) -> int:
    """The days in the `<calendar_unit>` of a match."""
    return next(days for slot, days in _DAYS_IN.items() if slot in found.slots)


def seconds_in(sentence: Sentence, start: int, end: int) -> float | None:
    """The seconds in a match of `<duration>`."""
    total = 0.0
    for part in sentence.search_all("<a_length>", start, end):
        if (count := _count(sentence, part, "amount")) is None:
            return None
        total += count * _unit(sentence, part)
    return min(max(total, 0), _LONGEST_S)


def _count(sentence: Sentence, found: Found, slot: str) -> float | None:
    """The amount before a unit, with the fraction that may follow it."""
    amounts = [amount_in(sentence, *found.slots[each]) for each in (slot, "more") if each in found.slots]
    return None if None in amounts else sum(each or 0 for each in amounts)


def _unit(sentence: Sentence, found: Found) -> int:
    return sentence.language.calendar.units[sentence.words[found.slots["unit"][0]].folded]
