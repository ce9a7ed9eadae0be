"""Tells the time and the date, here or elsewhere, and counts the days."""

from pathlib import Path

from relaycore.hooks import hookimpl
from relaycore.household.callers import Caller
from relaycore.household.home import Home
from relaycore.household.texts import cleaned
from relaycore.skill import Skill, tool
from relaycore.skills.clock.answers import answer_to
from relaycore.skills.clock.query import Query, Topic
from relaycore.skills.clock.sentences import UNDERSTANDING, WHICH_CITY

#: The most in one argument.
CHARACTERS = 100

_reads = tool(who="anyone", effect="reads", visibility=("model", "app"), request="clock")


@_reads
def get_time(home: Home, caller: Caller, place: str = "", at: str = "", at_place: str = "") -> str:
    """The time in a city, country, US state or zone, or at home. With `at`, such as "15:00": the time there when it is
    that in `at_place`, or at home."""
    return _answer(home, "time", place=place, at=at, origin=at_place)


@_reads
def get_date(home: Home, caller: Caller, day: str = "", place: str = "") -> str:
    """The date and weekday of today, or of a day such as "next Friday", "in 5 days", "Easter" or "2027-03-20"."""
    return _answer(home, "date", day=day, place=place)


@_reads
def count_days(home: Home, caller: Caller, day: str) -> str:
    """How many days there are until a day such as "Christmas" or "2027-03-20", or since it."""
    return _answer(home, "until", day=day)


def _answer(home: Home, topic: Topic, place: str = "", origin: str = "", day: str = "", at: str = "") -> str:
    place, origin, day, at = (cleaned(home, each, CHARACTERS) for each in (place, origin, day, at))
    return answer_to(Query(topic, place, origin, day=day, at=at), home.local_now, home.language)


@hookimpl
def relay_skills() -> list[Skill]:
    return [
        Skill(
            "clock",
            Path(__file__).with_name("languages"),
            tools=[get_time, get_date, count_days],
            questions=[WHICH_CITY],
            internal=[UNDERSTANDING],
        )
    ]
