"""Two requests in one breath that the grammar does not tell apart: "we're out of eggs and I need a timer"."""

from dataclasses import replace
from itertools import islice

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.guesses import guess
from relaycore.language.grammar.parser import Grammar
from relaycore.language.sentence import Sentence
from relaycore.values import Prompt

_JOINTS_TRIED = 3


def understand(sentence: Sentence, known: list[Request], prompt: Prompt, grammar: Grammar) -> list[Request]:
    """`known` is what the grammar makes of the whole. That, or a guess, may name one kind and drop the other."""
    whole = _or_a_guess(known, sentence, prompt, grammar)
    if prompt.guessing == "never" or any(each.is_pressing for each in whole):
        return whole
    for joint in islice(sentence.search_all("<joins_requests>", min(1, len(sentence))), _JOINTS_TRIED):
        parts = [sentence.alone(sentence.said(0, joint.start)), sentence.after(joint.end)]
        first, second = (_on_its_own(each, prompt, grammar) for each in parts)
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


def _is_dictated(part: Sentence, kinds: set[str], whole: list[Request], grammar: Grammar) -> bool:
    """Whether most of it is in the words of another kind of request, as in "Remind me to go and check the list"."""
    words = {each.folded for each in part.words}
    others = [each for each in whole if grammar.kind_of(each) not in kinds]
    texts = (text for each in others for text in (each.message, *(each.call.arguments.values() if each.call else ())))
    shared = (words & {each.folded for each in part.alone(text).words} for text in texts if isinstance(text, str))
    return any(2 * len(each) >= len(words) for each in shared)
