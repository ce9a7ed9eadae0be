"""Reads spoken times: "after six", "at ten to nine", "in an hour and a half".

text2num reads the numbers. The phrases around them are the grammar's, because dateparser reads few spoken ones, and
takes "seven thirty" for the 30th of July.
"""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from relaycore.language.numbers import amount_in
from relaycore.language.pack import Language
from relaycore.language.sentence import Found, Sentence
from relaycore.language.templates import fold

#: Said this soon after six, "after six" and "at six" mean now, and not tomorrow.
_JUST_AFTER, _JUST_AT = timedelta(hours=3), timedelta(minutes=15)
#: With nothing else to go on, an hour before this one is in the afternoon.
_FIRST_MORNING_HOUR = 7
#: Until this hour it is still the night before: "tomorrow morning" is the coming one.
_NIGHT_ENDS = 4
_HALF_DAY, _DAY = 12 * 60, 24 * 60
_LONGEST_WAIT_S = 10**9


class _Clock(NamedTuple):
    minutes: int
    #: Whether it can only be read one way, as "06:30", "18:30" and "midnight" can.
    is_exact: bool


def hold_until(
    sentence: Sentence, found: Found, now: datetime, is_lenient: bool = False, context: Sentence | None = None
) -> datetime | None:
    """The local time that a match of `<hold>` names: `now` if it has just come, None if it is past or unclear.

    If lenient, every time is taken as "after" that time. `context` may give a day or a part of one that it lacks.
    """
    if "duration" in found.slots:
        seconds = _seconds_in(sentence, *found.slots["duration"])
        return None if seconds is None else (_instant(now) + timedelta(seconds=seconds)).astimezone(now.tzinfo)

    own = sentence.alone(sentence.said(found.start, found.end))
    sources = [own, context] if context else [own]
    day = next(filter(None, (_day_named(each, now) for each in sources)), None)
    part = next(filter(None, map(_part_of_day, sources)), None)
    is_open_ended = is_lenient or own.search("<onwards>") is not None or "hour" not in found.slots
    if "hour" not in found.slots:
        readings = [60 * (part or (0 if own.search("<today>") else min(own.language.calendar.day_parts.values())))]
    elif clock := _read_clock(sentence, found):
        is_night = any(each.search("<evening>") for each in sources)
        time_now = _DAY if own.search("<named_day>") else now.hour * 60 + now.minute
        readings = _readings(clock, part, is_night, time_now)
        # At eight in the evening, "at six" may be the morning's or the evening's.
        is_guessed = len(readings) == 1 and not (part or clock.is_exact or day or is_open_ended)
        if is_guessed and timedelta(minutes=time_now - readings[0]) > _JUST_AT:
            return None
    else:
        return None
    return _first_to_come(readings, day, now, is_open_ended)


def _first_to_come(readings: list[int], day: date | None, now: datetime, is_open_ended: bool) -> datetime | None:
    days = [day] if day else [now.date() + timedelta(offset) for offset in (-1, 0, 1)]
    if day == now.date() and now.hour < _NIGHT_ENDS:
        # At 00:20, "tonight at one" is of the night that began yesterday.
        days += [day - timedelta(1)] * (min(readings) >= _DAY)
    moments = sorted((each for day_ in days for minutes in readings for each in _at(day_, minutes, now)), key=_instant)
    coming = [each for each in moments if _instant(each) > _instant(now)]
    if coming and (day or coming[0].date() == now.date()):
        return coming[0]
    since = min((_instant(now) - _instant(each) for each in moments if each not in coming), default=timedelta.max)
    has_come = since <= _JUST_AT or (is_open_ended and (day or since <= _JUST_AFTER))
    return now if has_come else next(iter(coming), None)


def tomorrow(now: datetime) -> date:
    return now.date() + timedelta(now.hour >= _NIGHT_ENDS)


def as_digits(text: str, language: Language) -> str:
    """A spoken time, in any language, in the notation of a routine's file: "8:15" or "8:05 pm".

    Other text is left as it is.
    """
    sentence = Sentence(text.replace("-", " "), (), language)
    found = sentence.match("<spelt_time> <end>")
    if not found or (clock := _read_clock(sentence, found)) is None:
        return text
    half = "pm" if sentence.search("<afternoon> | <evening>") else "am" if sentence.search("<morning>") else ""
    return f"{clock.minutes % _DAY // 60}:{clock.minutes % 60:02} {half}"


