"""Finds the parts of a request for an errand, in words that fit no form. Each is offered before it is made."""

from relaycore.language import titles
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.timing import When
from relaycore.language.sentence import Sentence
from relaycore.skills.lists.threads import THREAD
from relaycore.values import Prompt, ToolCall


def requesting(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    if contact := sentence.search("<contacts>"):
        start = contact.slots["message"][0]
        channel = "email" if sentence.search("<by_email>", 0, start) else "call"
        message = sentence.said(start, sentence.skip_back("<sign_off>", start, len(sentence)))
        to = sentence.name(contact.slots["to"][0])
        return _at_once(
            ToolCall("request_contact", {"channel": channel, "to": to, "message": message}), sentence, start
        )
    if not (sentence.search("<orders_a_list>") and prompt.topics[THREAD]):
        return []
    arguments = {}
    if thread := _list_named(sentence, prompt):
        arguments["thread"] = thread
    if shop := sentence.search("<from_a_shop>"):
        arguments["shop"] = sentence.said(*shop.slots["shop"]).rstrip("?!")
    return _at_once(ToolCall("order_list", arguments), sentence, len(sentence))


def cancelling(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    is_an_order = sentence.search("<an_order>")
    return [Request("call", call=ToolCall("cancel_task", {"kind": "order"}))] if is_an_order else []


def _list_named(sentence: Sentence, prompt: Prompt) -> str | None:
    """The one list whose whole title was said, or else the words before "list", for the tool to look up."""
    said = set(titles.gist(sentence.text, sentence.language))
    named = [each for each in prompt.topics[THREAD] if set(titles.gist(each, sentence.language)) <= said]
    if len(named) == 1:
        return named[0]
    found = sentence.search("<a_named_list>")
    return sentence.said(*found.slots["thread"]).rstrip("?!") if found else None


def _at_once(call: ToolCall, sentence: Sentence, end: int) -> list[Request]:
    """An errand cannot wait for a time."""
    if time := sentence.search("<a_set_time>", 0, end):
        return [Request("unread_time", when=When(vague=sentence.said(time.start, time.end)))]
    return [Request("call", call=call)]
