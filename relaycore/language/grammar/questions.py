"""Follow-up questions, for every skill: which one is open, and what the next words make of its request.

An answer belongs to the question that ended the last reply, and anything else closes that question. No state is kept:
the question is found again by reading the conversation again.
"""

from dataclasses import replace
from typing import NamedTuple

from relaycore.language import titles
from relaycore.language.grammar import additions, offers
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.guesses import guess
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.slots import DICTATED, TEXT
from relaycore.language.grammar.understanding import WHOLE, Answer
from relaycore.language.grammar.undo import UNDO
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.skill import Question
from relaycore.values import Exchange, Prompt

__all__ = ["WHOLE", "put_off", "requests_in"]


class _Open(NamedTuple):
    question: Question
    about: Request
    asked: str


def requests_in(prompt: Prompt, grammar: Grammar) -> list[Request]:
    """What the prompt's words ask for, in the light of the conversation."""
    # A turn asks again at each step. What its steps change has no bearing on the reading.
    prompt = replace(prompt, results=(), audio=None, conversation="")
    readings = Sentence.of(prompt.words, prompt.names, grammar.language).readings.setdefault(grammar, [])
    if (requests := next((read for asked, read in readings if asked == prompt), None)) is None:
        readings.append((prompt, requests := _read_after_history(prompt, grammar)))
    return [*requests]


def _read_after_history(prompt: Prompt, grammar: Grammar) -> list[Request]:
    before: list[Request] = []
    for index, exchange in enumerate(prompt.history):
        then = replace(prompt, words=exchange.words, history=prompt.history[:index], guessing=exchange.guessing)
        before = [] if exchange.is_chat else _read(then, before, grammar)
    return _read(prompt, before, grammar)


def put_off(answer: Answer) -> list[Request] | None:
    """The requests, if the words are "never mind" or "hang on", and so no answer."""
    if answer.sentence.match(WHOLE("<drops_it>")) or [each.intent for each in answer.requests] == [UNDO]:
        return [Request("never_mind", message=answer.about.message)]
    return [answer.about] if answer.sentence.match(WHOLE("<stalls>")) else None


def _left_open(requests: list[Request], exchange: Exchange, grammar: Grammar) -> _Open | None:
    """The question that an exchange ended with, if any. Only an utterance's last request is ever asked about."""
    for request in requests[-1:]:
        for question in grammar.questions_about(request):
            if question.reply and grammar.language.ends_with(question.reply, exchange.answer):
                return _Open(question, request, exchange.answer)
    for result in reversed(exchange.results):
        refused = Request("call", call=result.call)
        for question in grammar.questions_about(refused):
            if question.refusal and question.refusal == result.refusal:
                return _Open(question, refused, result.text)
    return None


def _read(prompt: Prompt, before: list[Request], grammar: Grammar) -> list[Request]:
    """`before` is what the last exchange's words were taken for."""
    sentence, last = Sentence.of(prompt.words, prompt.names, grammar.language), next(reversed(prompt.history), None)
    guesses = offers.guessed(before)
    if last and guesses and (settled := offers.verdict(sentence, guesses, last, grammar)):
        return settled
    if last and guesses and offers.is_offer(last.answer, grammar.language):
        yes = sentence.match("<hesitation>* <says_yes> &<word>")
        if yes and (asked := offers.held_back(guesses, prompt, grammar)):
            sentence, last = sentence.after(yes.end), replace(last, answer=asked)
            before = [replace(each, guess="sure") for each in guesses]
    question = last and _left_open(before, last, grammar)
    following = [] if question else grammar.follow_ups_in(sentence, prompt)
    requests = following or grammar.requests_in(sentence, prompt.now, prompt.topics)
    if not question or any(each.is_pressing for each in requests):
        return following or additions.understand(sentence, requests, prompt, grammar)
    requests = requests or _plainly_another(sentence, question.about, prompt, grammar)
    answered = _answered(Answer(*question, sentence, requests, prompt, grammar))
    continued = [each if each in requests else _continuing(question.about, each, grammar) for each in answered]
    return continued or guess(sentence, prompt, grammar)


