"""Completes a half-understood message from the answer to a question about it."""

from dataclasses import replace

from relaycore.language.grammar.dictation import Request, read_alone, recipients_in
from relaycore.language.grammar.questions import WHOLE, put_off
from relaycore.language.grammar.understanding import Answer
from relaycore.language.names import confusable, fits, same_names
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.language.times import hold_until
from relaycore.skill import Question
from relaycore.values import Prompt

_MESSAGE, _REPLY = "message", "reply"

QUESTIONS = (
    *(Question("who", reply=each) for each in ("ask_who", "ask_who_for", "ask_name")),
    *(Question("which", reply=each) for each in ("ask_which", "ask_meant")),
    Question("what", reply="ask_what"),
    Question("when", reply="ask_when"),
)


def read(answer: Answer) -> list[Request]:
    sentence, requests, prompt, part = answer.sentence, answer.requests, answer.prompt, answer.question.fills
    about = replace(answer.about, intent=_MESSAGE) if answer.about.intent == "redirect" else answer.about
    if about.intent not in (_MESSAGE, _REPLY):
        return requests
    if part == "which" and (settled := _settled_name(sentence, about, prompt)):
        return [settled]
    if instead := put_off(replace(answer, about=about)):
        return instead
    named = sentence.match("<names_a_recipient>")
    if named and (part in ("who", "which") or sentence.search("<changes_it>")):
        return [_readdressed(about, recipients_in(sentence, named.slots), "own" in named.slots, prompt, sentence)]
    if part == "when" and (timed := _with_time(sentence, about, requests, prompt)):
        return [timed]
    if part == "what":
        return _with_message(sentence, about, requests, prompt)
    if part != "when" and sentence.match(WHOLE("<names_only_a_relative> | <agrees>")):
        # An answer, though not one that helps.
        return [about]
    # "Him" may be the very person who was just asked about, so it is not whoever was spoken of before.
    return [replace(each, needs_asking=True) if each.pronoun and not each.recipients else each for each in requests]


def doubtful_name(request: Request, prompt: Prompt, language: Language) -> tuple[str, list[str]] | None:
    """The first recipient who is nobody here but sounds like somebody, and those whom they sound like."""
    members = prompt.topics.members
    for name in request.recipients:
        is_settled = name in request.outsiders or any(same_names(name, each, language) for each in members)
        if not is_settled and (alike := [each[0] for each in members if confusable(name, each, language)]):
            return name, sorted(alike)
    return None


def _settled_name(sentence: Sentence, about: Request, prompt: Prompt) -> Request | None:
    """The request, if the answer to "Do you mean Lori?" is a yes or a no."""
    if not (doubt := doubtful_name(about, prompt, sentence.language)):
        return None
    name, alike = doubt
    if sentence.match(WHOLE("<none_of_them>")):
        return replace(about, outsiders=(*about.outsiders, name))
    if len(alike) == 1 and sentence.match(WHOLE("<affirms>")):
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


def _with_time(sentence: Sentence, about: Request, requests: list[Request], prompt: Prompt) -> Request | None:
    when = about.when
    if sentence.match(WHOLE("<right_away>")):
        # Its words are then said with the message.
        condition = ", ".join(filter(None, [when.condition, when.vague]))
        return replace(about, when=replace(when, vague=None, condition=condition))
    asked = sentence.alone(when.vague or "")
    clock = asked.match("<hold> <end>")
    if clock and "hour" in clock.slots and sentence.match("<hesitation>* <part_of_day> <courtesy>* <end>"):
        # "At six", and then "in the morning".
        moment = hold_until(asked, clock, prompt.now, context=sentence)
    elif found := sentence.match(WHOLE("[<tells_them_then>] {time:<hold> | <clock> [<day>]}")):
        # "Before school tomorrow", and then "half past seven".
        moment = hold_until(sentence, found, prompt.now, context=None if clock else asked)
    else:
        is_another_try = sentence.match("<courtesy>* (<time_opener> | <time_word>) !(... <statement>)")
        return about if is_another_try and not requests else None
    if moment is None:
        return about
    return replace(about, when=replace(when, vague=None, hold=None if moment is prompt.now else moment))


def _with_message(sentence: Sentence, about: Request, requests: list[Request], prompt: Prompt) -> list[Request]:
    """What follows "What should I tell Hannah?" is the message, unless it is plainly a request of its own."""
    first = next(iter(requests), None)
    if first and first.intent in sentence.language.dictated_intents and first.pronoun and not first.recipients:
        is_same = all(fits(first.pronoun, name, sentence.language) for name in about.recipients)
        return [_completed(about, first) if is_same else replace(first, needs_asking=True), *requests[1:]]
    is_news = sentence.match("<hesitation>* <first_person>") and all(each.intent == "call" for each in requests)
    if not is_news and any(
        each.intent not in (*sentence.language.small_talk_intents, "loose_call") for each in requests
    ):
        return requests
    return [_completed(about, read_alone(sentence, _MESSAGE, prompt.now))]


def _completed(about: Request, dictated: Request) -> Request:
    if dictated.intent not in (_MESSAGE, _REPLY):
        return dictated
    old, new = about.when, dictated.when
    when = replace(
        old, hold=new.hold or old.hold, condition=new.condition or old.condition, vague=new.vague or old.vague
    )
    return replace(about, message=dictated.message, when=when)
