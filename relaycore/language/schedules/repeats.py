"""A repeat: how it is stored, when it next occurs, and how it is said.

It is stored as an RFC 5545 rule with no zone, so that it follows the wall clock across summer time. Only the parts that
speech can give are read back. That also keeps out rules that never occur, for which dateutil searches for minutes.
"""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from relaycore.language.moments import clock_slots, say_time
from relaycore.language.pack import Language
from relaycore.language.schedules.clocks import instant
from relaycore.language.schedules.lengths import say_length

WORKING_DAYS = frozenset(range(5))
#: The nights before a school day.
SCHOOL_NIGHTS = frozenset({6, 0, 1, 2, 3})
_ALL_WEEK = frozenset(range(7))
LAST = -1
_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_STAMP = "%Y%m%dT%H%M%S"
_SHORTEST_MONTH = 28
_MINUTES_IN = {"MINUTELY": 1, "HOURLY": 60}
_STORED = re.compile(
    r"DTSTART:(?P<first>2\d{7}T\d{6})\s+RRULE:FREQ=(?P<frequency>MINUTELY|HOURLY|DAILY|WEEKLY|MONTHLY|YEARLY)"
    r"(?:;INTERVAL=(?P<interval>[1-9]\d{0,3}))?"
    r"(?:;BYDAY=(?P<nth>[1-4]|-1)?(?P<weekdays>[A-Z,]{2,20}))?"
    r"(?:(?:;BYMONTH=\d\d?)?;BYMONTHDAY=(?P<place>-1|[1-9]|[12]\d|3[01])(?:,-1;BYSETPOS=1)?)?"
    r"(?:;UNTIL=(?P<until>2\d{7})T\d{6})?"
)


