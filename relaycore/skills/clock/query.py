"""A question about the time or the date, and what its words for places and days stand for."""

from dataclasses import KW_ONLY, dataclass, replace
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from relaycore.errors import Refusal
from relaycore.language.moments import clock_slots
from relaycore.language.numbers import amount_in
from relaycore.language.pack import Language
from relaycore.language.schedules import read_times_of_day
from relaycore.language.schedules.dates import UnclearTime, date_of, holiday_in
from relaycore.language.sentence import Sentence
from relaycore.language.templates import fold
from relaycore.skills.clock.places import Place, place_named

Topic = Literal[
    "time", "date", "both", "month", "year", "week", "check", "until", "since", "between", "difference", "zone",
    "days_in", "leap", "clock_change",
]  # fmt: skip
_WIDEST_OFFSET_H = 14


@dataclass(frozen=True, repr=False)
class Query:
    """Its parts are in the speaker's words."""

    topic: Topic
    place: str = ""
    #: The place that `place` is compared with, and whose time `at` is. Empty is here.
    origin: str = ""
    _: KW_ONLY
    #: A second place to tell the time of.
    also: str = ""
    day: str = ""
    #: The day to count from, if not today.
    first_day: str = ""
    #: A time of day.
    at: str = ""
    #: How long after now or after `at`, or before if it `looks_back`.
    length: str = ""
    #: What the speaker takes the day to be: "is today Friday".
    claim: str = ""
    #: What to count in, such as "weeks".
    unit: str = ""
    looks_back: bool = False
    #: Which change of the clocks is asked about: 1 for forward, -1 for back, and 0 for either.
    direction: int = 0


class Spot(NamedTuple):
    #: The time there now.
    now: datetime
    #: Empty for here.
    name: str = ""
    #: The name as it follows a time: " in Tokyo".
    where: str = ""


class Day(NamedTuple):
    date: date
    #: The captures of `<date>`, which tell how it was named.
    slots: frozenset[str] = frozenset()
    is_a_holiday: bool = False


@dataclass(frozen=True)
class Almanac:
    """Looks up the parts of a query. It raises a `Refusal` for one that it does not know."""

    now: datetime
    language: Language

    def spot(self, words: str) -> Spot:
        sentence = self.sentence(words)
        if not words or sentence.match("<clock_is_here> <end>"):
            return Spot(self.now)
        if offset := sentence.match("<clock_offset> <end>"):
            hours = abs(amount_in(sentence, *offset.slots["hours"]) or 0)
            if hours <= _WIDEST_OFFSET_H:
                sign = -1 if "minus" in offset.slots or "-" in words else 1
                return self._at(timezone(sign * timedelta(hours=hours)), words, "clock_where")
        if not (place := self.place(words)):
            raise self.refusal("clock_unknown_place", place=words)
        if len(place.offsets(self.now)) > 1:
            raise self.refusal("clock_ask_city", place=place.name)
        name = self.language.fill("clock_most_of", place=place.name) if place.sort == "mostly" else place.name
        return self._at(ZoneInfo(place.zones[0]), name, "clock_in_zone" if place.sort == "zones" else "clock_where")

    def place(self, words: str) -> Place | None:
        sentence = self.sentence(words)
        start = sentence.skip("<clock_before_a_place>", 0)
        name = sentence.said(start, sentence.skip_back("<clock_after_a_zone>", start, len(sentence)))
        pairs = (each.partition("=") for each in self.language.replies["clock_place_names"].split(","))
        own, _, english = next((each for each in pairs if fold(each[0]) == fold(name)), ("", "", name))
        place = place_named(english, self.now)
        return replace(place, name=own.strip()) if place and own else place

    def day(self, words: str, today: date, looks_back: bool = False) -> Day:
        if not words:
            return Day(today)
        try:
            if found := (sentence := self.sentence(words)).match("<date> <end>"):
                # At noon, since the calendar's tomorrow is the next day in the small hours too.
                day = date_of(sentence, found, datetime.combine(today, time(12)), looks_back)
                return Day(day, frozenset(found.slots), holiday_in(found) is not None)
            return Day(date.fromisoformat(words), frozenset({"day"}))
        except (UnclearTime, ValueError):
            raise self.refusal("clock_unclear_day") from None

    def times(self, words: str) -> list[time]:
        if times := read_times_of_day(words, self.language):
            return times
        raise self.refusal("clock_unclear_time")

    def slots(self, day: date, at: time = time()) -> dict[str, object]:
        """What a reply may use to tell a day. Its `date` has the year, unless that is this one."""
        slots = clock_slots(datetime.combine(day, at), self.language)
        reply = "clock_day" if day.year == self.now.year else "clock_day_and_year"
        return slots | {"date": self.language.fill(reply, **slots)}

    def sentence(self, words: str) -> Sentence:
        return Sentence(words, (), self.language)

    def refusal(self, reply: str, /, **slots: object) -> Refusal:
        return Refusal(reply.removeprefix("clock_"), self.language.say(reply, **slots))

    def _at(self, zone: tzinfo, name: str, reply: str) -> Spot:
        return Spot(self.now.astimezone(zone), name, self.language.fill(reply, place=name))
