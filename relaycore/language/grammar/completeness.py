"""How finished a request is by its words alone, when its speaker has come to a pause."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from relaycore.language.classifier.endings import Endings
from relaycore.language.fluency import fluent
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.questions import requests_in
from relaycore.language.grammar.responder import steps_of
from relaycore.language.grammar.understanding import Ask, LookUp, Step
from relaycore.language.grammar.undo import inverse_of
from relaycore.language.sentence import Sentence
from relaycore.language.templates import fold
from relaycore.values import Prompt, ToolCall

#: "unfinished": the words break off, or lack a part that would be asked for.
#: "unknown": the grammar makes nothing of them, so they may be half of a request or the whole of a strange one.
#: "open": they are a request, but end in free text such as a message, which could run on.
#: "closed": they are a request, and end as it does.
Completeness = Literal["unfinished", "unknown", "open", "closed"]

#: How recognisers write speech that breaks off.
_BROKEN_OFF = ("...", "…", "-", "–", "—", ",", ":")
_load_endings = cache(Endings.load)


@dataclass(frozen=True)
class Reading:
    completeness: Completeness
    #: The log odds that a request ends with these last words. 0 if the language has no model of that.
    ending_odds: float
    #: Whether all that they ask for could be undone.
    is_reversible: bool
    is_pressing: bool


def read_at_a_pause(prompt: Prompt, grammar: Grammar) -> Reading:
    sentence = Sentence.of(prompt.words, prompt.names, grammar.language)
    requests = requests_in(replace(prompt, words=fluent(sentence).text), grammar)
    first_steps = [next(iter(steps_of(each, prompt, grammar)), "") for each in requests]
    # An answer is often a fragment, which is not how a request ends.
    is_answer = any(each.answer.endswith("?") for each in prompt.history[-1:])
    endings = None if is_answer else grammar.language.endings
    return Reading(
        _completeness(prompt.words, sentence, requests, first_steps),
        _load_endings(endings).log_odds(sentence) if endings and len(sentence) else 0.0,
        all(_is_reversible(*each, grammar) for each in zip(requests, first_steps, strict=True)),
        any(each.is_pressing for each in requests),
    )


def _completeness(words: str, sentence: Sentence, requests: list[Request], first_steps: list[Step]) -> Completeness:
    if not len(sentence) or words.rstrip().endswith(_BROKEN_OFF):
        return "unfinished"
    if sentence.search("<pause_trails_off> <end>", max(len(sentence) - 2, 0)):
        return "unfinished"
    if not requests:
        return "unknown"
    last = requests[-1]
    # With the message said, a question is about whom it is for, and no later word would answer that.
    if isinstance(first_steps[-1], Ask) and not last.message:
        return "unfinished"
    if last.guess == "unsure":
        return "unknown"
    word = fold(sentence.said(len(sentence) - 1, len(sentence)))
    is_free_text = bool(last.message or last.guess) or any(fold(text).endswith(word) for text in _texts(last))
    # "Hello" and "Thanks" often lead in to something.
    return "open" if is_free_text or last.intent in sentence.language.small_talk_intents else "closed"


def _texts(request: Request) -> Iterator[str]:
    for value in request.call.arguments.values() if request.call else ():
        yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str))


def _is_reversible(request: Request, first_step: Step, grammar: Grammar) -> bool:
    """What follows a look-up is not known yet, so every tool of the request's kind is counted."""
    if request.is_urgent:
        # Its recipient is called in every room.
        return False
    names = [first_step.name] if isinstance(first_step, ToolCall) else []
    if isinstance(first_step, LookUp):
        names = [name for name in grammar.tools if grammar.kind_of_call(ToolCall(name)) == grammar.kind_of(request)]
    return all(inverse_of(grammar.tools[name]) for name in names)
