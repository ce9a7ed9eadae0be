"""Reads the requests that look for reminders: to list them, ask after one, move one, or cancel some."""

from datetime import datetime
from typing import Any

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.names import same_names
from relaycore.language.schedules import find_schedule
from relaycore.language.sentence import Sentence
from relaycore.skills.reminders.listing import REMINDED
from relaycore.values import Prompt, ToolCall, Topics

#: The intent of "cancel that reminder", which may be one that was just set or one that was just heard.
CANCEL_THAT = "cancel_that_reminder"


def read(sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    if both := _for_each_sort(sentence, now, topics, grammar):
        return both
    start = sentence.skip("<courtesy> | <correction>", 0)
    end = sentence.skip_back("<reminders_sign_off>", start, len(sentence))
    if another := sentence.search("<another_request>", min(start + 1, end), end):
        rest = grammar.requests_in(sentence.after(another.end), now, topics)
        end = another.start if rest else end
    request = _request(sentence, start, end, now, topics)
    return [request, *(rest if another else [])] if request else []


def find_reading(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """For free wording that has been taken for listing reminders, or asking after one."""
    if sentence.search("<reminders_recalls>"):
        return []
    return [_asking(sentence, 0, sentence.skip_back("<reminders_sign_off>", 0, len(sentence)), prompt.now)]


def find_cancelling(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if not sentence.search("<reminders_may_cancel>"):
        return []
    return [_cancelling(sentence, 0, sentence.skip_back("<reminders_sign_off>", 0, len(sentence)), prompt.now)]


def _for_each_sort(sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    """ "Cancel my alarms and reminders" is two requests."""
    if not (found := sentence.search("<reminders_two_sorts>")):
        return []
    halves = (sentence.replacing(found.start, found.end, sentence.said(*found.slots[x])) for x in ("first", "second"))
    first, second = (grammar.requests_in(sentence.alone(each), now, topics) for each in halves)
    return first + second if all(each.call for each in first + second) and first and second else []


def _request(sentence: Sentence, start: int, end: int, now: datetime, topics: Topics) -> Request | None:
    if sentence.match("<reminders_cancels_that> <end>", start, end):
        return Request(CANCEL_THAT)
    if sentence.match("<reminders_cancels>", start, end):
        request = _cancelling(sentence, start, end, now)
    elif found := sentence.match("<reminders_moves> <end>", start, end):
        first, last = found.slots.get("when", (end, end))
        when = {"when": sentence.said(first, last)} if first < last else {}
        return _call("move_reminder", described(sentence, now, start, found.slots["which"][1]) | when)
    elif sentence.match("<reminders_asks>", start, end):
        request = _asking(sentence, start, end, now)
    else:
        return None
    return _about_a_message(request.call, sentence, topics) or request if request.call else request


def _about_a_message(call: ToolCall, sentence: Sentence, topics: Topics) -> Request | None:
    """ "Remind Leo to floss" left a message. Unless he has a reminder too, that is what "Leo's reminder" means."""
    name, is_a_question = call.arguments.get("recipient", ""), call.arguments.get("fallen_due")
    if not name:
        is_sent = is_a_question and not topics[REMINDED] and sentence.search("<reminders_sent>")
        return Request("status") if is_sent else None
    is_a_group = not sentence.alone(name).match("<name> <end>")
    if same_names(name, topics[REMINDED], sentence.language) or (is_a_group and topics[REMINDED]):
        return None
    if is_a_question:
        return Request("status", (name,))
    return Request("cancel", (name,)) if call == ToolCall("cancel_reminder", {"recipient": name}) else None


def _asking(sentence: Sentence, start: int, end: int, now: datetime) -> Request:
    flags = {
        "fallen_due": sentence.search("<reminders_asks_after>", start, end),
        "only_next": sentence.search("<reminders_asks_next>", start, end),
    }
    return _call("get_reminders", described(sentence, now, start, end) | {name: True for name in flags if flags[name]})


def _cancelling(sentence: Sentence, start: int, end: int, now: datetime) -> Request:
    if sentence.search("<reminders_except>", start, end):
        return Request("reminders_no_exceptions")
    arguments = described(sentence, now, start, end)
    if sentence.search("<reminders_only_once>", start, end):
        arguments["only_once"] = True
    if sentence.search("<reminders_every>", start, end) and not sentence.search("<reminders_takes_one_off>"):
        arguments["every"] = True
    elif ordinal := sentence.search("<reminders_ordinal> <reminders_one>", start, end):
        arguments["position"] = position_in(sentence, ordinal.start)
    return _call("cancel_reminder", arguments)


def position_in(sentence: Sentence, index: int) -> int | None:
    """As a tool takes it: 2 for "second", and -1 for "last"."""
    found = sentence.match("<reminders_ordinal>", index)
    positions = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "last": -1}
    return next((number for slot, number in positions.items() if found and slot in found.slots), None)


def described(sentence: Sentence, now: datetime, start: int = 0, end: int | None = None) -> dict[str, Any]:
    """Whose they are, which day they are for and what they are about, as far as the words say."""
    parts: dict[str, Any] = {}
    if whose := sentence.search("<reminders_whose>", start, end):
        first, last = whose.slots["owner"]
        parts["recipient"] = sentence.name(first) if last == first + 1 else sentence.said(first, last)
    spans = [each.slots["about"] for each in sentence.search_all("<reminders_about_what>", start, end)]
    about = [sentence.alone(_without_possessive(sentence, *each)) for each in spans]
    for words in about or [sentence.alone(sentence.said(start, len(sentence) if end is None else end))]:
        time, rest = _time_and_rest(words, now)
        parts |= {"set_for": time} if time else {}
        parts |= {"about": f"{parts.get('about', '')} {rest}".strip(" ?")} if rest and about else {}
    if "set_for" not in parts and (later := sentence.search("<reminders_named> &<reminders_then>", start, end)):
        parts |= {"set_for": sentence.said(later.end, len(sentence) if end is None else end).rstrip("?")}
    return parts


def _time_and_rest(words: Sentence, now: datetime) -> tuple[str, str]:
    """ "Friday" says when it is for. "Daily" helps to find nothing, and is left out."""
    if week := words.search("<reminders_week>"):
        return words.said(week.start, week.end), words.replacing(week.start, week.end, "").strip()
    if not (time := find_schedule(words, now)):
        return "", words.text
    return "" if time.repeat else time.words.rstrip("?"), time.rest(words)


def _without_possessive(sentence: Sentence, start: int, end: int) -> str:
    """ "Tomorrow" for "tomorrow's", which would not be read as a day."""
    words = sentence.said(start, end)
    is_a_day = sentence.match("<reminders_of_a_day>", end - 1)
    return sentence.language.vocabulary.possessive.sub("", words) if is_a_day else words


def _call(tool: str, arguments: dict[str, Any]) -> Request:
    return Request("call", call=ToolCall(tool, arguments))
