"""Reads a time of day, and says which moments it may mean: "ten to nine", "six in the evening"."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from relaycore.language.numbers import amount_in
from relaycore.language.pack import Language
from relaycore.language.sentence import Found, Sentence

#: With nothing else to go on, an hour before this one is in the afternoon.
_FIRST_MORNING_HOUR = 7
#: Until this hour it is still the night before: "tomorrow morning" is the coming one.
NIGHT_ENDS = 4
#: In minutes.
HALF_DAY, DAY = 12 * 60, 24 * 60
#: In minutes: how far a correction may move a time and still be taken for one in the small hours.
_SLIGHT = 2 * 60


class Clock(NamedTuple):
    minutes: int
    #: Whether it can only be read one way, as "06:30", "18:30" and "midnight" can.
    is_exact: bool


def read_times_of_day(text: str, language: Language) -> list[time]:
    """What a text that is only a time of day may mean, the likeliest first: "six" is either, and "6 pm" is not."""
    sentence = Sentence(text, (), language)
    found = sentence.match("<clock> [<day_part>] <end>")
    if not found or (clock := read_clock(sentence, found)) is None:
        return []
    part = part_of_day(sentence)
    likeliest = readings_of(clock, part, sentence.search("<evening>") is not None, DAY)[0]
    readings = [likeliest] if clock.is_exact or part is not None else [likeliest, likeliest + HALF_DAY]
    return [time(*divmod(each % DAY, 60)) for each in readings]


def instant(moment: datetime) -> datetime:
    """In UTC. Python adds to and compares two times of one zone by the wall clock, which summer time moves."""
    return moment.astimezone(UTC)


def moments_at(day: date, minutes: int, now: datetime) -> list[datetime]:
    """That time of that day: one moment, or two if the clocks go back over it."""
    first = datetime.combine(day, time(), now.tzinfo) + timedelta(minutes=minutes)
    return [first, second] if instant(second := first.replace(fold=1)) > instant(first) else [first]


def part_of_day(sentence: Sentence) -> int | None:
    """The hour at which the part of the day that the words name or suggest begins."""
    parts = sentence.language.calendar.day_parts
    rules = {**parts, "suggests_morning": parts["morning"], "suggests_evening": parts["afternoon"]}
    return next((hour for rule, hour in rules.items() if sentence.search(f"<{rule}>")), None)


def readings_of(clock: Clock, part: int | None, is_night: bool, time_now: int) -> list[int]:
    """What a time may mean, in minutes after the midnight that begins its day."""
    early = clock.minutes % HALF_DAY
    is_small_hours = early < (NIGHT_ENDS + 1) * 60
    if clock.is_exact:
        return [clock.minutes + DAY * (is_night and clock.minutes < HALF_DAY)]
    if is_night and is_small_hours and part != 12:
        return [early + DAY]
    if part is not None:
        return [early if part < 12 else early + HALF_DAY]
    if early < 60:
        return [early + HALF_DAY, early + DAY]
    # Somebody who is up at half past five means the coming six o'clock.
    is_up_early = time_now <= early
    return [early, early + HALF_DAY] if early >= _FIRST_MORNING_HOUR * 60 or is_up_early else [early + HALF_DAY]


def reading_near(clock: Clock, former: time) -> int | None:
    """What a time that corrects another means: "no, at ten" after 11 PM is 10 PM. None if the other is no guide."""
    early, before = clock.minutes % HALF_DAY, former.hour * 60 + former.minute
    nearest = min(early, early + HALF_DAY, early + DAY, key=lambda each: abs(each - before))
    reach = _SLIGHT if nearest % DAY < _FIRST_MORNING_HOUR * 60 else HALF_DAY // 2 - 1
    return nearest if abs(nearest - before) <= reach else None


def read_clock(sentence: Sentence, found: Found) -> Clock | None:
    (first, last), calendar = found.slots["hour"], sentence.language.calendar
    written, _, past = sentence.words[first].folded.partition(":")
    if written.isdecimal() and len(written) in (3, 4) and not past:
        # A recogniser may write "seven thirty" as "730".
        written, past = written[:-2], written[-2:]
    named = calendar.named_hours.get(written)
    hour = named or (int(written) if past else amount_in(sentence, first, last))
    offsets = [
        (sign, _minutes_in(sentence, *found.slots[slot]))
        for slot, sign in (("minute", 1), ("before", -1))
        if slot in found.slots
    ]
    if hour is None or hour > 23 + bool(named) or (past and offsets) or any(each is None for _, each in offsets):
        return None
    # The German "dreiviertel acht" is three quarters of the way to eight.
    minute = int(past or 0) + sum(sign * (each or 0) for sign, each in offsets) - 60 * ("toward" in found.slots)
    if abs(minute) > 59:
        return None
    is_digital = bool(past) or found.slots.get("minute", (0, 0))[0] >= last
    is_formal = is_digital and calendar.has_24_hours and not sentence.search("<afternoon> | <evening>")
    is_exact = bool(named) or hour > 12 or written.startswith("0") or is_formal
    # "Quarter to one" is 12:45, not 00:45.
    return Clock(round((13 if hour == 1 and minute < 0 else hour) * 60 + minute), is_exact)


def _minutes_in(sentence: Sentence, start: int, end: int) -> float | None:
    """A number of minutes, where "quarter" and "half" are of an hour."""
    amount = amount_in(sentence, start, end)
    return amount * 60 if amount and sentence.search("<fraction>", start, end) else amount
