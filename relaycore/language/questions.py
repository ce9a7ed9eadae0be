"""Completes a half-understood request from the answers to the device's questions.

It keeps no state: a question that was asked is found again by reading the conversation again.
"""

from dataclasses import replace

from relaycore.language import titles
from relaycore.language.dictation import WRITES, Request, recipients_in
from relaycore.language.pack import Language
from relaycore.language.requests import SMALL_TALK, find_requests, spoken_requests
from relaycore.language.sentence import Sentence
from relaycore.values import Exchange, Prompt

#: For each refusal that asks a question, the argument that the answer is.
_CHOOSES = {"ambiguous_thread": "thread", "ambiguous_shop": "shop", "ambiguous_item": "items"}
_CHOOSES |= {"ambiguous_routine": "routine", "ambiguous_job": "task"}


def requests_in(prompt: Prompt, language: Language) -> list[Request]:
    unfinished = None
    for exchange in prompt.history:
        sentence = Sentence(exchange.words, prompt.names, language)
        unfinished = _asked_about(_read(sentence, unfinished, prompt), exchange)
    sentence = Sentence(prompt.words, prompt.names, language)
    requests = _read(sentence, unfinished, prompt)
    # "Morning" is no greeting if that was one of the choices.
    is_small_talk = all(each.intent in SMALL_TALK for each in requests)
    return (_choice(sentence, prompt) if is_small_talk else []) or requests


def _choice(sentence: Sentence, prompt: Prompt) -> list[Request]:
    """The last call again, with the answer to "Do you mean this or that?"."""
    asked = [each for exchange in prompt.history[-1:] for each in exchange.results if each.refusal in _CHOOSES]
    if not asked:
        return []
    if sentence.match("<courtesy>* <drops_it> <courtesy>* <end>"):
        return [Request("never_mind")]
    call, argument = asked[0].call, _CHOOSES[asked[0].refusal or ""]
    chosen = sentence.said(
        sentence.skip("<filler> | i (mean | meant)", 0), sentence.skip_back("<sign_off> | one", 0, len(sentence))
    )
    offered = titles.gist(asked[0].text, sentence.language)
    if not chosen or not set(titles.gist(chosen, sentence.language)) <= set(offered):
        return []
    answer = _narrowed(call.arguments["items"], chosen, offered, sentence.language) if argument == "items" else chosen
    return [Request("call", call=replace(call, arguments={**call.arguments, argument: answer}))]


def _narrowed(items: list[str], chosen: str, offered: tuple[str, ...], language: Language) -> list[str]:
    """["jam", "soy milk"] for ["jam", "milk"], whether the answer was "soy milk" or "the soy one"."""
    # The item that was asked about ends each of the titles that were offered.
    vague = max(items, key=lambda item: sum(map(offered.count, titles.gist(item, language)[-1:])))
    is_whole = set(titles.gist(vague, language)) <= set(titles.gist(chosen, language))
    return [(chosen if is_whole else f"{chosen} {vague}") if item == vague else item for item in items]


def _read(sentence: Sentence, unfinished: Request | None, prompt: Prompt) -> list[Request]:
    """The requests in a sentence, which may be the answer to a question about `unfinished`."""
    if unfinished is None:
        return find_requests(sentence, prompt.now, prompt.topics)
    # Said after "What should I tell Hannah?", "add milk to the list" is the message.
    is_dictating = unfinished.recipients and not unfinished.message
    requests = (
        spoken_requests(sentence, prompt.now) if is_dictating else find_requests(sentence, prompt.now, prompt.topics)
    )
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
