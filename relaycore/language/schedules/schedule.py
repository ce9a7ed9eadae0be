"""When something is to happen, as it was understood."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from relaycore.language.moments import say_date, say_moment
from relaycore.language.pack import Language
from relaycore.language.schedules.repeats import say_repeat, stored_repeat
from relaycore.language.schedules.spans import Span
from relaycore.language.sentence import Sentence

#: A year, with room for a leap day.
_FARTHEST = timedelta(days=366)

Problem = Literal["unclear", "past", "too_far"]


@dataclass(frozen=True)
class Schedule:
    #: The first moment. None if there is a problem.
    at: datetime | None = None
    #: The rule to store, if it repeats.
    repeat: str | None = None
    #: If not, the hour of `at` is only the usual one for that day, or for that part of it.
    has_hour: bool = False
    has_day: bool = False
    #: Whether a part of the day was named, such as the morning.
    has_part: bool = False
    #: The length, if it was said as one: "in ten minutes".
    seconds: float | None = None
    problem: Problem | None = None
    #: Where its words stand in the sentence.
    spans: tuple[Span, ...] = ()
    words: str = field(default="", repr=False)

    @property
    def argument(self) -> str:
        """Text for a tool, from which `read_schedule` gives the same schedule."""
        if self.at is None or not self.has_hour:
            return self.words
        if self.seconds is not None:
            return f"PT{round(self.seconds)}S"
        return self.repeat or self.at.isoformat(timespec="seconds")

    def rest(self, sentence: Sentence, start: int = 0, end: int | None = None) -> str:
        """These words of the sentence, without those of the time."""
        end = len(sentence) if end is None else end
        edges = [start, *(min(max(edge, start), end) for span in self.spans for edge in span), end]
        return " ".join(filter(None, map(sentence.said, edges[::2], edges[1::2])))


def is_too_far(moment: datetime, now: datetime) -> bool:
    return moment.date() - now.date() > _FARTHEST


def say_schedule(schedule: Schedule, now: datetime, language: Language) -> str:
    """ "tomorrow at 6:15 AM", "every other Monday at 9:00 AM, starting on Monday, March 15"."""
    if schedule.at is None:
        return schedule.words
    moment = say_moment(schedule.at, now, language)
    if not schedule.repeat:
        return moment
    repeat, words = stored_repeat(schedule.repeat), say_repeat(schedule.repeat, language)
    days_between = {"DAILY": 1, "WEEKLY": 7}.get(repeat.frequency, _FARTHEST.days)
    is_plain = repeat.interval == 1 and not repeat.step and (schedule.at.date() - now.date()).days <= days_between
    first = moment if repeat.step else say_date(schedule.at.date(), now.date(), language)
    return words if is_plain else language.fill("repeats_from", repeat=words, moment=first)
