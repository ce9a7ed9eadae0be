"""Finds the parts of a request about messages, in words that fit no sentence."""

from dataclasses import replace

from relaycore.language.grammar.dictation import Draft, Request, addressed
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.urgency import without_urgency
from relaycore.language.names import same_names
from relaycore.language.pack import Form
from relaycore.language.sentence import Found, Sentence
from relaycore.values import Prompt


def to_leave(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """What stands before the recipient is the way of asking, and what follows the last of that is the message."""
    sentence, is_urgent = without_urgency(sentence)
    sending = sentence.search("<sending>")
    if not sending or sentence.search("<sends_nothing>", 0, sending.end):
        return []
    link = sentence.search("<plain_link>", sending.start)
    named = _recipient(sentence, link.start if link else len(sentence))
    end = sentence.skip("<way_of_sending>", max(sending.end, named.end if named else 0))
    if not (named or link or end == len(sentence)):
        # With no recipient to end the way of asking, the rest cannot be told from it.
        return [Request("message", is_urgent=is_urgent, guess="unsure")]
    opening = Found(sending.start, max(end, link.start) if link and not named else end, named.slots if named else {})
    time = sentence.search("<hold> | <repeats> | <time_opener>", 0, min(sending.start, named.start if named else end))
    preface = (time.start, sentence.skip_back("<lead_up>", time.end, sending.start)) if time else (0, 0)
    request = Draft(sentence, Form(intent="message", opens=""), opening, prompt.now).read(preface, len(sentence))
    known = [sentence.language.replies["everyone"], *(name for each in prompt.topics.members for name in each)]
    is_plain = all(same_names(name, known, sentence.language) for name in request.recipients)
    return [replace(request, is_urgent=is_urgent, guess=None if is_plain else "unsure")]


def to_read(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if not sentence.search("<about_messages>") or sentence.search("<elsewhere>"):
        return []
    if sentence.search("<ones_own_message>"):
        found = sentence.search("<whoever>")
        return [addressed("status", sentence, found.slots)] if found else [Request("memory")]
    return [Request("messages")]


def to_cancel(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if not (sentence.search("<takes_back>") and sentence.search("<about_messages>")) or sentence.search("<elsewhere>"):
        return []
    found = sentence.search("<whoever>") or sentence.search("<onto_a_name>")
    intent = "cancel_all" if sentence.search("<every_one>") else "cancel_latest"
    return [addressed(intent, sentence, found.slots if found else {})]


def _recipient(sentence: Sentence, end: int) -> Found | None:
    """The first who is named in a recipient's place. A name elsewhere, as in "a text about Leo", is none."""
    found = sentence.search_all("<placed_recipient>", 0, end)
    return next((each for each in found if "to" not in each.slots or not _is_no_name(sentence, each)), None)


def _is_no_name(sentence: Sentence, found: Found) -> bool:
    return sentence.match("<is_no_recipient>", found.slots["to"][0]) is not None
