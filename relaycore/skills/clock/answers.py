"""Which function answers each topic."""

from collections.abc import Callable
from datetime import datetime

from relaycore.language.pack import Language
from relaycore.skills.clock import days, times
from relaycore.skills.clock.query import Almanac, Query, Topic

_ANSWERS: dict[Topic, Callable[[Query, Almanac], str]] = {
    "time": times.tell_time,
    "difference": times.tell_difference,
    "zone": times.tell_zone,
    "date": days.tell_date,
    "both": days.tell_part,
    "month": days.tell_part,
    "year": days.tell_part,
    "week": days.tell_part,
    "check": days.tell_whether,
    "until": days.tell_how_long,
    "since": days.tell_how_long,
    "between": days.tell_days_between,
    "clock_change": times.tell_clock_change,
    "days_in": days.tell_days_in,
    "leap": days.tell_days_in,
}


def answer_to(query: Query, now: datetime, language: Language) -> str:
    """Raises a `Refusal` if a place or a day is not known."""
    return _ANSWERS[query.topic](query, Almanac(now, language))
