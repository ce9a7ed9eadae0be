"""From the pieces of a time to how it repeats: "every other week", "on Mondays", "until Friday"."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from relaycore.language.schedules.clocks import DAY
from relaycore.language.schedules.dates import UnclearTime, date_of, holiday_in, weekday_at, whole_number
from relaycore.language.schedules.lengths import days_in, length_of, seconds_in
from relaycore.language.schedules.pieces import Kind, Piece
from relaycore.language.schedules.repeats import LAST, SCHOOL_NIGHTS, WORKING_DAYS, Repeat

Pieces = Mapping[Kind, Piece]

#: By the captures of `<all_weekdays>`.
_WEEKDAYS = {
    "working_days": WORKING_DAYS,
    "weeknights": WORKING_DAYS,
    "school_nights": SCHOOL_NIGHTS,
    "weekend": frozenset({5, 6}),
}
#: By the captures of `<every_so_often>`.
_FREQUENCIES = {
    "minutely": "MINUTELY",
    "hourly": "HOURLY",
    "days": "DAILY",
    "weeks": "WEEKLY",
    "fortnights": "WEEKLY",
    "months": "MONTHLY",
    "month_day": "MONTHLY",
    "weekday": "MONTHLY",
    "years": "YEARLY",
    "yearly": "YEARLY",
}
_LONGEST_INTERVAL = 9999


def repeats(pieces: Pieces) -> bool:
    weekdays, day = pieces.get("weekdays"), pieces.get("date")
    return "every" in pieces or bool((weekdays and weekdays.has("<recurs>")) or (day and "monthly" in day.found.slots))


def repeat_of(pieces: Pieces, day: date | None, minutes: int, is_timed: bool, now: datetime) -> Repeat:
    """The repeat that begins on `day` or else at once, at so many `minutes` after midnight."""
    frequency, interval = _frequency(pieces)
    if not 0 < interval <= _LONGEST_INTERVAL:
        raise UnclearTime
    first = day or now.date()
    if "start" in pieces and "date" in pieces and (start := pieces["start"]).has("<date>"):
        first = max(first, date_of(start.sentence, start.found, now))
    repeat = Repeat(datetime.combine(first, time()) + timedelta(minutes=minutes), frequency, interval)
    if repeat.step:
        if pieces.keys() & {"weekdays", "except"}:
            raise UnclearTime
        if not is_timed and first == now.date():
            repeat = replace(repeat, start=now.replace(tzinfo=None, microsecond=0) + repeat.step)
    elif frequency in ("MONTHLY", "YEARLY"):
        repeat = _by_the_month(repeat, pieces, day, now)
    elif frequency == "WEEKLY" or pieces.keys() & {"weekdays", "except"}:
        repeat = _by_the_week(repeat, pieces, day or first, is_after_midnight=minutes >= DAY)
    # It starts with its first occurrence, since "every other" counts from there.
    begins = replace(repeat, interval=interval if repeat.step else 1).next_after(now)
    repeat = replace(repeat, start=datetime.combine(begins.date(), repeat.start.time())) if begins else repeat
    return replace(repeat, until=_last_day(pieces["ending"], repeat, now)) if "ending" in pieces else repeat


def _frequency(pieces: Pieces) -> tuple[str, int]:
    if not (every := pieces.get("every")):
        weekdays = pieces.get("weekdays")
        return ("WEEKLY", 1 + ("other" in weekdays.found.slots)) if weekdays else ("MONTHLY", 1)
    slots = every.found.slots
    if "duration" in slots:
        minutes, seconds = divmod(round(seconds_in(every.sentence, *slots["duration"]) or 0), 60)
        if seconds:
            raise UnclearTime
        return ("MINUTELY", minutes) if minutes % 60 else ("HOURLY", minutes // 60)
    count = whole_number(every.sentence, every.found, "count") if "count" in slots else 1 + ("other" in slots)
    frequency = next(frequency for slot, frequency in _FREQUENCIES.items() if slot in slots)
    return frequency, count * (1 + ("fortnights" in slots))


def _by_the_week(repeat: Repeat, pieces: Pieces, day: date, is_after_midnight: bool) -> Repeat:
    if repeat.frequency == "DAILY" and repeat.interval > 1:
        raise UnclearTime
    days = frozenset(range(7) if repeat.frequency == "DAILY" else [day.weekday()])
    if "weekdays" in pieces:
        days = _weekdays_in(pieces["weekdays"])
    if "except" in pieces:
        days -= _weekdays_in(pieces["except"])
    if not days:
        raise UnclearTime
    return replace(repeat, frequency="WEEKLY", weekdays=frozenset((each + is_after_midnight) % 7 for each in days))


def _weekdays_in(piece: Piece) -> frozenset[int]:
    sentence, days = piece.sentence, set[int]()
    for found in sentence.search_all("<all_weekdays>", piece.found.start, piece.end):
        if "first" in found.slots:
            first = weekday_at(sentence, found.slots["first"][0])
            last = weekday_at(sentence, found.slots["last"][0]) if "last" in found.slots else first
            days.update((first + step) % 7 for step in range((last - first) % 7 + 1))
        else:
            days.update(*(each for slot, each in _WEEKDAYS.items() if slot in found.slots))
    return frozenset(days)


def _by_the_month(repeat: Repeat, pieces: Pieces, day: date | None, now: datetime) -> Repeat:
    if pieces.keys() & {"weekdays", "except"}:
        raise UnclearTime
    for piece in filter(None, (pieces.get("every"), pieces.get("date"))):
        slots = piece.found.slots
        holiday = holiday_in(piece.found) if piece.kind == "date" else None
        if holiday and holiday(now.year).timetuple()[1:3] != holiday(now.year + 1).timetuple()[1:3]:
            # Such a rule as Easter's cannot be stored.
            raise UnclearTime
        if "weekday" in slots and "day" not in slots:
            if repeat.frequency == "YEARLY" or not slots.keys() & {"nth", "final"}:
                raise UnclearTime
            nth = LAST if "final" in slots else whole_number(piece.sentence, piece.found, "nth")
            return replace(repeat, nth=nth, weekdays=frozenset([weekday_at(piece.sentence, slots["weekday"][0])]))
        if "final" in slots:
            return replace(repeat, day=LAST)
        if "month_day" in slots:
            if not 0 < (number := whole_number(piece.sentence, piece.found, "month_day")) <= 31:
                raise UnclearTime
            return replace(repeat, day=number)
        if "day" in slots and "month" not in slots:
            # In April, "the 31st of every month" begins on the 30th.
            start = repeat.start if "start" in pieces else datetime.combine(now, repeat.start.time())
            return replace(repeat, start=start, day=whole_number(piece.sentence, piece.found, "day"))
        if "yearly" in slots and not day:
            raise UnclearTime
    return replace(repeat, day=repeat.start.day)


def _last_day(ending: Piece, repeat: Repeat, now: datetime) -> date | None:
    sentence, slots = ending.sentence, ending.found.slots
    if "until" in slots:
        return date_of(sentence, ending.found, now)
    if "week" in slots:
        return now.date() + timedelta(6 - now.weekday())
    if "lasting" not in slots:
        return None
    seconds = length_of(sentence, ending.found) or days_in(ending.found) * 86_400
    # The whole of its last day is kept, so that a course of pills is never cut short.
    return (repeat.start + timedelta(seconds=seconds) - (repeat.step or timedelta(1))).date()
