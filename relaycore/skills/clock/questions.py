"""Reads a question about the time or the date.

Its parts may stand anywhere, so they are lifted out first. What is left must then be a plain question: of "In Tokyo,
what day is it tomorrow?" that is "what day is it".
"""

from dataclasses import replace
from datetime import datetime
from typing import get_args

from relaycore.language.sentence import Found, Sentence
from relaycore.skills.clock.query import Almanac, Query, Topic

_COUNTED_IN = ("seconds", "minutes", "hours", "days", "sleeps", "weeks", "months", "years")
#: Nobody asks the time in more words than this.
_MOST_WORDS = 30


def query_in(sentence: Sentence, now: datetime, is_sure: bool = False) -> Query | None:
    """If it `is_sure` that the words are about the clock, they need not be put as a question."""
    start = sentence.skip("<courtesy>", 0)
    end = sentence.skip_back("<sign_off> | <clock_closing>", start, len(sentence))
    if end - start > _MOST_WORDS or not sentence.search("<clock_topic>", start, end):
        return None
    lead = sentence.match("<clock_lead>", start, end)
    words = sentence.alone(sentence.said(lead.end if lead else start, end).rstrip("?!"))
    return (
        _count(words)
        or _sum(words)
        or _comparison(words)
        or _check(words)
        or _reading(words, now, is_sure or bool(lead))
    )


def amended(query: Query, sentence: Sentence, now: datetime) -> Query | None:
    """The question again with another place or day, for "And in Paris?" or "What about tomorrow?"."""
    found = sentence.match("<courtesy>* [<clock_follow_up>] {part:<word> ...} <courtesy>* <end>")
    part = sentence.alone(_said(sentence, found, "part").rstrip("?!") if found else "")
    if query.topic in ("until", "since"):
        return _with_its_time(replace(query, day="", at=""), part, 0)
    if query.topic == "time" and (later := part.match("<clock_later> <end>")):
        return replace(query, at="", length=_said(part, later, "length"), looks_back="ago" in later.slots)
    if query.topic in ("date", "check") and (day := part.match("<clock_on_a_day> <end>")):
        return Query("date", query.place, day=_day_words(part, day))
    found = part.match("[{sure:<clock_in>}] <clock_a_place> <end>")
    if found and query.topic in ("time", "date", "both", "difference", "zone"):
        place = _said(part, found, "place")
        is_here = part.alone(place).match("<clock_is_here> <end>")
        return (
            replace(query, place=place, also="")
            if is_here or _is_a_place(part, place, now, "sure" in found.slots)
            else None
        )
    return None


def _count(words: Sentence) -> Query | None:
    """ "How many days until Christmas?", "How many days are in March?"."""
    if found := words.match("<clock_asks_days_in> <end>"):
        return Query("leap" if "leap" in found.slots else "days_in", day=_said(words, found, "period"))
    if not (found := words.match("<clock_asks_how_long>")):
        return None
    unit = next((each for each in _COUNTED_IN if each in found.slots), "")
    if "between" in found.slots:
        first = words.match("<date>", found.end)
        joint = first and words.match("<clock_up_to>", first.end)
        last = joint and words.match("<date> <end>", joint.end)
        if not (first and last):
            return None
        return Query(
            "between", day=words.said(last.start, last.end), first_day=words.said(first.start, first.end), unit=unit
        )
    if "left_in" in found.slots:
        period = words.match("<clock_this_period> <end>", found.end)
        ending = "clock_end_of_year" if period and "year" in period.slots else "clock_end_of_month"
        return Query("until", day=words.language.fill(ending), unit=unit) if period else None
    return _with_its_time(Query("since" if "since" in found.slots else "until", unit=unit), words, found.end)


def _sum(words: Sentence) -> Query | None:
    """ "What's 20 minutes after 6:50?"."""
    if not (words.search("<unit>") and (found := words.match("<clock_asks_sum> <end>"))):
        return None
    return Query(
        "time", at=_said(words, found, "at"), length=_said(words, found, "length"), looks_back="ago" in found.slots
    )


def _with_its_time(query: Query, words: Sentence, start: int) -> Query | None:
    found = words.match("<clock_a_moment> <clock_now>* <end>", start)
    if not found or not found.slots.keys() & {"on", "at"}:
        return None
    return replace(query, day=_said(words, found, "on"), at=_said(words, found, "at"))


