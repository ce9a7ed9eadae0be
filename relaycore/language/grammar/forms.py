"""Requests that are one tool call, whose arguments are the slots of a form: "add {items} to {thread}"."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from relaycore.language.grammar.slots import TEXT, Slot
from relaycore.language.grammar.understanding import Understanding
from relaycore.language.pack import CallForm
from relaycore.language.sentence import Found, Sentence
from relaycore.values import ToolCall, Topics

#: Captures within a length of time. They are no arguments, since the tool is given the whole time and reads it again.
_PARTS_OF_A_TIME = ("duration", "amount", "unit", "more")


@dataclass(frozen=True)
class Filled:
    form: CallForm
    call: ToolCall | None
    #: Where any further request begins.
    end: int
    #: The words of a time that the call has no place for.
    unread_time: str = ""


def fill(
    sentence: Sentence, start: int, topics: Topics, forms: Iterable[tuple[CallForm, Understanding]]
) -> Filled | None:
    """The first form that the request at `start` fits. Each comes with its skill's way of reading it."""
    whole = sentence.skip_back("<sign_off>", start, len(sentence))
    starts = dict.fromkeys([start, sentence.skip("<courtesy>", start, whole)])
    another = sentence.search("<another_request>", min(max(starts) + 1, whole), whole)
    ends = [(sentence.skip_back("<sign_off>", start, another.start), another.end)] if another else []
    plain = sentence.skip_back("<sign_off> | <afterthought>", start, whole)
    for form, reading in forms:
        template = form.says if form.dictates else f"({form.says}) <end>"
        for end, rest in [(whole, len(sentence))] if form.dictates else [*ends, (plain, len(sentence))]:
            if form.is_statement and _is_a_question(sentence, start, end):
                continue
            for first in starts:
                if first < end and (found := reading.match(sentence, template, first, end, topics)):
                    arguments = _arguments(sentence, form, reading.slots, found, end, topics)
                    unread = _unread_time(sentence, form, reading.slots, found, end, min(rest, whole))
                    return Filled(form, ToolCall(form.tool, arguments) if form.tool else None, rest, unread)
    return None


def _arguments(
    sentence: Sentence, form: CallForm, slots: Mapping[str, Slot], found: Found, end: int, topics: Topics
) -> dict[str, Any]:
    arguments: dict[str, Any] = dict(form.given)
    for name, (first, last) in found.slots.items():
        if name in slots or not (name in _PARTS_OF_A_TIME and "duration" in found.slots):
            slot = slots.get(name, TEXT)
            if (
                value := slot.read(sentence, first, end if slot.runs_on and form.dictates else last, topics)
            ) is not None:
                arguments[slot.argument or name] = value
    return arguments


def _unread_time(
    sentence: Sentence, form: CallForm, slots: Mapping[str, Slot], found: Found, end: int, whole: int
) -> str:
    """The words of a time that the call would ignore, as in "add milk every week to the list" or "order it at six"."""
    times = [slot.hidden_time(sentence, *found.slots[name]) for name, slot in slots.items() if name in found.slots]
    if not form.is_timeless:
        times.append(sentence.search("<another_time>", end, whole))
    return next((sentence.said(each.start, each.end) for each in times if each), "")


def _is_a_question(sentence: Sentence, start: int, end: int) -> bool:
    return start < end and "?" in sentence.said(end - 1, end) and not sentence.search("<polite>", start)
