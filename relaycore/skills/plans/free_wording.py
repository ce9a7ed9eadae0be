"""Finds the parts of a request about a plan, in words that fit no form."""

from typing import Any

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.timing import When
from relaycore.language.sentence import Sentence
from relaycore.values import Prompt, ToolCall


def reading(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if not (prompt.topics["plan"] or sentence.search("<names_a_plan>")):
        return []
    return [Request("call", call=ToolCall("get_my_job" if sentence.search("<own_job>") else "household_snapshot"))]


def changing(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """Only a draft is made or dropped on a guess. Confirming one takes the words that its forms have."""
    if sentence.search("<drops_the_draft>"):
        return [Request("call", call=ToolCall("withdraw_plan"))] if prompt.topics["plan"] else []
    if not prompt.topics["routine"]:
        return []
    arguments: dict[str, Any] = {}
    if absent := [sentence.name(each.slots["without"][0]) for each in sentence.search_all("<is_left_out>")]:
        arguments["without"] = absent
    if deadline := sentence.search("<deadline_anywhere>"):
        arguments["leave_by"] = sentence.said(*deadline.slots["leave_by"])
    if not (sentence.search("<names_leaving>") if deadline else absent and prompt.topics["plan"]):
        return []
    read = range(deadline.start, deadline.end) if deadline else ()
    if other := next((each for each in sentence.search_all("<another_day>") if each.start not in read), None):
        return [Request("unread_time", when=When(vague=sentence.said(other.start, other.end)))]
    # Somebody who is named and not plainly absent may have been meant to be.
    is_whole = len([*sentence.search_all("<known> | <possessive>")]) <= len(absent)
    call = ToolCall("create_handoff_plan", {**arguments, "redraft": True})
    return [Request("call", call=call, guess=None if is_whole else "unsure")]
