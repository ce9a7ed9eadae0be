"""Reads until when a message is held: "after six", "at ten to nine", "in an hour and a half", "next Monday".

text2num reads the numbers. The phrases around them are the grammar's, because dateparser reads few spoken ones, and
takes "seven thirty" for the 30th of July.
"""

from datetime import date, datetime, timedelta

from relaycore.language.pack import Language
from relaycore.language.schedules.clocks import (
    DAY,
    NIGHT_ENDS,
    instant,
    moments_at,
    part_of_day,
    read_clock,
    readings_of,
)
from relaycore.language.schedules.dates import UnclearTime, day_named
from relaycore.language.schedules.dates import tomorrow as tomorrow
from relaycore.language.schedules.lengths import seconds_in
from relaycore.language.sentence import Found, Sentence

#: Said this soon after six, "after six" and "at six" mean now, and not tomorrow.
_JUST_AFTER, _JUST_AT = timedelta(hours=3), timedelta(minutes=15)


def hold_until(
    sentence: Sentence, found: Found, now: datetime, is_lenient: bool = False, context: Sentence | None = None
) -> datetime | None:
    """The local time that a match of `<hold>` names: `now` if it has just come, None if it is past or unclear.

    If lenient, every time is taken as "after" that time. `context` may give a day or a part of one that it lacks.
    """
    if "duration" in found.slots:
        seconds = seconds_in(sentence, *found.slots["duration"])
        return None if seconds is None else (instant(now) + timedelta(seconds=seconds)).astimezone(now.tzinfo)

    own = sentence.alone(sentence.said(found.start, found.end))
    sources = [own, context] if context else [own]
    try:
        day = next(filter(None, (day_named(each, now) for each in sources)), None)
    except UnclearTime:
        return None
    if day and day < now.date():
        return None
    part = next(filter(None, map(part_of_day, sources)), None)
    is_open_ended = is_lenient or own.search("<onwards>") is not None or "hour" not in found.slots
    if "hour" not in found.slots:
        is_today = day == now.date() and own.search("<today>")
        readings = [60 * (part or (0 if is_today else min(own.language.calendar.day_parts.values())))]
    elif clock := read_clock(sentence, found):
        is_night = any(each.search("<evening>") for each in sources)
        time_now = DAY if own.search("<named_day>") or (day and day > now.date()) else now.hour * 60 + now.minute
        readings = readings_of(clock, part, is_night, time_now)
        # At eight in the evening, "at six" may be the morning's or the evening's.
        is_guessed = len(readings) == 1 and not (part or clock.is_exact or day or is_open_ended)
        if is_guessed and timedelta(minutes=time_now - readings[0]) > _JUST_AT:
            return None
    else:
        return None
    return _first_to_come(readings, day, now, is_open_ended)


def _first_to_come(readings: list[int], day: date | None, now: datetime, is_open_ended: bool) -> datetime | None:
    days = [day] if day else [now.date() + timedelta(offset) for offset in (-1, 0, 1)]
    if day == now.date() and now.hour < NIGHT_ENDS:
        # At 00:20, "tonight at one" is of the night that began yesterday.
        days += [day - timedelta(1)] * (min(readings) >= DAY)
    moments = sorted(
        (each for day_ in days for minutes in readings for each in moments_at(day_, minutes, now)), key=instant
    )
    coming = [each for each in moments if instant(each) > instant(now)]
    if coming and (day or coming[0].date() == now.date()):
        return coming[0]
    since = min((instant(now) - instant(each) for each in moments if each not in coming), default=timedelta.max)
    has_come = since <= _JUST_AT or (is_open_ended and (day or since <= _JUST_AFTER))
    return now if has_come else next(iter(coming), None)


def as_digits(text: str, language: Language) -> str:
    """A spoken time, in any language, in the notation of a routine's file: "8:15" or "8:05 pm".

    Other text is left as it is.
    """
    sentence = Sentence(text.replace("-", " "), (), language)
    found = sentence.match("<spelt_time> <end>")
    if not found or (clock := read_clock(sentence, found)) is None:
        return text
    half = "pm" if sentence.search("<afternoon> | <evening>") else "am" if sentence.search("<morning>") else ""
    return f"{clock.minutes % DAY // 60}:{clock.minutes % 60:02} {half}"


def as_local_iso(moment: datetime) -> str:
    """The local time in ISO format, with its offset only in the hour that the end of summer time repeats."""
    is_repeated = moment.replace(fold=0).utcoffset() != moment.replace(fold=1).utcoffset()
    shown = moment if is_repeated else moment.replace(tzinfo=None)
    return shown.isoformat(timespec="seconds" if moment.second else "minutes")
