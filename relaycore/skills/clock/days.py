"""Answers about the calendar: which day it is or will be, and how long until then."""

import calendar
import re
from datetime import UTC, date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from relaycore.language.moments import say_moment
from relaycore.language.numbers import year_in
from relaycore.language.pack import Language
from relaycore.language.schedules import say_length
from relaycore.language.schedules.dates import SATURDAY, SHIFTS, month_at, weekday_at
from relaycore.skills.clock.query import Almanac, Query

#: These holidays fall on other days in other countries.
_AMERICAN = {"thanksgiving", "mothers_day", "fathers_day", "memorial_day", "labor_day", "independence_day"}
_SECONDS_IN = {"hours": 3600, "minutes": 60, "seconds": 1}


def tell_date(query: Query, almanac: Almanac) -> str:
    language, spot = almanac.language, almanac.spot(query.place)
    today = spot.now.date()
    day, slots, is_a_holiday = almanac.day(query.day, today, query.looks_back)
    parts = almanac.slots(day, spot.now.time()) | {"words": _with_capitals(query.day, language), "where": spot.where}
    if day == today and not (is_a_holiday or "day" in slots):
        return language.say("clock_date_there" if spot.name else "date", **parts)
    if slots & SHIFTS and almanac.sentence(query.day).match("<clock_in>"):
        return language.say("clock_date_to_come", **parts)
    if slots & SHIFTS or not (is_a_holiday or slots & {"day", "weekday"}):
        reply = "clock_that_day"
    else:
        reply = "clock_holiday" if is_a_holiday else "clock_weekday_of" if "day" in slots else "clock_date_of"
    answer = language.say(reply + ("_was" if day < today else "_is"), **parts)
    return f"{answer} {language.say('clock_in_the_us')}" if slots & _AMERICAN else answer


def tell_part(query: Query, almanac: Almanac) -> str:
    """The month, the year, the week, or both the time and the date."""
    spot = almanac.spot(query.place)
    day = almanac.day(query.day, spot.now.date(), query.looks_back).date
    reply = f"clock_{query.topic}" + "_then" * (day != spot.now.date())
    slots = almanac.slots(day, spot.now.time())
    return almanac.language.say(reply, week=day.isocalendar().week, where=spot.where, **slots)


def tell_whether(query: Query, almanac: Almanac) -> str:
    day = almanac.day(query.day, almanac.spot(query.place).now.date(), query.looks_back).date
    claim = almanac.sentence(query.claim)
    if claim.match("<a_weekday> <end>"):
        is_so = weekday_at(claim, 0) == day.weekday()
    elif claim.match("<month_name> <end>"):
        is_so = month_at(claim, 0) == day.month
    elif part := claim.match("<clock_part_of_the_week> <end>"):
        is_so = (day.weekday() >= SATURDAY) == ("weekend" in part.slots)
    else:
        is_so = almanac.day(query.claim, day).date == day
    return f"{almanac.language.say('clock_yes' if is_so else 'clock_no')} {tell_date(query, almanac)}"


def tell_how_long(query: Query, almanac: Almanac) -> str:
    now, language = almanac.now, almanac.language
    moment = _moment(query, almanac)
    seconds = (moment.replace(tzinfo=UTC) - now.astimezone(UTC) - (moment.utcoffset() or timedelta())).total_seconds()
    if not query.at and moment.date() == now.date():
        return language.say("clock_that_is_today", **almanac.slots(now.date()))
    if query.unit in _SECONDS_IN and not (query.at and query.unit == "hours"):
        length = _count(round(abs(seconds) / _SECONDS_IN[query.unit]), query.unit, language)
    elif query.at:
        # As the clock shows it, so that 5:20 and 40 minutes make six.
        length = say_length(abs(seconds + now.second + now.microsecond / 1e6), language)
    else:
        length = _days_between(min(now.date(), moment.date()), max(now.date(), moment.date()), query.unit, language)
    reply = "clock_since" if seconds < 0 else "clock_until"
    if query.at:
        return language.say(f"{reply}_time", length=length, when=say_moment(moment, now, language))
    return language.say(f"{reply}_day", length=length, **almanac.slots(moment.date()))


def tell_days_between(query: Query, almanac: Almanac) -> str:
    language, first = almanac.language, almanac.day(query.first_day, almanac.now.date()).date
    # "From March 5 to the 20th" ends after it begins, but "tomorrow" is still counted from today.
    last, slots, is_a_holiday = almanac.day(query.day, almanac.now.date())
    if last < first and (is_a_holiday or slots & {"day", "weekday"}):
        last = almanac.day(query.day, first).date
    first, last = sorted([first, last])
    length = _days_between(first, last, query.unit, language) if first < last else _count(0, "days", language)
    return language.say(
        "clock_between", length=length, first=almanac.slots(first)["date"], last=almanac.slots(last)["date"]
    )


def tell_days_in(query: Query, almanac: Almanac) -> str:
    """The days of a month or a year, or whether it is a leap year."""
    language, period, today = almanac.language, almanac.sentence(query.day), almanac.now.date()
    slots = found.slots if (found := period.match("<clock_period> <end>")) else {}
    year = year_in(period, *slots["year"]) if "year" in slots else today.year + ("next_year" in slots)
    if not year:
        raise almanac.refusal("clock_unclear_day")
    if query.topic == "leap":
        coming = next(each for each in range(year, year + 9) if calendar.isleap(each))
        return language.say("clock_is_leap" if coming == year else "clock_is_not_leap", year=year, coming=coming)
    if "month" in slots:
        first = date(year, month_at(period, slots["month"][0]), 1)
    elif slots.keys() & {"this_month", "next_month"}:
        first = today + relativedelta(months="next_month" in slots, day=1)
    else:
        return language.say("clock_days_in_year", year=year, count=365 + calendar.isleap(year))
    count = calendar.monthrange(first.year, first.month)[1]
    return language.say("clock_days_in_month", count=count, **almanac.slots(first))


def _moment(query: Query, almanac: Almanac) -> datetime:
    now, looks_back = almanac.now, query.topic == "since"
    times = almanac.times(query.at) if query.at else [time()]
    if query.day or not query.at:
        day = almanac.day(query.day, now.date(), looks_back).date
        if query.at and not date.min.year < day.year < date.max.year:
            raise almanac.refusal("clock_unclear_day")
        return datetime.combine(day, times[0], now.tzinfo)
    # "How long until six" is until the clock next shows it, in whichever half of the day.
    moments = [datetime.combine(now + timedelta(days), at, now.tzinfo) for days in (-1, 0, 1) for at in times]
    return max(each for each in moments if each <= now) if looks_back else min(each for each in moments if each > now)


def _days_between(first: date, last: date, unit: str, language: Language) -> str:
    days, apart = (last - first).days, relativedelta(last, first)
    counts = {
        "weeks": {"weeks": days // 7, "days": days % 7},
        "months": {"months": apart.years * 12 + apart.months, "days": apart.days},
        "years": {"years": apart.years, "months": apart.months, "days": apart.days},
        "sleeps": {"sleeps": days},
    }.get(unit, {"days": days})
    return language.series([_count(count, name, language) for name, count in counts.items() if count])


def _count(count: int, unit: str, language: Language) -> str:
    return language.fill(f"clock_{unit}" + "_one" * (count == 1), count=f"{count:,}")


def _with_capitals(words: str, language: Language) -> str:
    names = {name.lower(): name for name in (*language.calendar.weekdays, *language.calendar.months)}
    return re.sub(r"\w+", lambda word: names.get(word[0], word[0]), words)
