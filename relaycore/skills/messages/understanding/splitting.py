"""A message and then a request of the device's own, in one breath: "Tell Leo dinner's ready and set a timer"."""

from datetime import datetime

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.sentence import Sentence
from relaycore.values import Topics


def message_and_request(sentence: Sentence, now: datetime, topics: Topics, grammar: Grammar) -> list[Request]:
    """Both, unless the second may be meant for the recipient, as in "Tell Leo to come in and set a timer"."""
    opening = sentence.search("<dictates>")
    joint = opening and sentence.search("<turns_to_the_device>", opening.end)
    if not (opening and joint) or sentence.search("<for_the_recipient>", joint.end):
        return []
    is_plain = "to_the_device" in joint.slots
    if not is_plain and sentence.search("<leads_into_a_verb>", opening.end, joint.start):
        return []
    language = grammar.language
    first = grammar.requests_in(sentence.alone(sentence.said(0, joint.start)), now, topics)
    if not (first and first[-1].intent in language.dictated_intents and first[-1].message):
        return []
    rest = grammar.requests_in(sentence.after(joint.end), now, topics)
    for_a_person = {"loose_call", *language.dictated_intents, *language.small_talk_intents}
    return [*first, *rest] if rest and rest[0].intent not in for_a_person else []
