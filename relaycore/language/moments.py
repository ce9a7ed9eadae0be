"""A moment, put into words: "yesterday at 6:05 PM"."""

from datetime import date, datetime, time

from relaycore.language.pack import Language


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
