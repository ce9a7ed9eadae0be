"""Requests that are one tool call, whose arguments are the slots of a form: "add {items} to {thread}"."""

import math
import re
from dataclasses import dataclass
from typing import Any

from relaycore.language import titles
from relaycore.language.numbers import amount_in
from relaycore.language.pack import CallForm, Language
from relaycore.language.sentence import Found, Sentence
from relaycore.values import ToolCall, Topics

#: The slots whose argument is a list, and those that run on to the end of the utterance.
_NAME_LISTS, _DICTATED = ("add", "remove", "without", "including", "who"), ("message", "note")
#: These lie inside another slot, whose words the tool reads again.
_PARTS_OF_A_TIME = ("duration", "amount", "unit", "more")


@dataclass(frozen=True)
class Filled:
    form: CallForm
    call: ToolCall | None
    #: Where any further request begins.
    end: int
    #: The words of a time that the call has no place for.
    unread_time: str = ""


def fill(sentence: Sentence, start: int, topics: Topics, loose: bool = False) -> Filled | None:
    """The form that the request at `start` fits."""
    whole = sentence.skip_back("<sign_off>", start, len(sentence))
    starts = dict.fromkeys([start, sentence.skip("<courtesy>", start, whole)])
    another = sentence.search("<another_request>", min(max(starts) + 1, whole), whole)
    ends = [(sentence.skip_back("<sign_off>", start, another.start), another.end)] if another else []
    plain = sentence.skip_back("<sign_off> | <afterthought>", start, whole)
    has = {None: True, "thread": topics.threads, "routine": topics.routines, "plan": topics.has_plan}
    forms = [each for each in sentence.language.forms if each.is_loose == loose and has[each.needs]]
    for form in forms:
        for end, rest in [(whole, len(sentence))] if form.dictates else [*ends, (plain, len(sentence))]:
            if form.is_statement and _is_a_question(sentence, start, end):
                continue
            for first in starts:
                if first < end and (found := _match(sentence, form, first, end, topics)):
                    call = ToolCall(form.tool, _arguments(sentence, form, found, end, topics)) if form.tool else None
                    return Filled(form, call, rest, _unread_time(sentence, form, found, end, min(rest, whole)))
    return None


def _unread_time(sentence: Sentence, form: CallForm, found: Found, end: int, whole: int) -> str:
    """ "Add milk every week to the list", "order it at six", "text Alex's phone at five saying…"."""
    times = [sentence.search("<repeats> !<noun>", *found.slots["items"])] if "items" in found.slots else []
    if "shop" in found.slots:
        first, last = found.slots["shop"]
        times.append(sentence.search("<clock_word> | <repeats> | <time_word> <end>", first - 1, last))
    if "message" in found.slots:
        times.append(sentence.match("(<hold> | <vague_lead_in>) &<tells_them>", found.slots["message"][0]))
    if not form.is_timeless:
        times.append(sentence.search("<another_time>", end, whole))
    return next((sentence.said(each.start, each.end) for each in times if each), "")


def _is_a_question(sentence: Sentence, start: int, end: int) -> bool:
    return start < end and "?" in sentence.said(end - 1, end) and not sentence.search("<polite>", start)


def _match(sentence: Sentence, form: CallForm, start: int, end: int, topics: Topics) -> Found | None:
    template = form.says if form.dictates else f"({form.says}) <end>"
    found = sentence.match(template.replace("<title>", "<any_title>"), start, end)
    if found and "<job>" in template:
        return found if titles.deeds(sentence.said(*found.slots["task"]), topics.jobs, sentence.language) else None
    if found is None or "<title>" not in template or _names_a_thread(sentence, found, topics):
        return found
    return sentence.match(template.replace("<title>", "<list_title>"), start, end)


def _names_a_thread(sentence: Sentence, found: Found, topics: Topics) -> bool:
    # "Add a note to Leo" is a message, even where there is a list called "Leo's birthday".
    if sentence.match("(<known> | <possessive>) <end>", *found.slots["thread"]):
        return False
    spoken = sentence.said(*found.slots["thread"])
    return bool(titles.best(spoken, dict(enumerate(topics.threads)), sentence.language))


def _arguments(sentence: Sentence, form: CallForm, found: Found, end: int, topics: Topics) -> dict[str, Any]:
    arguments: dict[str, Any] = dict(form.given)
    for slot, (first, last) in found.slots.items():
        if slot in _PARTS_OF_A_TIME:
            continue
        if slot in ("items", "after"):
            arguments[slot] = items_in(sentence, first, end if form.dictates else last)
        elif slot in _NAME_LISTS:
            arguments[slot] = [sentence.name(each.start) for each in sentence.search_all("<somebody>", first, last)]
        elif slot == "outing":
            # "Leave for school" names a routine only if there is one of that name.
            if titles.best(where := sentence.said(first, last), dict(enumerate(topics.routines)), sentence.language):
                arguments["routine"] = where
        elif slot == "minutes":
            # Rounded up, since a plan must leave time enough.
            arguments[slot] = math.ceil(amount_in(sentence, first, last) or 0)
        elif slot in _DICTATED:
            arguments[slot] = sentence.said(first, end)
        elif slot in ("to", "member", "person") and last == first + 1 and not sentence.match("<digits>", first):
            arguments[slot] = sentence.name(first)
        else:
            arguments[slot] = sentence.said(first, last).rstrip("?!")
    return arguments


def items_in(sentence: Sentence, start: int, end: int) -> list[str]:
    """Split at each comma and "and", except inside a pair such as "fish and chips". "An item" names none."""
    items, first, index = [], start, start
    while index < end:
        if pair := sentence.match(_pairs(sentence.language), index, end):
            index = pair.end
        elif joint := sentence.match("<between_items>", index, end):
            items.append(sentence.said(first, index))
            first = index = joint.end
            continue
        else:
            index += 1
        if index == end or _is_a_comma(sentence, index):
            items.append(sentence.said(first, index))
            first = index
    named = [item for item in items if item and not sentence.alone(item).match("<any_item> <end>")]
    return [item.rstrip("?!").strip("*•-– \n") for item in named]


def _is_a_comma(sentence: Sentence, index: int) -> bool:
    """One inside a number, as in "1,5 litres", is not."""
    return bool(
        re.search(r"[,;.]\s|\D[,;]|\n", sentence.text[sentence.words[index - 1].end - 1 : sentence.words[index].start])
    )


def _pairs(language: Language) -> str:
    return " | ".join([*language.errands.pairs, "<number_with_and>"])
