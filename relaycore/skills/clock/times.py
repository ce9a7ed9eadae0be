"""Answers about the time of day: here, elsewhere, in a while, and between two places."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

from relaycore.language.moments import clock_slots, say_time
from relaycore.language.pack import Language
from relaycore.language.schedules import read_length, say_length
from relaycore.skills.clock.places import zone_name
from relaycore.skills.clock.query import Almanac, Query, Spot


def tell_time(query: Query, almanac: Almanac) -> str:
    language, spot, today = almanac.language, almanac.spot(query.place), almanac.now.date()
    if query.also:
        return " ".join(tell_time(replace(query, place=each, also=""), almanac) for each in (query.place, query.also))
    if query.at and not query.length:
        return _converted(query, spot, almanac)
    if not query.length and not spot.name:
        return language.say("time", **clock_slots(spot.now, language))
    if not query.length:
        return language.say("clock_time_there", time=_clock(spot.now, today, almanac), where=spot.where)
    if (seconds := read_length(query.length, language)) is None:
        raise almanac.refusal("clock_unclear_time")
    step = timedelta(seconds=-seconds if query.looks_back else seconds)
    if query.at:
        return _counted_from(almanac.times(query.at), step, today, language)
    then = spot.now.astimezone(UTC) + step
    return language.say(
        "clock_time_ago" if query.looks_back else "clock_time_to_come",
        length=say_length(seconds, language),
        time=_clock(then.astimezone(spot.now.tzinfo), today, almanac),
        where=spot.where,
    )


def tell_difference(query: Query, almanac: Almanac) -> str:
    spot, origin = almanac.spot(query.place), almanac.spot(query.origin)
    if not (spot.name or origin.name):
        raise almanac.refusal("clock_no_place")
    return _difference(spot, origin, almanac) if spot.name else _difference(origin, spot, almanac)


def tell_zone(query: Query, almanac: Almanac) -> str:
    language, spot = almanac.language, almanac.spot(query.place)
    named = spot._replace(name=spot.name or language.fill("clock_this_house"))
    if name := zone_name(spot.now):
        zone = language.say("clock_zone", place=named.name, zone=name)
    else:
        zone = _difference(named, Spot(spot.now.astimezone(UTC), str(UTC)), almanac)
    return f"{zone} {tell_time(Query('time', query.place), almanac)}" if spot.name else zone


def tell_clock_change(query: Query, almanac: Almanac) -> str:
    spot = almanac.spot(query.place)
    noons = (spot.now.replace(hour=12) + timedelta(days) for days in range(-1 if spot.now.hour < 12 else 0, 367))
    for before, after in pairwise(noons):
        moved = (after.utcoffset() or timedelta()) - (before.utcoffset() or timedelta())
        if moved and moved * query.direction >= timedelta():
            return almanac.language.say(
                "clock_goes_forward" if moved > timedelta() else "clock_goes_back",
                length=say_length(abs(moved.total_seconds()), almanac.language),
                where=spot.where,
                **almanac.slots(after.date()),
            )
    return almanac.language.say("clock_stays", where=spot.where or almanac.language.fill("clock_here"))


def _counted_from(times: list[time], step: timedelta, today: date, language: Language) -> str:
    """With no half of the day given, none is told."""
    given = datetime.combine(today, times[0])
    return language.say(
        "clock_before" if step < timedelta() else "clock_after",
        length=say_length(abs(step.total_seconds()), language),
        given=say_time(given.time(), language, with_half=len(times) == 1),
        time=say_time((given + step).time(), language, with_half=len(times) == 1),
    )


def _converted(query: Query, spot: Spot, almanac: Almanac) -> str:
    origin, here = almanac.spot(query.origin), almanac.language.fill("clock_here")
    today = origin.now.date()
    given = datetime.combine(almanac.day(query.day, today).date, almanac.times(query.at)[0], origin.now.tzinfo)
    if not date.min.year < given.year < date.max.year:
        raise almanac.refusal("clock_unclear_day")
    then = given.astimezone(spot.now.tzinfo)
    ending = "_next_day" if then.date() > given.date() else "_day_before" if then.date() < given.date() else ""
    return almanac.language.say(
        f"clock_converted{ending}",
        given=_clock(given, today, almanac),
        origin=origin.where or here,
        time=_clock(then, then.date(), almanac),
        where=spot.where or here,
    )


def _difference(spot: Spot, origin: Spot, almanac: Almanac) -> str:
    language = almanac.language
    ahead = (spot.now.replace(tzinfo=None) - origin.now.replace(tzinfo=None)).total_seconds()
    return language.say(
        "clock_ahead" if ahead > 0 else "clock_behind" if ahead < 0 else "clock_same_time",
        place=spot.name,
        length=say_length(abs(ahead), language),
        origin=origin.name or language.fill("clock_us"),
    )


def _clock(moment: datetime, today: date, almanac: Almanac) -> str:
    """The time, with its day if that is not today."""
    clock = say_time(moment.time(), almanac.language, with_half=True)
    if not (days := abs((moment.date() - today).days)):
        return clock
    return almanac.language.fill(
        "clock_on_weekday" if days < 7 else "clock_on_date", time=clock, **almanac.slots(moment.date())
    )