def _plainly_another(sentence: Sentence, about: Request, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """A guess that may close an open question. Any words can be a message's, so none closes a question about that."""
    is_dictation = about.intent in grammar.language.dictated_intents and about.is_addressed and not about.message
    if is_dictation or not sentence.match("<opens_a_request>"):
        return []
    guessed = guess(sentence, prompt, grammar)
    return guessed if all(each.guess == "sure" and each.kind != grammar.kind_of(about) for each in guessed) else []


def _continuing(about: Request, request: Request, grammar: Grammar) -> Request:
    """An answer is of its question's kind. Answering shows that a guess was near, but gives no leave to erase."""
    kind = (request.call and grammar.declared_kind(request)) or grammar.kind_of(about)
    return replace(request, kind=kind, guess=about.guess and "sure")


def _answered(answer: Answer) -> list[Request]:
    requests, grammar = answer.requests, answer.grammar
    if answer.question.refusal:
        if read_choice := grammar.understanding_of(answer.about).read_choice:
            return read_choice(answer) or requests
        # "Morning" is no greeting if that was one of the choices.
        is_small_talk = all(each.intent in grammar.language.small_talk_intents for each in requests)
        return (_chosen(answer) if is_small_talk else []) or requests
    if answer.about.call:
        # "We leave at six" is what to announce, and no request for a plan.
        is_dictated = grammar.understanding_of(answer.about).slots.get(answer.question.fills) is DICTATED
        requests = [] if is_dictated and not answer.sentence.match("<opens_a_request>") else requests
        return put_off(answer) or requests or _supplied(answer)
    return grammar.understanding_of(answer.about).read_answer(answer)


def _supplied(answer: Answer) -> list[Request]:
    """The call, with the words as its missing argument."""
    sentence, slots = answer.sentence, answer.grammar.understanding_of(answer.about).slots
    start, end = sentence.skip("<filler>", 0), sentence.skip_back("<sign_off>", 0, len(sentence))
    if rule := answer.question.answer:
        if not (found := sentence.match(WHOLE(sentence.language.rules[rule]))):
            return []
        start, end = found.slots.get(answer.question.fills, (start, end))
    elif slots.get(answer.question.fills) is not DICTATED and sentence.match("<no_items>", start):
        return []
    value = slots.get(answer.question.fills, TEXT).read(sentence, start, end, answer.prompt.topics)
    return [answer.about] if value == "" else _filled_with(value, answer)


def _chosen(answer: Answer) -> list[Request]:
    """The refused call again, with the answer to "Do you mean this or that?"."""
    sentence, language, call = answer.sentence, answer.grammar.language, answer.about.call
    assert call
    if sentence.match(WHOLE("<drops_it> | <none_of_them>")):
        return [Request("left_alone")]
    chosen = sentence.said(
        sentence.skip("<before_a_choice>", 0), sentence.skip_back("<after_a_choice>", 0, len(sentence))
    )
    if sentence.match(WHOLE("<affirms>")):
        offer = language.ends_with("ask_thread", answer.asked)
        if not offer or language.ends_with("or", offer["names"]):
            return [answer.about]
        chosen = offer["names"]
    offered = titles.gist(answer.asked, language)
    if not chosen or not set(titles.gist(chosen, language)) <= set(offered):
        return []
    before = call.arguments.get(answer.question.fills)
    return _filled_with(_narrowed(before, chosen, offered, language) if isinstance(before, list) else chosen, answer)


def _filled_with(value: object, answer: Answer) -> list[Request]:
    call = answer.about.call
    assert call
    return [Request("call", call=replace(call, arguments={**call.arguments, answer.question.fills: value}))]


def _narrowed(items: list[str], chosen: str, offered: tuple[str, ...], language: Language) -> list[str]:
    """["jam", "soy milk"] for ["jam", "milk"], whether the answer was "soy milk" or "the soy one"."""
    # The item that was asked about ends each of the titles that were offered.
    vague = max(items, key=lambda item: sum(map(offered.count, titles.gist(item, language)[-1:])))
    is_whole = set(titles.gist(vague, language)) <= set(titles.gist(chosen, language))
    return [(chosen if is_whole else f"{chosen} {vague}") if item == vague else item for item in items]
