"""Two requests in one breath that the grammar does not tell apart: "we're out of eggs and I need a timer"."""

from dataclasses import replace
from itertools import islice

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.guesses import guess
from relaycore.language.grammar.parser import Grammar
from relaycore.language.sentence import Sentence
from relaycore.values import Prompt

_JOINTS_TRIED = 3
#: The reply that owns up to a request which was made beside another, and which no skill serves.
PART_NOT_DONE = "part_not_done"


def understand(sentence: Sentence, known: list[Request], prompt: Prompt, grammar: Grammar) -> list[Request]:
    """`known` is what the grammar makes of the whole. That, or a guess, may name one kind and drop the other."""
    whole = _or_a_guess(known, sentence, prompt, grammar)
    if prompt.guessing == "never" or any(each.is_pressing for each in whole):
        return whole
    for joint in islice(sentence.search_all("<joins_requests>", min(1, len(sentence))), _JOINTS_TRIED):
        parts = [sentence.alone(sentence.said(0, joint.start)), sentence.after(joint.end)]
        first, second = (_on_its_own(each, prompt, grammar) for each in parts)
        if _is_a_fragment(second, known, grammar):
            continue
        unread = parts[0] if not first else parts[1] if not second else None
        is_apart = _outdoes(first, second, whole, grammar) or (not first and _works_a_device(parts[0], second, whole))
        if unread and is_apart and _asks_for_more(unread, prompt, grammar):
            # It goes first, since only the last request may ask a question.
            return [Request(PART_NOT_DONE, kind=grammar.kind_of((first + second)[-1])), *first, *second]
        kinds = [{*map(grammar.kind_of, each)} for each in (first, second)]
        if not (first and second) or kinds[0] & kinds[1] or kinds[0] | kinds[1] <= {*map(grammar.kind_of, known)}:
            continue
        if not any(_is_dictated(part, own, whole, grammar) for part, own in zip(parts, kinds, strict=True)):
            # What may have to be offered goes last, so that the rest need not wait for a yes.
            return sorted(first + second, key=lambda each: each.guess == "unsure")
    return whole


def _or_a_guess(known: list[Request], sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    """A loose form such as "I have done X" fits much that is not its own, so it yields to another kind's sure guess."""
    if not known:
        return guess(sentence, prompt, grammar)
    if prompt.guessing == "never" or [each.intent for each in known] != ["loose_call"]:
        return known
    rivals = guess(sentence, replace(prompt, guessing="if_sure"), grammar)
    return rivals if rivals and rivals[0].kind != grammar.kind_of(known[0]) else known


def _on_its_own(part: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    requests = _or_a_guess(grammar.requests_in(part, prompt.now, prompt.topics), part, prompt, grammar)
    return [] if any(each.intent in grammar.language.small_talk_intents for each in requests) else requests


def _is_a_fragment(second: list[Request], known: list[Request], grammar: Grammar) -> bool:
    """Whether a skill that has read the whole as a question would take its tail for something else.

    "Are jam and ham on the list?" ends in words that would add ham.
    """
    whole, tail = ({*map(grammar.kind_of, each)} for each in (known, second))
    skills = {kind.partition(".")[0] for kind in whole if grammar.effects_of(kind) == {"reads"}}
    return any(kind.partition(".")[0] in skills for kind in tail - whole)


def _outdoes(first: list[Request], second: list[Request], whole: list[Request], grammar: Grammar) -> bool:
    """Whether the one part that was understood is all that the whole was taken for, or shows that it was misread.

    "Turn off the lights and set a timer" has the words for cancelling a timer.
    """
    if not whole or first + second == whole:
        return bool(whole)
    is_plain = bool(second) and not any(each.guess for each in second) and not any(each.message for each in whole)
    return is_plain and {*map(grammar.kind_of, second)}.isdisjoint(map(grammar.kind_of, whole))


def _works_a_device(first: Sentence, second: list[Request], whole: list[Request]) -> bool:
    """ "Turn on the kitchen lights and set a timer" asks for no timer called "kitchen lights"."""
    is_plain = bool(second) and not any(each.guess for each in second) and not any(each.message for each in whole)
    return is_plain and first.match("&<opens_a_home_request> ... <about_the_home>") is not None


def _asks_for_more(part: Sentence, prompt: Prompt, grammar: Grammar) -> bool:
    """Whether these words, which nothing has understood, are a request of their own: "turn off the lights"."""
    is_small_talk = grammar.requests_in(part, prompt.now, prompt.topics)
    return not is_small_talk and part.match("<stands_alone>") is not None


def _is_dictated(part: Sentence, kinds: set[str], whole: list[Request], grammar: Grammar) -> bool:
    """Whether most of it is in the words of another kind of request, as in "Remind me to go and check the list"."""
    words = {each.folded for each in part.words}
    others = [each for each in whole if grammar.kind_of(each) not in kinds]
    texts = (text for each in others for text in (each.message, *(each.call.arguments.values() if each.call else ())))
    shared = (words & {each.folded for each in part.alone(text).words} for text in texts if isinstance(text, str))
    return any(2 * len(each) >= len(words) for each in shared)
