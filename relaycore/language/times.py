"""Spoken times: "after six" to a moment, and a moment back to words."""

import re
from datetime import date, datetime, time, timedelta

from relaycore.language.pack import Language
from relaycore.language.sentence import Found, Sentence

#: "After six", said this soon after six, means now and not tomorrow.
_JUST_PASSED = timedelta(hours=3)
#: With nothing else to go on, an hour before this one is in the afternoon.
_FIRST_MORNING_HOUR = 7


def hold_until(sentence: Sentence, found: Found, now: datetime) -> datetime | None:
    """The local time that a match of `<hold>` names, or None if it is no time on a clock."""

    def has(rule: str) -> bool:
        return sentence.search(f"<{rule}>", found.start, found.end) is not None

    if "count" in found.slots:
        count = max(amount_in(sentence, *found.slots["count"]), 0)
        count = count + 0.5 if "and_a_half" in found.slots else count / (2 if has("half") else 1)
        # Through the timestamp, so that an hour is an hour on the night the clocks change.
        seconds = min(count, 100_000) * (3600 if has("hours") else 60)
        return datetime.fromtimestamp(now.timestamp() + seconds, now.tzinfo)

    calendar = sentence.language.calendar
    days = 1 if has("tomorrow") else None
    if "weekday" in found.slots:
        weekday = [name.casefold() for name in calendar.weekdays].index(
            sentence.words[found.slots["weekday"][0]].folded
        )
        days = (weekday - now.weekday()) % 7
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days or 0)
    part = next((hour for rule, hour in calendar.day_parts.items() if has(rule)), None)
    if "hour" in found.slots:
        minutes = _clock_minutes(sentence, found)
        if minutes is None:
            return None
        candidates = [midnight + timedelta(minutes=each) for each in _readings(minutes, part)]
    else:
        candidates = [midnight + timedelta(hours=min(calendar.day_parts.values()) if part is None else part)]

    if coming := [each for each in candidates if each > now]:
        return coming[0]
    if days is not None or has("today") or now - candidates[-1] <= _JUST_PASSED:
        return now
    return candidates[0] + timedelta(1)


def _readings(minutes: int, part_of_day: int | None) -> list[int]:
    """What a twelve-hour time may mean, as minutes after midnight."""
    if minutes >= 13 * 60 or minutes < 60:
        return [minutes]
    early, late = minutes % 720, minutes % 720 + 720
    if part_of_day is not None:
        return [early if part_of_day < 12 else late]
    return [early, late] if early >= _FIRST_MORNING_HOUR * 60 else [late]


def _clock_minutes(sentence: Sentence, found: Found) -> int | None:
    first, last = found.slots["hour"]
    written, _, past = sentence.words[first].folded.partition(":")
    hour, minute = (int(written), int(past)) if past else (number_in(sentence, first, last), 0)
    for slot, sign in (("minute", 1), ("before", -1)):
        minute += sign * number_in(sentence, *found.slots[slot]) if slot in found.slots else 0
    if hour > 23 or abs(minute) > 59 or (past and "before" in found.slots):
        return None
    # "Quarter to one" is 12:45, not 00:45.
    return (13 if hour == 1 and minute < 0 else hour) * 60 + minute


def number_in(sentence: Sentence, start: int, end: int) -> int:
    numbers = sentence.language.vocabulary.numbers
    return sum(
        int(word.folded) if word.folded.isdecimal() else numbers.get(word.folded, 0)
        for word in sentence.words[start:end]
    )


def amount_in(sentence: Sentence, start: int, end: int) -> float:
    """ "twenty two", "2.5", or the upper end of "2-3"."""
    written = re.findall(r"(?<!\d)-?\d{1,6}(?:[.,]\d\d?(?!\d))?", sentence.said(start, end))
    return float(written[-1].replace(",", ".")) if written else number_in(sentence, start, end)


def as_digits(text: str, language: Language) -> str:
    """ "quarter past eight" or "eight oh five p.m." as a clock would show it. Other text is left as it is."""
    sentence = Sentence(text.replace("-", " "), (), language)
    found = sentence.match("<spelt_time> <end>")
    if not found or (minutes := _clock_minutes(sentence, found)) is None:
        return text
    half = "pm" if sentence.search("<afternoon> | <evening>") else "am" if sentence.search("<morning>") else ""
    return f"{minutes // 60}:{minutes % 60:02} {half}"


def clock_slots(moment: datetime, language: Language) -> dict[str, object]:
    """What a reply may use to tell a time or a date."""
    return {
        "hour": moment.hour,
        "hour12": moment.hour % 12 or 12,
        "minute": f"{moment.minute:02}",
        "half": language.replies["am" if moment.hour < 12 else "pm"],
        "weekday": language.calendar.weekdays[moment.weekday()],
        "day": moment.day,
        "month": language.calendar.months[moment.month - 1],
    }


def say_moment(moment: datetime, now: datetime, language: Language) -> str:
    """ "at 6:05 PM", "yesterday at 6:05 PM", in the time zone of `now`."""
    local = moment.astimezone(now.tzinfo)
    reply = {0: "at_today", 1: "at_tomorrow", -1: "at_yesterday"}.get((local.date() - now.date()).days, "at_weekday")
    return language.replies[reply].format(**clock_slots(local, language))


def say_time(moment: time, language: Language, with_half: bool = False) -> str:
    slots = clock_slots(datetime.combine(date.min, moment), language)
    return language.replies["time_with_half" if with_half else "time_of_day"].format(**slots)


def say_day(day: date, today: date, language: Language) -> str:
    reply = {0: "day_today", 1: "day_tomorrow"}.get((day - today).days, "day_other")
    return language.replies[reply].format(weekday=language.calendar.weekdays[day.weekday()])
