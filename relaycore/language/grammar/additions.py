"""What is added to a request that could have ended: "Add bread to the shopping list. And jam"."""

import re
from dataclasses import replace
from itertools import islice
from typing import Any

from relaycore.language.grammar import compounds
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.undo import UNDO
from relaycore.language.sentence import Sentence
from relaycore.language.templates import fold
from relaycore.values import Exchange, Prompt, ToolCall, ToolResult

_JOINTS_TRIED = 3


def understand(sentence: Sentence, known: list[Request], prompt: Prompt, grammar: Grammar) -> list[Request]:
    """An addition that made no difference to the reading is taken as a follow-up, or else the reply owns up to it."""
    whole = compounds.understand(sentence, known, prompt, grammar)
    if any(each.is_pressing for each in whole):
        return whole
    if kept := _less_what_is_taken_back(sentence, prompt, grammar):
        return kept
    if any(each.message for each in whole):
        return whole
    joints = sentence.search_all("&<pause_opens_an_addition> | <start> !<pause_aside>", min(1, len(sentence)))
    for joint in (each.start for each in islice(joints, _JOINTS_TRIED) if 0 < each.start < len(sentence)):
        if _is_in_the_arguments(sentence, joint, whole):
            continue
        head, tail = sentence.alone(sentence.said(0, joint)), sentence.after(joint)
        first = _on_its_own(head, prompt, grammar)
        if not (first and _does_something(first[-1], grammar)) or (whole and not _are_alike(whole, first)):
            continue
        is_a_change = sentence.match("<pause_opens_a_change>", joint) is not None
        more = _follow_up(first[-1], head, tail, prompt, grammar)
        if more and (both := (_changed if is_a_change else _extended)(first[-1], more)):
            return [*first[:-1], *both]
        if whole and sentence.match("<pause_opens_an_addition>", joint) and not _lacks_a_part(whole[-1], grammar):
            # The rest may be the opposite of what is wanted, so it waits for a yes.
            if is_a_change or sentence.match("<pause_opens_an_exception>", joint):
                whole = [replace(each, guess="unsure", kind=grammar.kind_of(each)) for each in whole]
            # It goes first, since only the last request may ask a question.
            return [Request(compounds.PART_NOT_DONE, kind=grammar.kind_of(whole[-1])), *whole]
    return whole


def _on_its_own(head: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    return compounds.understand(head, grammar.requests_in(head, prompt.now, prompt.topics), prompt, grammar)


def _less_what_is_taken_back(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """In "Set a timer. Cancel that", "that" is the timer, and not whatever an earlier turn did."""
    if not (len(sentence) and (found := sentence.search("<pause_takes_it_back>", 1))):
        return []
    head = sentence.alone(sentence.said(0, found.start))
    first = _on_its_own(head, prompt, grammar)
    if not first or first[-1].intent == UNDO or grammar.effects_of(grammar.kind_of(first[-1])) <= {"reads"}:
        return []
    return first[:-1] or [Request("never_mind", message=head.text)]


def _does_something(request: Request, grammar: Grammar) -> bool:
    is_small_talk = request.intent in grammar.language.small_talk_intents
    return not is_small_talk and bool(request.call or request.intent in grammar.intents)


def _lacks_a_part(request: Request, grammar: Grammar) -> bool:
    """Then it will be asked for, and nothing is left out in silence."""
    return bool(request.call and grammar.about_what_is_missing(request))


def _is_in_the_arguments(sentence: Sentence, joint: int, requests: list[Request]) -> bool:
    """Whether a call has a word that is said only from the joint on. This spares most sentences a second reading."""
    values = (str(value) for each in requests if each.call for value in each.call.arguments.values())
    said = fold(" ".join(values))
    new = {each.folded for each in sentence.words[joint:]} - {each.folded for each in sentence.words[:joint]}
    return not new.isdisjoint(re.findall(r"\w+", said))


def _are_alike(whole: list[Request], first: list[Request]) -> bool:
    """A guess may word the same call otherwise, so only its tool is compared."""
    if all(each.guess and each.call for each in whole):
        return [each.call and each.call.name for each in whole] == [each.call and each.call.name for each in first]
    return [each.call or each for each in whole] == [each.call or each for each in first]


def _follow_up(request: Request, head: Sentence, tail: Sentence, prompt: Prompt, grammar: Grammar) -> Request | None:
    """What the tail would ask in a turn of its own, if that is more of the same kind."""
    done = Exchange(head.text, (ToolResult(request.call, ""),) if request.call else (), "")
    try:
        more = grammar.follow_ups_in(tail, replace(prompt, words=tail.text, history=(done,)))
    except KeyError:
        # It needs the call's result, and the call has not been made.
        return None
    is_alike = len(more) == 1 and grammar.kind_of(more[0]) == grammar.kind_of(request)
    return replace(more[0], guess=request.guess, kind=request.kind) if is_alike else None


def _extended(request: Request, more: Request) -> list[Request]:
    """Two calls that differ only in a series become one, so that a question or an "undo" is about both."""
    if not (request.call and more.call and request.call.name == more.call.name):
        return [request, more]
    before, new = request.call.arguments, _differences(request.call, more.call)
    if not all(isinstance(each, list) for name in new for each in (new[name], before.get(name))):
        return [request, more]
    longer = {name: [*before[name], *value] for name, value in new.items()}
    return [replace(request, call=replace(request.call, arguments={**before, **longer}))]


def _changed(request: Request, more: Request) -> list[Request]:
    """Nothing, if it is not plain which of a series is to go."""
    if not (request.call and more.call):
        return [more]
    replaced = (request.call.arguments.get(name) for name in _differences(request.call, more.call))
    return [] if any(isinstance(each, list) and len(each) > 1 for each in replaced) else [more]


def _differences(first: ToolCall, second: ToolCall) -> dict[str, Any]:
    return {name: value for name, value in second.arguments.items() if value and value != first.arguments.get(name)}
