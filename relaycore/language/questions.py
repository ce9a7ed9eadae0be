"""Completes a half-understood request from the answer to the device's question.

An answer belongs to the question that ended the last reply, and anything else closes that question. No state is kept:
the question is found again by reading the conversation again.
"""

from dataclasses import replace
from typing import Literal, NamedTuple

from relaycore.language import titles
from relaycore.language.dictation import WRITES, Request, read_alone, recipients_in
from relaycore.language.forms import items_in
from relaycore.language.names import confusable, fits, same_names
from relaycore.language.pack import Language
from relaycore.language.requests import SMALL_TALK, find_requests
from relaycore.language.sentence import Sentence
from relaycore.language.times import hold_until
from relaycore.values import Exchange, Prompt

Part = Literal["who", "which", "what", "when", "items"]

#: For each reply that asks a question, the part of a request that the answer is.
_ASKS: dict[str, Part] = {
    **dict.fromkeys(("ask_who", "ask_who_for", "ask_name"), "who"),
    **dict.fromkeys(("ask_which", "ask_meant"), "which"),
    "ask_what": "what",
    "ask_when": "when",
    "ask_items": "items",
}
#: For each refusal that asks a question, the argument that the answer is.
_CHOOSES = {"ambiguous_thread": "thread", "ambiguous_shop": "shop", "ambiguous_item": "items"}
_CHOOSES |= {"ambiguous_routine": "routine", "ambiguous_job": "task"}
_WHOLE = "<courtesy>* ({}) <courtesy>* <end>".format


class _Question(NamedTuple):
    about: Request
    part: Part


def requests_in(prompt: Prompt, language: Language) -> list[Request]:
    question = None
    for exchange in prompt.history:
        sentence = Sentence(exchange.words, prompt.names, language)
        question = _asked(_read(sentence, question, prompt), exchange, language)
    sentence = Sentence(prompt.words, prompt.names, language)
    requests = _read(sentence, question, prompt)
    # "Morning" is no greeting if that was one of the choices.
    is_small_talk = all(each.intent in SMALL_TALK for each in requests)
    return (_choice(sentence, prompt) if is_small_talk else []) or requests


def doubtful_name(request: Request, prompt: Prompt, language: Language) -> tuple[str, list[str]] | None:
    """The first recipient who is nobody here but sounds like somebody, and those whom they sound like."""
    members = prompt.topics.members
    for name in request.recipients:
        is_settled = name in request.outsiders or any(same_names(name, each, language) for each in members)
        if not is_settled and (alike := [each[0] for each in members if confusable(name, each, language)]):
            return name, sorted(alike)
    return None


def _asked(requests: list[Request], exchange: Exchange, language: Language) -> _Question | None:
    """Only an utterance's last request is ever asked about."""
    part = next((part for reply, part in _ASKS.items() if language.ends_with(reply, exchange.answer)), None)
    if not (requests and part) or exchange.is_chat:
        return None
    request = replace(requests[-1], intent="message") if requests[-1].intent == "redirect" else requests[-1]
    return _Question(request, part) if request.intent in (("call",) if part == "items" else WRITES) else None


def _read(sentence: Sentence, question: _Question | None, prompt: Prompt) -> list[Request]:
    requests = find_requests(sentence, prompt.now, prompt.topics)
    if question is None:
        return requests
    about, part = question
    if part == "which" and (settled := _settled_name(sentence, about, prompt)):
        return [settled]
    if sentence.match(_WHOLE("<drops_it>")) or [each.intent for each in requests] == ["cancel"]:
        return [Request("never_mind", message=about.message)]
    if sentence.match(_WHOLE("<stalls>")):
        return [about]
    if part == "items":
        return requests or _with_items(sentence, about)
    named = sentence.match("<names_a_recipient>")
    if named and (part in ("who", "which") or sentence.search("<changes_it>")):
        return [_readdressed(about, recipients_in(sentence, named.slots), "own" in named.slots, prompt, sentence)]
    if part == "when" and (timed := _with_time(sentence, about, prompt)):
        return [timed]
    if part == "what":
        return _with_message(sentence, about, requests, prompt)
    if part != "when" and sentence.match(_WHOLE("[<changes_it>] [it's] [for] <relative> | <agrees>")):
        # An answer, though not one that helps.
        return [about]
    # "Him" may be the very person who was just asked about, so it is not whoever was spoken of before.
    return [replace(each, needs_asking=True) if each.pronoun and not each.recipients else each for each in requests]


def _settled_name(sentence: Sentence, about: Request, prompt: Prompt) -> Request | None:
    """The request, if the answer to "Do you mean Lori?" is a yes or a no."""
    if not (doubt := doubtful_name(about, prompt, sentence.language)):
        return None
    name, alike = doubt
    if sentence.match(_WHOLE("<none_of_them>")):
        return replace(about, outsiders=(*about.outsiders, name))
    if len(alike) == 1 and sentence.match(_WHOLE("<affirms>")):
        return replace(about, recipients=tuple(alike[0] if each == name else each for each in about.recipients))
    return None


