"""Reads requests about timers in which every word is accounted for. It also decides what overheard talk may do."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from itertools import islice
from typing import Any

from relaycore.household.home import Home
from relaycore.household.signals import TopicsWanted
from relaycore.language import titles
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.schedules import Schedule, find_length, find_schedules, read_length
from relaycore.language.sentence import Found, Sentence
from relaycore.skills.timers import ringing, storing
from relaycore.skills.timers.phrasing import is_a_bare_number, sort_in, split_length, without, without_any
from relaycore.values import ToolCall, Topics

#: Topics: the name of each timer and alarm, of each countdown, and of each that has just rung. A name may be empty.
TIMER, COUNTDOWN, RINGING = "timer", "countdown", "ringing"
_JOINTS_TRIED = 3

#: Each rule that points at a timer which is set, with its tool and that tool's fixed arguments.
_ABOUT_ONE: dict[str, tuple[str, dict[str, Any]]] = {
    "<timers_ask>": ("get_timers", {}),
    "<timers_skip>": ("cancel_timer", {"only_next": True}),
    "<timers_snooze>": ("snooze", {}),
    "<timers_add>": ("change_timer", {"how": "add"}),
    "<timers_take>": ("change_timer", {"how": "take"}),
    "<timers_pause>": ("change_timer", {"how": "pause"}),
    "<timers_resume>": ("change_timer", {"how": "resume"}),
    "<timers_restart>": ("change_timer", {"how": "restart"}),
    "<timers_rename>": ("change_timer", {"how": "rename"}),
    "<timers_move>": ("change_timer", {"how": "set"}),
    "<timers_cancel>": ("cancel_timer", {}),
}


def topics(home: Home, signal: TopicsWanted) -> Iterator[tuple[str, Iterable[str]]]:
    timers = storing.every(home)
    yield TIMER, [each.name for each in timers]
    yield COUNTDOWN, [each.name for each in timers if each.sort == "timer"]
    yield RINGING, [each.name for each in ringing.just_rung(home)]


def read(
    sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar, before: Request | None = None
) -> list[Request]:
    """With `before`, only words that lean on that request, which came earlier in the same utterance."""
    if not (before or topics[TIMER] or sentence.search("<timers_hint>")):
        return []

    def up_to(end: int) -> list[Request]:
        words = trimmed(sentence, end)
        return _like(before, words, topics) if before else one_request(words, now, topics)

    for joint in islice(sentence.search_all("<timers_joint>", sentence.skip("<courtesy>", 0) + 1), _JOINTS_TRIED):
        if joint.end < len(sentence) and (first := up_to(joint.start)):
            more = sentence.after(joint.end)
            if others := read(more, now, topics, grammar, first[-1]) or grammar.requests_in(more, now, topics):
                return first + others
            break
    return up_to(len(sentence))


def trimmed(sentence: Sentence, end: int | None = None) -> Sentence:
    """Up to this word, without the courtesies at either end."""
    end = len(sentence) if end is None else end
    start = sentence.skip("<timers_opening>", 0, end)
    return sentence.alone(sentence.said(start, sentence.skip_back("<timers_closing>", start, end)))


def one_request(words: Sentence, now: datetime, topics: Topics) -> list[Request]:
    if not words or words.search("<timers_other_alarm>"):
        return []
    if topics[RINGING] and whole(words, "<timers_hush>"):
        return [call("stop_ringing")]
    if topics[RINGING] and (found := whole(words, "<timers_more>")):
        return [call("snooze", **slots_of(words, found, "length"))]
    if topics[TIMER] and whole(words, "<timers_cancel_but>"):
        return [Request("timers_no_exceptions", kind="timers.cancel")]
    if request := about_one(words, topics):
        return [request]
    if (found := whole(words, "<timers_ask_loosely>")) and _names_one(words, found, topics):
        return [Request("loose_call", call=ToolCall("get_timers", {"which": words.said(*found.slots["called"])}))]
    if topics[COUNTDOWN] and words.search("<timers_the_one>") and (request := another_timer(words, must_be_told=True)):
        return [request]
    if not words.search("<timers_hint>"):
        return []
    if (request := _new_timer(words, "<timers_just_a_name>")) and request.call and "length" in request.call.arguments:
        return [Request("loose_call", call=request.call)]
    return [request] if (request := _new_timer(words, "<timers_set_timer>")) else _new_alarms(words, now)


def about_one(words: Sentence, topics: Topics, it: str | None = None) -> Request | None:
    """A request about a timer that is set. `it` is the one that the conversation is about, if there is one."""
    for rule, (tool, given) in _ABOUT_ONE.items():
        if not (found := whole(words, rule)):
            continue
        arguments = given | slots_of(words, found, "which", "to", "length")
        if "called" in found.slots:
            if not _names_one(words, found, topics):
                continue
            arguments["which"] = words.said(*found.slots["called"])
        elif found.slots.keys() & {"it", "any"}:
            # "Add five minutes" and "pause it" can only be about a timer. "Cancel it" could be about anything.
            is_plain = "any" in found.slots or given.get("how") in ("pause", "resume") or words.search("<unit>")
            if it is None and not (is_plain and topics[COUNTDOWN]):
                continue
            is_plural = "it" in found.slots and words.search("<timers_all>", *found.slots["it"])
            arguments["which"] = words.said(*found.slots["it"]) if is_plural else it or ""
        if given.get("how") in ("add", "take") and not is_a_length(words.alone(arguments["to"])):
            continue
        return call(tool, **arguments)
    return None


def another_timer(words: Sentence, must_be_told: bool = False) -> Request | None:
    """ "Another one for half an hour". With nothing to lean on, it `must_be_told` to set it."""
    has_length = find_length(words) is not None
    is_meant = has_length and (not must_be_told or words.match("<timers_asks_for_another>"))
    return _new_timer(words, "<timers_another>") if is_meant else None


def alarm_call(schedule: Schedule, **arguments: str) -> Request:
    """A time with no clear hour is kept as the day, and the hour is asked for."""
    is_whole = schedule.has_hour or schedule.problem in ("past", "too_far")
    return call("set_alarm", **{"time" if is_whole else "day": schedule.words}, **arguments)


def call(tool: str, **arguments: Any) -> Request:
    return Request("call", call=ToolCall(tool, {name: value for name, value in arguments.items() if value != ""}))


def whole(words: Sentence, rule: str) -> Found | None:
    return words.match(f"{rule} <end>")


def slots_of(words: Sentence, found: Found, *names: str) -> dict[str, str]:
    return {name: words.said(*found.slots[name]).rstrip("?!") for name in names if name in found.slots}


def is_a_length(words: Sentence) -> bool:
    return read_length(words.text, words.language) is not None or is_a_bare_number(words)


def sleeper_in(words: Sentence, found: Found) -> Mapping[str, str]:
    """Whom an alarm is to wake, as its argument."""
    if "wakes" in found.slots:
        first, last = found.slots["wakes"]
        return {"wakes": words.name(first) if last == first + 1 else words.said(first, last)}
    return {"wakes": words.language.fill("timers_me")} if "rises" in found.slots else {}


def _new_timer(words: Sentence, rule: str) -> Request | None:
    length, rest = split_length(words)
    if not (found := whole(rest, rule)):
        return None
    parts = slots_of(rest, found, "length", "name")
    if "is_bare" in found.slots and not (length or "length" in parts) and len(words) > 1:
        return None
    if "length" in parts and (length or not is_a_bare_number(words.alone(parts["length"]))):
        return None
    return call("set_timer", **{"length": length, **parts})


def _new_alarms(words: Sentence, now: datetime) -> list[Request]:
    if asked := whole(words, "<timers_tell_when>"):
        words = words.alone(words.language.fill("timers_as_an_alarm", **slots_of(words, asked, "time")))
    schedules = find_schedules(words, now, prefers_morning=True)
    rest = without(words, *(span for each in schedules for span in each.spans))
    has_hour = any(each.has_hour and each.seconds is None for each in schedules)
    if has_hour and whole(rest, "<timers_must_wake>"):
        calls = (alarm_call(each, wakes=words.language.fill("timers_me")).call for each in schedules)
        return [Request("loose_call", call=each) for each in calls]
    if not (found := whole(rest, "<timers_set_alarm>")) or ("is_bare" in found.slots and not schedules):
        return []
    is_doubtful = sort_in(words) == "timer" or "needs_hour" in found.slots or found.slots.keys() >= {"is_bare", "name"}
    if is_doubtful and not has_hour:
        return []
    arguments = {**slots_of(rest, found, "name"), **sleeper_in(rest, found)}
    return [alarm_call(each, **arguments) for each in schedules] or [call("set_alarm", **arguments)]


def _like(before: Request, words: Sentence, topics: Topics) -> list[Request]:
    """Words that lean on the request before them: "…and another for ten minutes", "…and the bread timer"."""
    assert before.call
    if before.call.name == "set_timer":
        return [request] if (request := another_timer(words)) else []
    found = whole(words, "<timers_also>")
    if found and "which" in before.call.arguments and (sort_in(words) or is_a_name(words, topics)):
        return [call(before.call.name, **{**before.call.arguments, **slots_of(words, found, "which")})]
    return []


def _names_one(words: Sentence, found: Found, topics: Topics) -> bool:
    return points_at_one(words.alone(words.said(*found.slots["called"])), topics)


def points_at_one(words: Sentence, topics: Topics) -> bool:
    """Whether words that need not hold "timer" or "alarm" may mean one: "the pasta", "the ten minute one"."""
    return bool(topics[TIMER] and words.search("<timers_by_its_time>")) or is_a_name(words, topics)


def is_a_name(words: Sentence, topics: Topics) -> bool:
    """Whether the words are the name of a timer that is set, as "the egg one" may be."""
    name = without_any(words, "<timers_the_one> | <timers_empty>").text
    return bool(name and titles.best(name, dict(enumerate(filter(None, topics[TIMER]))), words.language))
