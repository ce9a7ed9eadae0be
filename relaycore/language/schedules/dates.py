"""Reads a day: "next Monday", "March 20th", "the 3rd", "in two weeks", "Christmas Eve"."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta

from dateutil.easter import easter
from dateutil.relativedelta import MO, SU, TH, relativedelta, weekday

from relaycore.language.numbers import amount_in, numbers_in, year_in
from relaycore.language.schedules.clocks import NIGHT_ENDS
from relaycore.language.schedules.lengths import days_in
from relaycore.language.sentence import Found, Sentence
from relaycore.language.templates import fold

SATURDAY = 5
#: The captures of `<date>` by which it is counted from another day.
SHIFTS = frozenset({"days", "weeks", "fortnights", "months", "years"})
#: "Next Friday" is the coming one if that is at least this many days off, and otherwise the one of next week.
_FAR_ENOUGH_TO_BE_NEXT = 5
#: The 29th of February may be eight years off.
_YEARS_SEARCHED = 9
_YEAR_STEPS = {"last_year": -1, "this_year": 0, "next_year": 1}


class UnclearTime(Exception):
    """The words are of a time, but name none or several: "February 30th", "at 7:75"."""


def _on(month: int, day: int, then: weekday | None = None) -> Callable[[int], date]:
    return lambda year: date(year, month, day) + relativedelta(weekday=then)


#: By the captures of `<holiday>`. Those that differ between countries are as in the United States.
_HOLIDAYS: dict[str, Callable[[int], date]] = {
    "new_year": _on(1, 1),
    "valentines": _on(2, 14),
    "st_patricks": _on(3, 17),
    "april_fools": _on(4, 1),
    "good_friday": lambda year: easter(year) - timedelta(2),
    "easter": easter,
    "easter_monday": lambda year: easter(year) + timedelta(1),
    "mothers_day": _on(5, 1, SU(2)),
    "memorial_day": _on(5, 31, MO(-1)),
    "fathers_day": _on(6, 1, SU(3)),
    "independence_day": _on(7, 4),
    "labor_day": _on(9, 1, MO(1)),
    "halloween": _on(10, 31),
    "thanksgiving": _on(11, 1, TH(4)),
    "christmas_eve": _on(12, 24),
    "christmas": _on(12, 25),
    "boxing_day": _on(12, 26),
    "new_years_eve": _on(12, 31),
}


def tomorrow(now: datetime) -> date:
    return now.date() + timedelta(now.hour >= NIGHT_ENDS)


def day_named(sentence: Sentence, now: datetime) -> date | None:
    """The day that the words of a time name, if they name one."""
    if found := sentence.search("<date>"):
        return date_of(sentence, found, now)
    if found := sentence.search("<a_weekday>"):
        return _coming(weekday_at(sentence, found.start), now.date())
    if sentence.search("<tomorrow>"):
        return tomorrow(now)
    return now.date() if sentence.search("<today>") else None


def date_of(sentence: Sentence, found: Found, now: datetime, looks_back: bool = False) -> date:
    """The day of a match of `<date>`. With no year or week it is the coming one, or the last if it `looks_back`."""
    try:
        day = _unshifted(sentence, found, now, looks_back or "last" in found.slots)
        shifted: date = day + _shift(sentence, found) * (-1 if "back" in found.slots else 1)
    except (ValueError, OverflowError) as error:
        raise UnclearTime from error
    return shifted


def weekday_at(sentence: Sentence, index: int) -> int:
    """The weekday that this word names, also in the plural. Monday is 0."""
    word = _usual_name(sentence, index)
    return next(day for day, name in enumerate(sentence.language.calendar.weekdays) if word.startswith(fold(name)))


def month_at(sentence: Sentence, index: int) -> int:
    """The month that this word names, also in short. January is 1."""
    word, months = _usual_name(sentence, index), sentence.language.calendar.months
    return next(month for month, name in enumerate(months, 1) if fold(name).startswith(word))


def holiday_in(found: Found) -> Callable[[int], date] | None:
    return next((day_in for slot, day_in in _HOLIDAYS.items() if slot in found.slots), None)


def whole_number(sentence: Sentence, found: Found, slot: str) -> int:
    number = amount_in(sentence, *found.slots[slot])
    if number is None or number != int(number):
        raise UnclearTime
    return int(number)


def _usual_name(sentence: Sentence, index: int) -> str:
    word = sentence.words[index].folded
    return sentence.language.calendar.other_names.get(word, word)


def _shift(sentence: Sentence, found: Found) -> relativedelta:
    """The "two weeks" of "in two weeks", or the "day" of "the day after tomorrow"."""
    slots = found.slots
    if not slots.keys() & SHIFTS:
        return relativedelta()
    count = amount_in(sentence, *slots["count"]) if "count" in slots else 1
    months = 12 if "years" in slots else int("months" in slots)
    if count is None or (steps := count * (months or days_in(found))) % 1:
        raise UnclearTime
    return relativedelta(months=int(steps)) if months else relativedelta(days=int(steps))


def _unshifted(sentence: Sentence, found: Found, now: datetime, looks_back: bool) -> date:
    slots, today = found.slots, now.date()
    if holiday := holiday_in(found):
        return _nearest(map(holiday, _years(sentence, found, today, looks_back)), found, today, looks_back)
    if "day_first" in slots and (numbers := numbers_in(sentence, *slots["day"]))[1:]:
        return _in_figures(numbers, sentence, found, today, looks_back)
    if slots.keys() & {"day", "nth", "final"}:
        return _day_of_a_month(sentence, found, today, looks_back)
    if slots.keys() & {"weekday", "weekend", "next_week"}:
        return _day_of_a_week(sentence, found, today, looks_back)
    if "next_month" in slots:
        return (today.replace(day=1) + timedelta(31)).replace(day=1)
    return tomorrow(now) if "tomorrow" in slots else today - timedelta("yesterday" in slots)


def _years(sentence: Sentence, found: Found, today: date, looks_back: bool) -> list[int]:
    """The years that a date may be in, the likeliest first."""
    if "year" in found.slots:
        if (year := year_in(sentence, *found.slots["year"])) is None:
            raise UnclearTime
        return [year]
    named = [today.year + step for slot, step in _YEAR_STEPS.items() if slot in found.slots]
    return named or [today.year + (-step if looks_back else step) for step in range(_YEARS_SEARCHED)]


def _nearest(days: Iterable[date], found: Found, today: date, looks_back: bool) -> date:
    has_year = found.slots.keys() & {"year", *_YEAR_STEPS}
    may_be_today = not found.slots.keys() & {"next_one", "last"}
    for day in days:
        if has_year or (may_be_today if day == today else (day < today) == looks_back):
            return day
    raise UnclearTime


def _in_figures(numbers: list[int], sentence: Sentence, found: Found, today: date, looks_back: bool) -> date:
    """ "24.12." or "24.12.27", in a language that always puts the day first."""
    day, month, *year = numbers
    if year:
        named = date(2000 + year[0] % 2000, month, day)
    else:
        days = (date(each, month, day) for each in _years(sentence, found, today, looks_back))
        named = _nearest(days, found, today, looks_back)
    if "weekday" in found.slots and weekday_at(sentence, found.slots["weekday"][0]) != named.weekday():
        raise UnclearTime
    return named


def _day_of_a_month(sentence: Sentence, found: Found, today: date, looks_back: bool) -> date:
    slots = found.slots
    if "month" in slots:
        month = month_at(sentence, slots["month"][0])
        months = [date(year, month, 1) for year in _years(sentence, found, today, looks_back)]
    elif slots.keys() & {"this_month", "next_month"}:
        months = [today + relativedelta(months="next_month" in slots, day=1)]
    else:
        months = [today + relativedelta(months=-step if looks_back else step, day=1) for step in range(3)]

    named = weekday_at(sentence, slots["weekday"][0]) if "weekday" in slots else None
    days = []
    for first in months:
        if "day" in slots:
            with suppress(ValueError):
                days.append(first.replace(day=whole_number(sentence, found, "day")))
        elif "final" in slots:
            days.append(first + relativedelta(day=31, weekday=None if named is None else weekday(named, -1)))
        else:
            nth = whole_number(sentence, found, "nth")
            days.append(first.replace(day=nth) if named is None else first + relativedelta(weekday=weekday(named, nth)))
    day = days[0] if len(months) == len(days) == 1 else _nearest(days, found, today, looks_back)
    if named not in (None, day.weekday()):
        raise UnclearTime
    return day


def _day_of_a_week(sentence: Sentence, found: Found, today: date, looks_back: bool) -> date:
    slots, monday = found.slots, today - timedelta(today.weekday())
    named = weekday_at(sentence, slots["weekday"][0]) if "weekday" in slots else SATURDAY * ("weekend" in slots)
    coming = _coming(named, today)
    if slots.keys() & {"next_week", "this_week"}:
        return monday + timedelta(named + 7 * ("next_week" in slots))
    if "next" in slots:
        days_off = (coming - today).days
        is_next = days_off >= _FAR_ENOUGH_TO_BE_NEXT or (named < today.weekday() and days_off > 1)
        return coming + timedelta(0 if is_next else 7)
    if looks_back:
        return coming - timedelta(7)
    if "weekend" in slots and today.weekday() >= SATURDAY:
        return today
    if "after_next" in slots:
        return _coming(named, today + timedelta(1)) + timedelta(7)
    return coming + timedelta(7 * ("week_on" in slots))


def _coming(named: int, today: date) -> date:
    return today + timedelta((named - today.weekday()) % 7)
