"""Turns the words in a form's slot into a tool's argument."""

import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from relaycore.language.numbers import amount_in
from relaycore.language.pack import Language
from relaycore.language.sentence import Found, Sentence
from relaycore.skill import SkillTool
from relaycore.values import Topics


@dataclass(frozen=True)
class Slot:
    #: Takes the sentence, the slot's first and last word, and the topics. None leaves the argument out.
    read: Callable[[Sentence, int, int, Topics], Any]
    #: The argument, if it is not called what the slot is.
    argument: str | None = None
    #: Whether it runs on to the end of the utterance, in a form that dictates.
    runs_on: bool = False
    #: Finds the words of a time in the slot, which would otherwise be taken for a part of it.
    hidden_time: Callable[[Sentence, int, int], Found | None] = lambda sentence, first, last: None


def _name_or_words(sentence: Sentence, first: int, last: int, topics: Topics) -> str:
    is_a_name = last == first + 1 and not sentence.match("<digits>", first)
    return sentence.name(first) if is_a_name else sentence.said(first, last).rstrip("?!")


def _names(sentence: Sentence, first: int, last: int, topics: Topics) -> list[str]:
    return [sentence.name(each.start) for each in sentence.search_all("<somebody>", first, last)]


def _number(sentence: Sentence, first: int, last: int, topics: Topics) -> float | None:
    amount = amount_in(sentence, first, last)
    return int(amount) if amount is not None and amount == int(amount) else amount


def parameters_of(tool: SkillTool) -> dict[str, bool]:
    """Whether each of its arguments is required, by name."""
    _home, _caller, *parameters = inspect.signature(tool.function).parameters.values()
    return {each.name: each.default is each.empty for each in parameters}


def from_annotations(tools: Iterable[SkillTool]) -> dict[str, Slot]:
    """For a skill that names no slots: an argument that is annotated as a number is read as one."""
    parameters = (
        each for tool in tools for each in inspect.signature(tool.function, eval_str=True).parameters.values()
    )
    return {
        each.name: Slot(_number) for each in parameters if each.annotation in (int, float, int | None, float | None)
    }


TEXT = Slot(lambda sentence, first, last, topics: sentence.said(first, last).rstrip("?!"))
DICTATED = Slot(lambda sentence, first, last, topics: sentence.said(first, last), runs_on=True)
NAME, NAMES = Slot(_name_or_words), Slot(_names)
SERIES = Slot(lambda sentence, first, last, topics: items_in(sentence, first, last), runs_on=True)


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
    return " | ".join([*language.titles.pairs, "<number_with_and>"])
