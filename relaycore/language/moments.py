"""A moment, put into words: "yesterday at 6:05 PM"."""

from datetime import date, datetime, time

from relaycore.language.pack import Language

#: Up to this many days away, the name of a weekday tells which day is meant.
_WEEKDAY_IS_ENOUGH = 6
#: Beyond this many days, a date without its year could be taken for the one just past.
_DATE_IS_ENOUGH = 300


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
        "year": moment.year,
    }


def say_moment(moment: datetime, now: datetime, language: Language) -> str:
    """ "at 6:05 PM", "yesterday at 6:05 PM", "on Monday, March 15 at 6:05 PM", in the time zone of `now`."""
    local = moment.astimezone(now.tzinfo)
    return language.fill(f"at_{_distance(local.date(), now.date())}", **clock_slots(local, language))


def say_date(day: date, today: date, language: Language) -> str:
    """ "today", "on Friday", "on Saturday, March 20"."""
    return language.fill(f"on_{_distance(day, today)}", **clock_slots(datetime.combine(day, time()), language))


def _distance(day: date, today: date) -> str:
    """The ending of the reply that says enough to tell this day from any other."""
    days = (day - today).days
    if abs(days) > _WEEKDAY_IS_ENOUGH:
        return "date" if abs(days) <= _DATE_IS_ENOUGH else "date_and_year"
    return {0: "today", 1: "tomorrow", -1: "yesterday"}.get(days, "weekday")


def say_time(moment: time, language: Language, with_half: bool = False) -> str:
    slots = clock_slots(datetime.combine(date.min, moment), language)
    return language.replies["time_with_half" if with_half else "time_of_day"].format(**slots)


def say_day(day: date, today: date, language: Language) -> str:
    reply = {0: "day_today", 1: "day_tomorrow"}.get((day - today).days, "day_other")
    return language.replies[reply].format(weekday=language.calendar.weekdays[day.weekday()])