def as_local_iso(moment: datetime) -> str:
    """The local time in ISO format, with its offset only in the hour that the end of summer time repeats."""
    is_repeated = moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()
    shown = moment if is_repeated else moment.replace(tzinfo=None)
    return shown.isoformat(timespec="seconds" if moment.second else "minutes")


def _instant(moment: datetime) -> datetime:
    """In UTC. Python adds to and compares two times of one zone by the wall clock, which summer time moves."""
    return moment.astimezone(UTC)


def _at(day: date, minutes: int, now: datetime) -> list[datetime]:
    """That time of that day: one moment, or two if the clocks go back over it."""
    first = datetime.combine(day, time(), now.tzinfo) + timedelta(minutes=minutes)
    return [first, second] if _instant(second := first.replace(fold=1)) > _instant(first) else [first]


def _day_named(sentence: Sentence, now: datetime) -> date | None:
    if found := sentence.search("<a_weekday>"):
        weekdays = [fold(name) for name in sentence.language.calendar.weekdays]
        return now.date() + timedelta((weekdays.index(sentence.words[found.start].folded) - now.weekday()) % 7)
    if sentence.search("<tomorrow>"):
        return tomorrow(now)
    return now.date() if sentence.search("<today>") else None


def _part_of_day(sentence: Sentence) -> int | None:
    """The hour at which the part of the day that the words name or suggest begins."""
    parts = sentence.language.calendar.day_parts
    rules = {**parts, "suggests_morning": parts["morning"], "suggests_evening": parts["afternoon"]}
    return next((hour for rule, hour in rules.items() if sentence.search(f"<{rule}>")), None)


def _readings(clock: _Clock, part_of_day: int | None, is_night: bool, time_now: int) -> list[int]:
    """What a time may mean, in minutes after the midnight that begins its day."""
    early = clock.minutes % _HALF_DAY
    is_small_hours = early < (_NIGHT_ENDS + 1) * 60
    if clock.is_exact:
        return [clock.minutes + _DAY * (is_night and clock.minutes < _HALF_DAY)]
    if is_night and is_small_hours and part_of_day != 12:
        return [early + _DAY]
    if part_of_day is not None:
        return [early if part_of_day < 12 else early + _HALF_DAY]
    if early < 60:
        return [early + _HALF_DAY, early + _DAY]
    # Somebody who is up at half past five means the coming six o'clock.
    is_up_early = time_now <= early
    return [early, early + _HALF_DAY] if early >= _FIRST_MORNING_HOUR * 60 or is_up_early else [early + _HALF_DAY]


def _read_clock(sentence: Sentence, found: Found) -> _Clock | None:
    first, last = found.slots["hour"]
    written, _, past = sentence.words[first].folded.partition(":")
    if written.isdecimal() and len(written) in (3, 4) and not past:
        # A recogniser may write "seven thirty" as "730".
        written, past = written[:-2], written[-2:]
    named = sentence.language.calendar.named_hours.get(written)
    hour = named or (int(written) if past else amount_in(sentence, first, last))
    offsets = [
        (sign, _minutes_in(sentence, *found.slots[slot]))
        for slot, sign in (("minute", 1), ("before", -1))
        if slot in found.slots
    ]
    if hour is None or hour > 23 + bool(named) or (past and offsets) or any(each is None for _, each in offsets):
        return None
    if abs(minute := int(past or 0) + sum(sign * (each or 0) for sign, each in offsets)) > 59:
        return None
    is_exact = bool(named) or hour > 12 or written.startswith("0")
    # "Quarter to one" is 12:45, not 00:45.
    return _Clock(round((13 if hour == 1 and minute < 0 else hour) * 60 + minute), is_exact)


def _minutes_in(sentence: Sentence, start: int, end: int) -> float | None:
    """A number of minutes, where "quarter" and "half" are of an hour."""
    amount = amount_in(sentence, start, end)
    return amount * 60 if amount and sentence.search("<fraction>", start, end) else amount


def _seconds_in(sentence: Sentence, start: int, end: int) -> float | None:
    total = 0.0
    for part in sentence.search_all("<a_length>", start, end):
        amounts = [amount_in(sentence, *part.slots[slot]) for slot in ("amount", "more") if slot in part.slots]
        if None in amounts:
            return None
        unit = sentence.language.calendar.units[sentence.words[part.slots["unit"][0]].folded]
        total += sum(each or 0 for each in amounts) * unit
    return min(max(total, 0), _LONGEST_WAIT_S)
