"""Completes a half-understood message from the answers to the device's questions.

It keeps no state: a question that was asked is found again by reading the conversation again.
"""

from dataclasses import replace

from relaycore.language.dictation import WRITES, Request, recipients_in
from relaycore.language.pack import Language
from relaycore.language.requests import SMALL_TALK, find_requests
from relaycore.language.sentence import Sentence
from relaycore.values import Exchange, Prompt


def requests_in(prompt: Prompt, language: Language) -> list[Request]:
    unfinished = None
    for exchange in prompt.history:
        sentence = Sentence(exchange.words, prompt.names, language)
        unfinished = _asked_about(_read(sentence, unfinished, prompt), exchange)
    return _read(Sentence(prompt.words, prompt.names, language), unfinished, prompt)


def _read(sentence: Sentence, unfinished: Request | None, prompt: Prompt) -> list[Request]:
    """The requests in a sentence, which may be the answer to a question about `unfinished`."""
    requests = find_requests(sentence, prompt.now)
    if unfinished is None:
        return requests
    if sentence.match("<courtesy>* <drops_it> <courtesy>* <end>") or [each.intent for each in requests] == ["cancel"]:
        return [Request("never_mind")]
    if sentence.match("<courtesy>* <stalls> <courtesy>* <end>"):
        return [unfinished]
    needs_who = bool(unfinished.message or not unfinished.recipients)
    named = sentence.match("<courtesy>* <names_a_recipient> <courtesy>* <end>")
    if named and (needs_who or sentence.search("<changes_it>")):
        return [
            Request(
                unfinished.intent,
                recipients_in(sentence, named.slots),
                unfinished.message,
                unfinished.condition,
                unfinished.hold,
            )
        ]
    if not unfinished.message and requests and requests[0].intent in WRITES and not requests[0].recipients:
        return [replace(requests[0], recipients=unfinished.recipients), *requests[1:]]
    # Said after "What should I tell Hannah?", small talk is the message.
    if any(request.intent not in SMALL_TALK for request in requests):
        return requests
    if unfinished.message:
        return requests or [unfinished]
    start = sentence.skip("<hesitation> | <link>", 0)
    return [replace(unfinished, message=sentence.said(start, len(sentence)))]


def _asked_about(requests: list[Request], exchange: Exchange) -> Request | None:
    """The message that the device asked about in this exchange, if it did."""
    if not requests or not exchange.answer.endswith("?"):
        return None
    request = replace(requests[-1], intent="message") if requests[-1].intent == "redirect" else requests[-1]
    if request.intent not in WRITES:
        return None
    is_ambiguous = exchange.results and exchange.results[-1].refusal == "ambiguous_recipient"
    return replace(request, recipients=()) if is_ambiguous else request
