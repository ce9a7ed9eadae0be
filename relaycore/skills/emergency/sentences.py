"""Finds words of an emergency wherever they stand, ahead of every other request."""

from datetime import datetime

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.questions import WHOLE
from relaycore.language.grammar.requests import spoken_requests
from relaycore.language.grammar.understanding import Understanding
from relaycore.language.sentence import Sentence
from relaycore.skills.emergency.alarms import Trouble
from relaycore.values import Prompt, ToolCall, Topics

#: The first that fits is taken, so those with advice of their own come first.
_RULES: dict[Trouble, str] = {
    "fire": "<emergency_fire>",
    "gas": "<emergency_gas>",
    "intruder": "<emergency_intruder>",
    "despair": "<emergency_despair>",
    "fall": "<emergency_fall>",
    "medical": "<emergency_medical>",
    "unspecified": "<emergency_unspecified>",
}


def _read(sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    trouble = next((each for each, rule in _RULES.items() if _is_happening(sentence, rule)), None)
    if trouble is None:
        return []
    # "Tell Mom I've fallen and can't get up" is a message as well.
    openings = [each for each in grammar.language.requests if each.dictates and each.intent in grammar.intents]
    messages = [each for each in spoken_requests(sentence, openings, now) if each.recipients and each.message]
    return [Request("call", call=ToolCall("raise_alarm", {"trouble": trouble}), is_pressing=True), *messages]


def _is_happening(sentence: Sentence, rule: str) -> bool:
    """Not if it is only supposed, denied or past, as in "If there's a fire, where do we meet?"."""
    return any(
        not sentence.search("<emergency_not_now_before> ... <end>", 0, found.start)
        and not sentence.match("<emergency_not_now_after>", found.end)
        for found in sentence.search_all(rule)
    )


def _all_is_well(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """Straight after an alarm was raised, "cancel the alarm" is about that one, and not the morning's."""
    was_raised = any(result.call.name == "raise_alarm" for each in prompt.history[-1:] for result in each.results)
    is_over = was_raised and sentence.match(WHOLE("<emergency_is_over>"))
    return [Request("call", call=ToolCall("call_off_alarm"))] if is_over else []


UNDERSTANDING = Understanding(read=_read, follow_up=_all_is_well)
