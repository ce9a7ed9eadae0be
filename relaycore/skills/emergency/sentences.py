"""Finds words of an emergency wherever they stand. Plain ones raise the alarm, and doubtful ones are asked about."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.requests import spoken_requests
from relaycore.language.grammar.understanding import WHOLE, Answer, Ask, Step, Understanding
from relaycore.language.sentence import Sentence
from relaycore.skill import Question
from relaycore.skills.emergency.alarms import ALERTED, Trouble
from relaycore.values import Prompt, ToolCall, Topics

#: The first that fits is taken, so those with advice of their own come first.
_PLAIN: Mapping[Trouble, str] = {
    "fire": "<emergency_fire>",
    "gas": "<emergency_gas>",
    "intruder": "<emergency_intruder>",
    "despair": "<emergency_despair>",
    "fall": "<emergency_fall>",
    "medical": "<emergency_medical>",
    "unspecified": "<emergency_unspecified>",
}
_DOUBTFUL: Mapping[Trouble, str] = {
    "fire": "<emergency_may_be_fire>",
    "gas": "<emergency_may_be_gas>",
    "intruder": "<emergency_may_be_intruder>",
    "despair": "<emergency_may_be_despair>",
    "medical": "<emergency_may_be_medical>",
    "fall": "<emergency_may_be_fall>",
    "unspecified": "<emergency_may_be_unspecified>",
}
_WORRY, _KIND = "worry", "emergency.ask"
QUESTION = Question("trouble", reply="emergency_ask")


@dataclass(frozen=True)
class Worry(Request):
    """Words that may tell of an emergency, as "I fell" does."""

    trouble: Trouble = "unspecified"


def _read(sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    trouble = next((each for each, rule in _PLAIN.items() if _is_happening(sentence, rule)), None)
    if trouble is None:
        return []
    # "Tell Mom I've fallen and can't get up" is a message as well.
    openings = [each for each in grammar.language.requests if each.dictates and each.intent in grammar.intents]
    messages = [each for each in spoken_requests(sentence, openings, now) if each.recipients and each.message]
    return [_alarm(trouble), *messages]


def _is_happening(sentence: Sentence, rule: str) -> bool:
    """Not if it is only supposed, denied or past, as in "If there's a fire, where do we meet?"."""
    return any(
        not sentence.search("<emergency_not_now_before> ... <end>", 0, found.start)
        and not sentence.match("<emergency_not_now_after>", found.end)
        for found in sentence.search_all(rule)
    )


def _alarm(trouble: Trouble) -> Request:
    return Request("call", call=ToolCall("raise_alarm", {"trouble": trouble}), is_pressing=True)


def _follow_up(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    return (
        _all_is_well(sentence, prompt) or _what_happened(sentence, prompt, grammar) or _worry(sentence, prompt, grammar)
    )


def _all_is_well(sentence: Sentence, prompt: Prompt) -> list[Request]:
    """Straight after an alarm was raised, "cancel the alarm" is about that one, and not the morning's."""
    was_raised = any(result.call.name == "raise_alarm" for each in prompt.history[-1:] for result in each.results)
    is_over = was_raised and sentence.match(WHOLE("<emergency_is_over>"))
    return [Request("call", call=ToolCall("call_off_alarm"))] if is_over else []


def _what_happened(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """The answer is the message that was left for each adult."""
    is_alerted = prompt.speaker.name in prompt.topics[ALERTED] and "get_pending_messages" in grammar.tools
    asks = is_alerted and sentence.match(WHOLE("<emergency_asks_what>"))
    return [Request("call", call=ToolCall("get_pending_messages"))] if asks else []


def _worry(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """Doubtful words yield to any request that the grammar finds, but go ahead of a guess or a refusal."""
    # A bare "help" asks what the house can do, unless it is cried out or the alarm is up.
    is_a_cry = ("!" in sentence.text or prompt.topics[ALERTED]) and sentence.match(WHOLE("<emergency_cry>"))
    if is_a_cry or sentence.match(WHOLE("<emergency_plea>")):
        return [Worry(_WORRY)]
    if (trouble := _possible_trouble(sentence)) and not grammar.requests_in(sentence, prompt.now, prompt.topics):
        return [Worry(_WORRY, trouble=trouble)]
    return []


def _guessed(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """The classifier knows wordings that no rule does. It never raises the alarm unasked."""
    return [Worry(_WORRY, trouble=_possible_trouble(sentence) or "unspecified")]


def _possible_trouble(sentence: Sentence) -> Trouble | None:
    def is_told_of(rule: str) -> bool:
        return any(not sentence.match("<emergency_not_now_after>", each.end) for each in sentence.search_all(rule))

    if trouble := next((each for each, rule in _DOUBTFUL.items() if is_told_of(rule)), None):
        return trouble
    return "unspecified" if is_told_of("<emergency_sign>") and not sentence.search("<emergency_other_matter>") else None


def _offer_help(request: Request, prompt: Prompt, grammar: Grammar) -> list[Step]:
    return [ToolCall("get_emergency_number"), Ask(grammar.language.say("emergency_ask"))]


def _read_answer(answer: Answer) -> list[Request]:
    """Somebody who answers with more of the same is in trouble, and is not asked twice."""
    sentence = answer.sentence
    assert isinstance(answer.about, Worry)
    if sentence.match("<emergency_urges>") or _worry(sentence, answer.prompt, answer.grammar):
        return [_alarm(answer.about.trouble)]
    return [Request("emergency_left")] if sentence.match("<emergency_declines>") else answer.requests


UNDERSTANDING = Understanding(
    intents={_WORRY: _offer_help},
    read=_read,
    most_words=math.inf,
    read_answer=_read_answer,
    follow_up=_follow_up,
    kinds={_WORRY: _KIND},
    find_parts={_KIND: _guessed},
)