def _readdressed(about: Request, named: tuple[str, ...], is_own: bool, prompt: Prompt, sentence: Sentence) -> Request:
    language, outsiders = sentence.language, about.outsiders
    if (doubt := doubtful_name(about, prompt, language)) and not about.own_relative:
        # Only that one name was asked about. Saying it again means that it is somebody else.
        outsiders += tuple(same_names(doubt[0], named, language))
        named = tuple(dict.fromkeys(new for old in about.recipients for new in (named if old == doubt[0] else (old,))))
    named = tuple(dict.fromkeys([*about.also, *named]))
    return Request(about.intent, named, about.message, about.when, own_relative=is_own, outsiders=outsiders)


def _with_time(sentence: Sentence, about: Request, prompt: Prompt) -> Request | None:
    when = about.when
    if sentence.match(_WHOLE("<right_away>")):
        # Its words are then said with the message.
        condition = ", ".join(filter(None, [when.condition, when.vague]))
        return replace(about, when=replace(when, vague=None, condition=condition))
    asked = sentence.alone(when.vague or "")
    clock = asked.match("<hold> <end>")
    if clock and "hour" in clock.slots and sentence.match("<hesitation>* <part_of_day> <courtesy>* <end>"):
        # "At six", and then "in the morning".
        moment = hold_until(asked, clock, prompt.now, context=sentence)
    elif found := sentence.match(_WHOLE("[<tells_them_then>] {time:<hold> | <clock> [<day>]}")):
        # "Before school tomorrow", and then "half past seven".
        moment = hold_until(sentence, found, prompt.now, context=None if clock else asked)
    else:
        is_another_try = sentence.match("<courtesy>* (<time_opener> | <time_word>) !(... <statement>)")
        return about if is_another_try and not find_requests(sentence, prompt.now, prompt.topics) else None
    if moment is None:
        return about
    return replace(about, when=replace(when, vague=None, hold=None if moment is prompt.now else moment))


def _with_message(sentence: Sentence, about: Request, requests: list[Request], prompt: Prompt) -> list[Request]:
    """What follows "What should I tell Hannah?" is the message, unless it is plainly a request of its own."""
    first = next(iter(requests), None)
    if first and first.intent in WRITES and first.pronoun and not first.recipients:
        is_same = all(fits(first.pronoun, name, sentence.language) for name in about.recipients)
        return [_completed(about, first) if is_same else replace(first, needs_asking=True), *requests[1:]]
    is_news = sentence.match("<hesitation>* <first_person>") and all(each.intent == "call" for each in requests)
    if not is_news and any(each.intent not in (*SMALL_TALK, "loose_call") for each in requests):
        return requests
    return [_completed(about, read_alone(sentence, prompt.now))]


def _completed(about: Request, dictated: Request) -> Request:
    if dictated.intent not in WRITES:
        return dictated
    old, new = about.when, dictated.when
    when = replace(
        old, hold=new.hold or old.hold, condition=new.condition or old.condition, vague=new.vague or old.vague
    )
    return replace(about, message=dictated.message, when=when)


def _with_items(sentence: Sentence, about: Request) -> list[Request]:
    assert about.call
    start, end = sentence.skip("<filler>", 0), sentence.skip_back("<sign_off>", 0, len(sentence))
    if sentence.match("<no_items>", start):
        return []
    items = items_in(sentence, start, end)
    return [Request("call", call=replace(about.call, arguments={**about.call.arguments, "items": items}))]


def _choice(sentence: Sentence, prompt: Prompt) -> list[Request]:
    """The last call again, with the answer to "Do you mean this or that?"."""
    asked = [each for exchange in prompt.history[-1:] for each in exchange.results if each.refusal in _CHOOSES]
    if not asked:
        return []
    if sentence.match(_WHOLE("<drops_it> | <none_of_them>")):
        return [Request("left_alone")]
    language, call, argument = sentence.language, asked[-1].call, _CHOOSES[asked[-1].refusal or ""]
    chosen = sentence.said(
        sentence.skip("<filler> | i (mean | meant)", 0), sentence.skip_back("<sign_off> | one", 0, len(sentence))
    )
    if sentence.match(_WHOLE("<affirms>")):
        offer = language.ends_with("ask_thread", asked[-1].text)
        if not offer or language.ends_with("or", offer["names"]):
            return [Request("call", call=call)]
        chosen = offer["names"]
    offered = titles.gist(asked[-1].text, language)
    if not chosen or not set(titles.gist(chosen, language)) <= set(offered):
        return []
    answer = _narrowed(call.arguments["items"], chosen, offered, language) if argument == "items" else chosen
    return [Request("call", call=replace(call, arguments={**call.arguments, argument: answer}))]


def _narrowed(items: list[str], chosen: str, offered: tuple[str, ...], language: Language) -> list[str]:
    """["jam", "soy milk"] for ["jam", "milk"], whether the answer was "soy milk" or "the soy one"."""
    # The item that was asked about ends each of the titles that were offered.
    vague = max(items, key=lambda item: sum(map(offered.count, titles.gist(item, language)[-1:])))
    is_whole = set(titles.gist(vague, language)) <= set(titles.gist(chosen, language))
    return [(chosen if is_whole else f"{chosen} {vague}") if item == vague else item for item in items]
