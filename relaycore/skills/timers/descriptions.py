"""Reads the words by which people point at a timer: "the egg one", "Leo's alarm for tomorrow", "all of them"."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from relaycore.household import people, texts
from relaycore.household.home import Home
from relaycore.language import titles
from relaycore.language.schedules import Schedule, find_length, find_schedule
from relaycore.language.sentence import Sentence
from relaycore.skills.timers import repeats
from relaycore.skills.timers.phrasing import sort_in, without, without_any
from relaycore.skills.timers.records import Sort, Timer

_LONGEST = 200
#: The rules for a place among several, each with its index.
_PLACES = {"<timers_first>": 0, "<timers_second>": 1, "<timers_third>": 2, "<timers_last>": -1}
#: The hours that people may mean by each part of the day.
_PARTS = {"<morning>": range(12), "<afternoon>": range(12, 24), "<evening>": range(16, 24)}
#: The rules for a stretch of days, each with the weekdays of its first and last, from this week's Monday.
_STRETCHES = {"<timers_this_week>": (0, 6), "<timers_next_week>": (7, 13), "<timers_this_weekend>": (5, 6)}


@dataclass(frozen=True)
class Description:
    id: str | None = None
    sort: Sort | None = None
    is_plural: bool = False
    is_own: bool = False
    is_next: bool = False
    place: int | None = None
    #: The id of a member who was named.
    member: str | None = None
    name: str = ""
    #: Its length, or about how long it has left.
    seconds: float | None = None
    left: float | None = None
    #: The hours of the day in which it may ring, and the minute.
    hours: frozenset[int] = frozenset()
    minute: int | None = None
    #: Particular days, or those of every week.
    days: tuple[date, ...] = ()
    weekdays: frozenset[int] = frozenset()
    #: Whether it has words of a time that were not understood.
    is_unclear: bool = False

    @property
    def is_general(self) -> bool:
        """Whether it is no more than "it" or "my timer"."""
        return self == Description(sort=self.sort, is_own=self.is_own)

    def fits(self, home: Home, timer: Timer) -> bool:
        """By all but its name and its place, which are judged against the other timers'."""
        zone, member = home.policy.zone, people.by_id(home, self.member)
        at = (timer.due or timer.rang_at or home.now).astimezone(zone)
        own_weekdays = repeats.weekdays(timer.repeat, home.local_now) if timer.repeat else {at.weekday()}
        return (
            not self.is_unclear
            and self.id in (None, timer.id)
            and self.sort in (None, timer.sort)
            and self.seconds in (None, timer.seconds, timer.seconds + timer.added)
            and (self.left is None or abs(timer.time_left(home.now).total_seconds() - self.left) < 60)
            and self.minute in (None, at.minute)
            and (not self.hours or at.hour in self.hours)
            and (not member or not set(timer.owners).isdisjoint(member.ids))
            and (not self.days or any(repeats.rings_on(timer, day, zone) for day in self.days))
            and (not self.weekdays or bool(timer.due and self.weekdays & own_weekdays))
        )


def describe(home: Home, words: str, names: list[str]) -> Description:
    """`names` are the timers' own. One of them is taken as it stands, though it be "second batch" or "Leo's bath"."""
    if texts.is_id(words := texts.cleaned(home, words, _LONGEST)):
        return Description(id=words)
    sentence = Sentence(words, people.all_names(home), home.language)
    described = Description(
        sort=sort_in(sentence),
        is_plural=bool(sentence.search("<timers_all>")),
        is_own=bool(sentence.search("<timers_own>")),
    )
    bare = _name_in(sentence)
    if bare and any(
        titles.same(bare, without_any(sentence.alone(name), "<timers_empty>").text, home.language) for name in names
    ):
        return replace(described, name=bare)
    place = next((index for rule, index in _PLACES.items() if sentence.search(rule)), None)
    described = replace(described, place=place, is_next=bool(sentence.search("<timers_next>")))
    rest = without_any(sentence, " | ".join([*_PLACES, "<timers_next>", "<timers_the_one>"]))
    for rule, (first, last) in _STRETCHES.items():
        if rest.search(rule):
            monday = home.local_now.date() - timedelta(home.local_now.weekday())
            described = replace(described, days=tuple(monday + timedelta(each) for each in range(first, last + 1)))
            rest = without_any(rest, rule)
    if length := find_length(rest):
        is_left = rest.match("<timers_by_what_is_left>", length.span[1])
        described = replace(described, left=length.seconds) if is_left else replace(described, seconds=length.seconds)
        rest = without(rest, length.span)
    if rest.search("<timers_range> <timers_a_time>"):
        return replace(described, is_unclear=True)
    rest = _as_a_time(without_any(rest, "<timers_hides_a_time>"))
    if schedule := find_schedule(rest, home.local_now, prefers_morning=True):
        described, rest = _timed(home, described, schedule, rest), without(rest, *schedule.spans)
    if (found := rest.search("<possessive> | <known>")) and (member := home.id_of(rest.name(found.start))):
        described, rest = replace(described, member=member), without(rest, (found.start, found.end))
    return replace(described, name=_name_in(rest))


def _name_in(sentence: Sentence) -> str:
    return without_any(without_any(sentence, "<timers_the_one>"), "<timers_empty>").text


def _as_a_time(sentence: Sentence) -> Sentence:
    """With the words that only here name a time put as they are elsewhere: "tomorrow's", "the morning alarm"."""
    for rule in ("timers_owning_day", "timers_bare_part", "timers_bare_repeat", "timers_bare_clock"):
        if found := sentence.search(f"<{rule}>"):
            words = sentence.language.vocabulary.possessive.sub("", sentence.said(*found.slots["words"]))
            sentence = sentence.alone(
                sentence.replacing(found.start, found.end, sentence.language.fill(rule, words=words))
            )
    return sentence


def _timed(home: Home, described: Description, schedule: Schedule, sentence: Sentence) -> Description:
    words, now = sentence.alone(schedule.words), home.local_now
    part = frozenset(hour for rule, hours in _PARTS.items() if words.search(rule) for hour in hours)
    if schedule.problem == "past" and not schedule.has_hour and words.search("<today>"):
        return replace(described, days=(now.date(),), hours=part)
    if not schedule.at:
        return replace(described, is_unclear=True)
    if schedule.repeat:
        described = replace(described, weekdays=frozenset(repeats.weekdays(schedule.repeat, now)))
    elif words.search("<timers_a_day>"):
        described = replace(described, days=(schedule.at.date(),))
    if not schedule.has_hour:
        return replace(described, hours=part)
    hour = schedule.at.hour
    hours = {hour} if part or hour > 12 else {hour, (hour + 12) % 24}
    return replace(described, hours=frozenset(hours), minute=schedule.at.minute)