def _comparison(words: Sentence) -> Query | None:
    """ "How far ahead is Tokyo?", "What time zone is Denver in?"."""
    if not words.search("<clock_compares>"):
        return None
    for topic, template in (
        ("difference", "<clock_asks_difference> <clock_now>* <end>"),
        ("zone", "<clock_asks_zone> <clock_now>* <end>"),
    ):
        if found := words.match(template):
            place, origin = _said(words, found, "place"), _said(words, found, "origin")
            return Query("zone" if topic == "zone" else "difference", _without_ending(place), origin)
    return None


def _check(words: Sentence) -> Query | None:
    """ "Is today Friday?", "Is Christmas on a Saturday?"."""
    if not words.match("<clock_claims>"):
        return None
    if words.match("<clock_asks_which_weekday> <end>"):
        return Query("date")
    if not (found := words.match("<clock_asks_whether> <end>")):
        return None
    day, claim = _said(words, found, "on"), _said(words, found, "claim")
    return Query("check", _said(words, found, "place"), day=day, claim=claim, looks_back="was" in found.slots)


def _reading(words: Sentence, now: datetime, is_asked: bool) -> Query | None:
    if words.match("<clock_agenda>"):
        return None
    query = Query("time", looks_back=words.search("<clock_was>") is not None)
    if later := words.search("<clock_later>"):
        length = _said(words, later, "length")
        query, words = replace(query, length=length, looks_back="ago" in later.slots), _without(words, later)
    elif day := words.search("<clock_on_a_day>"):
        query, words = replace(query, day=_day_words(words, day)), _without(words, day)
    given = words.search("<clock_given>")
    if given:
        query = replace(query, at=_said(words, given, "at"), origin=_said(words, given, "origin"))
        words = _without(words, given)

    if not (found := words.match("<clock_asks_conversion> <end>" if given else "<clock_asks> <end>")):
        return None
    topic: Topic = next((each for each in get_args(Topic) if each in found.slots), "time")
    place = _said(words, found, "place")
    query = replace(query, topic=topic, place=_without_ending(place), also=_said(words, found, "also"))
    query = replace(query, direction=("forward" in found.slots) - ("backward" in found.slots))
    if given and not place and "unsaid_side" in given.slots and "given" not in given.slots:
        # "What is 3 pm in London?" starts from here.
        query = replace(query, place=query.origin, origin="")
    # Only a place that is known can stand without "in": "the London time", but not "the cooking time".
    names = (
        [query.place] * ("bare" in found.slots)
        + [query.also] * bool(query.also)
        + [query.origin] * bool(given and "bare" in given.slots)
    )
    if not all(_is_a_place(words, name, now, is_after_in=False) for name in names):
        return None
    return query if _is_whole(query, found, is_asked) else None


def _is_whole(query: Query, found: Found, is_asked: bool) -> bool:
    """Whether the parts make a question that can be answered."""
    if "needs_day" in found.slots and not query.day:
        return False
    if "needs_part" in found.slots and not (query.day or query.length or query.place):
        return False
    if "no_question" in found.slots and not (is_asked or query.place):
        return False
    if query.also and not (query.topic == "time" and query.place):
        return False
    if query.at:
        return bool(query.place or query.origin) and not query.length
    if query.topic == "time":
        # "What time is it tomorrow?" is about some event.
        return not query.day and not (query.looks_back and not query.length)
    return not query.length and not (query.looks_back and not query.day)


def _is_a_place(words: Sentence, name: str, now: datetime, is_after_in: bool) -> bool:
    place = words.alone(name)
    if place.match("(<clock_is_here> | <clock_offset>) <end>") or Almanac(now, words.language).place(name):
        return not place.match("<known> <end>")
    return is_after_in and place.match("<likely_name>") is not None


def _day_words(words: Sentence, found: Found) -> str:
    if "owner" in found.slots:
        return words.language.vocabulary.possessive.sub("", _said(words, found, "owner")).removesuffix("s")
    return _said(words, found, "on")


def _without_ending(name: str) -> str:
    """ "London" of "London's time"."""
    return name[:-2] if name[-2:-1] in ("'", "’") else name


def _without(words: Sentence, found: Found) -> Sentence:
    return words.alone(words.replacing(found.start, found.end, ""))


def _said(words: Sentence, found: Found, slot: str) -> str:
    return words.said(*found.slots[slot]).rstrip("?!") if slot in found.slots else ""