@dataclass(frozen=True)
class Repeat:
    #: By the wall clock, with no zone. It gives the time of day, and the month of a yearly one.
    start: datetime
    #: As RFC 5545 names it, such as "WEEKLY".
    frequency: str
    interval: int = 1
    #: Monday is 0.
    weekdays: frozenset[int] = frozenset()
    #: Which of those weekdays in the month, or `LAST`.
    nth: int | None = None
    #: The day of the month, or `LAST`. In a month that lacks it, it is the last.
    day: int | None = None
    until: date | None = None

    @property
    def rule(self) -> str:
        parts = [f"FREQ={self.frequency}"]
        if self.interval > 1:
            parts.append(f"INTERVAL={self.interval}")
        if self.weekdays:
            parts.append(f"BYDAY={self.nth or ''}{','.join(_CODES[each] for each in sorted(self.weekdays))}")
        if self.day and self.frequency == "YEARLY":
            parts.append(f"BYMONTH={self.start.month}")
        if self.day:
            parts.append(f"BYMONTHDAY={self.day}" + ",-1;BYSETPOS=1" * (self.day > _SHORTEST_MONTH))
        if self.until:
            parts.append(f"UNTIL={datetime.combine(self.until, time.max):{_STAMP}}")
        return f"DTSTART:{self.start:{_STAMP}}\nRRULE:{';'.join(parts)}"

    @property
    def step(self) -> timedelta | None:
        """The time between occurrences, if it is counted in minutes or hours."""
        minutes = _MINUTES_IN.get(self.frequency)
        return timedelta(minutes=minutes * self.interval) if minutes else None

    def next_after(self, after: datetime) -> datetime | None:
        from dateutil.rrule import rrulestr

        wall = after.replace(tzinfo=None)
        if step := self.step:
            # dateutil would count every occurrence since the start.
            first = self.start + step * max((wall - self.start) // step + 1, 0)
            coming = (first + step * index for index in range(timedelta(days=1) // step + 2))
        else:
            # An hour that summer time skips is moved on, so it may still be to come.
            coming = rrulestr(self.rule).xafter(wall - timedelta(hours=2))
        for each in coming:
            moment = instant(each.replace(tzinfo=after.tzinfo))
            if self.until and each.date() > self.until:
                break
            if moment > instant(after):
                return moment.astimezone(after.tzinfo)
        return None


def stored_repeat(rule: str) -> Repeat:
    """Raises ValueError if the text is no rule that `Repeat` could have written."""
    if not (parts := _STORED.fullmatch(rule.strip())):
        raise ValueError("not a repeat that can be read")
    start, frequency = datetime.fromisoformat(parts["first"]), parts["frequency"]
    weekdays = frozenset(map(_CODES.index, parts["weekdays"].split(","))) if parts["weekdays"] else frozenset()
    nth, day = (int(parts[name]) if parts[name] else None for name in ("nth", "place"))
    is_by_the_month = frequency in ("MONTHLY", "YEARLY")
    if nth:
        fits = frequency == "MONTHLY" and len(weekdays) == 1 and not day
    else:
        fits = (not weekdays or frequency == "WEEKLY") and (not day or is_by_the_month)
    if not fits:
        raise ValueError("the parts of the repeat do not fit its frequency")
    return Repeat(
        start,
        frequency,
        int(parts["interval"] or 1),
        weekdays or frozenset([start.weekday()] if frequency == "WEEKLY" else []),
        nth,
        day or (start.day if is_by_the_month and not nth else None),
        date.fromisoformat(parts["until"]) if parts["until"] else None,
    )


def next_occurrence(rule: str, after: datetime) -> datetime | None:
    """The first occurrence after this moment, by the wall clock of its zone. None once the repeat has ended."""
    return stored_repeat(rule).next_after(after)


def say_repeat(rule: str, language: Language) -> str:
    """ "every weekday at 8:00 PM", "every 2 hours"."""
    repeat = stored_repeat(rule)
    if repeat.step:
        single = {60: "every_minute", 3600: "every_hour"}.get(seconds := int(repeat.step.total_seconds()))
        words = language.fill(single or "every_length", length=say_length(seconds, language))
    else:
        at = say_time(repeat.start.time(), language, with_half=True)
        words = language.fill("repeats_at", days=_say_days(repeat, language), time=at)
    if not repeat.until:
        return words
    return language.fill("repeats_until", repeat=words, **clock_slots(datetime.combine(repeat.until, time()), language))


def _say_days(repeat: Repeat, language: Language) -> str:
    count, names = repeat.interval, [language.calendar.weekdays[each] for each in sorted(repeat.weekdays)]
    if repeat.frequency == "DAILY":
        return language.fill("every_day" if count == 1 else "every_few_days", count=count)
    if repeat.frequency == "WEEKLY":
        reply = {1: "every_weekday", 2: "every_other_weekday"}.get(count, "every_few_weeks")
        if count == 1 and len(left_out := _ALL_WEEK - repeat.weekdays) == 1:
            return language.fill("every_day_but", day=language.calendar.weekdays[min(left_out)])
        if count == 1:
            named = {WORKING_DAYS: "every_working_day", SCHOOL_NIGHTS: "every_school_night", _ALL_WEEK: "every_day"}
            reply = named.get(repeat.weekdays, reply)
        return language.fill(reply, count=count, days=language.series(names))
    if repeat.frequency == "YEARLY":
        slots = clock_slots(repeat.start, language) | {"day": repeat.start.day if repeat.day == LAST else repeat.day}
        return language.fill("every_year" if count == 1 else "every_few_years", count=count, **slots)
    place = repeat.nth or repeat.day or LAST
    day = language.fill("last_day") if place == LAST else say_ordinal(place, language)
    if repeat.nth:
        day = language.fill("last_weekday" if place == LAST else "nth_weekday", nth=day, weekday=names[0])
    return language.fill("every_month" if count == 1 else "every_few_months", count=count, day=day)


def say_ordinal(number: int, language: Language) -> str:
    """ "3rd", up to the 31st."""
    return language.fill("ordinals").split()[number - 1]
