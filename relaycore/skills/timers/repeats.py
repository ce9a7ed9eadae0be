"""The days on which an alarm rings."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, tzinfo
from itertools import islice, takewhile

from relaycore.language.schedules import next_occurrence
from relaycore.language.schedules.repeats import stored_repeat
from relaycore.skills.timers.records import Timer


def occurrences(rule: str, after: datetime) -> Iterator[datetime]:
    """By the wall clock of `after`'s zone."""
    while following := next_occurrence(rule, after):
        yield (after := following)


def rings(alarm: Timer, zone: tzinfo) -> Iterator[datetime]:
    """Each local time at which it is to ring, from the next."""
    if alarm.due:
        yield (first := alarm.due.astimezone(zone))
        if alarm.repeat:
            yield from (each for each in occurrences(alarm.repeat, first) if each.date() not in alarm.skips)


def rings_on(alarm: Timer, day: date, zone: tzinfo) -> bool:
    return any(each.date() == day for each in takewhile(lambda each: each.date() <= day, rings(alarm, zone)))


def weekdays(rule: str, after: datetime) -> set[int]:
    """The days of the week on which a rule falls. Monday is 0."""
    return {each.weekday() for each in islice(occurrences(rule, after), 7)}


def is_weekly(rule: str) -> bool:
    """Whether each week is like the one before, so that the rule is no more than its days of the week."""
    repeat = stored_repeat(rule)
    return repeat.frequency in ("DAILY", "WEEKLY") and repeat.interval == 1


def skipping(alarm: Timer, days: Collection[date], zone: tzinfo) -> Timer | None:
    """The alarm without these days. None if it would never ring again."""
    if not (due := next((each for each in rings(alarm, zone) if each.date() not in days), None)):
        return None
    # Those that lie before its next ringing need not be remembered.
    skips = sorted(day for day in {*alarm.skips, *days} if day > due.date())
    return replace(alarm, due=due.astimezone(UTC), skips=tuple(skips))


def unskipped(alarm: Timer, now: datetime) -> Timer:
    due = next_occurrence(alarm.repeat, now) if alarm.repeat else None
    return replace(alarm, due=due.astimezone(UTC), skips=()) if due else alarm


def less_weekdays(alarm: Timer, dropped: Collection[int], now: datetime) -> Timer | None:
    """A weekly or daily alarm without these days of the week."""
    assert alarm.repeat and now.tzinfo
    kept = frozenset(weekdays(alarm.repeat, now).difference(dropped))
    repeat = replace(stored_repeat(alarm.repeat), frequency="WEEKLY", weekdays=kept).rule
    due = next((each for each in rings(alarm, now.tzinfo) if each.weekday() not in dropped), None)
    return replace(alarm, repeat=repeat, due=due.astimezone(UTC)) if due else None


def rings_before(alarm: Timer, now: datetime) -> Iterator[datetime]:
    """The ringings of its rule that it is to skip before its next."""
    return takewhile(
        lambda each: alarm.due and each < alarm.due, occurrences(alarm.repeat, now) if alarm.repeat else ()
    )
