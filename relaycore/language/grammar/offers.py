""" "Do you want me to clear the shopping list?": the question that is asked before a guess may do harm."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import dropwhile
from string import Formatter

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.understanding import WHOLE, Ask, LookUp
from relaycore.language.grammar.undo import UNDO
from relaycore.language.names import written
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.skill import Effect
from relaycore.values import Exchange, Prompt, ToolCall

#: What is offered first however sure the guess is, since a read-back would come too late.
_GRAVE: set[Effect] = {"erases", "reaches_out"}


def guessed(requests: Sequence[Request]) -> list[Request]:
    """The requests from the first guess on. An offer holds all of these back."""
    return [*dropwhile(lambda each: not each.guess, requests)]


def offer(requests: Sequence[Request], prompt: Prompt, grammar: Grammar) -> str | None:
    """The question to ask in place of carrying the requests out. None if they need no leave."""
    steps = [(each, _first_step(each, prompt, grammar)) for each in requests if each.guess]
    if not (doubtful := [each for each in steps if _needs_leave(*each, grammar)]):
        return None
    phrases = (_phrase(*each, grammar.language) for each in doubtful)
    return grammar.language.say("guess_offer", deed=grammar.language.series([*dict.fromkeys(phrases)]))


def is_offer(answer: str, language: Language) -> bool:
    return language.ends_with("guess_offer", answer) is not None


def verdict(sentence: Sentence, guesses: list[Request], last: Exchange, grammar: Grammar) -> list[Request] | None:
    """What a yes or a no makes of the guesses of the last exchange. None if the words are neither."""
    kind, is_no = guesses[0].kind, sentence.match(WHOLE("<disagrees> | <rejects_a_guess>"))
    if is_offer(last.answer, grammar.language):
        if is_no or sentence.match(WHOLE("<drops_it>")):
            return [Request("left_alone", kind=kind)]
        if sentence.match(WHOLE("<affirms> | <takes_an_offer>")) and not sentence.text.endswith("?"):
            return [replace(each, guess=None) for each in guesses]
        return guesses if sentence.match(WHOLE("<stalls>")) else None
    if is_no and not last.answer.endswith("?"):
        has_changed = any(not each.refusal and grammar.tools[each.call.name].effect != "reads" for each in last.results)
        return [Request(UNDO) if has_changed else Request("guess_rejected", kind=kind)]
    return None


def held_back(guesses: list[Request], prompt: Prompt, grammar: Grammar) -> str | None:
    """The question that a yes to the offer would lead to. "Yes, ten minutes" answers both."""
    step = _first_step(guesses[0], prompt, grammar) if len(guesses) == 1 else None
    return step.text if isinstance(step, Ask) else None


def _first_step(request: Request, prompt: Prompt, grammar: Grammar) -> Ask | ToolCall | None:
    """The first that is more than words. The steps after it may depend on its result, and so cannot be foreseen."""
    if request.call:
        question = grammar.about_what_is_missing(request)
        return Ask(grammar.language.say(question.reply)) if question and question.reply else request.call
    steps = grammar.intents[request.intent](request, prompt, grammar) if request.intent in grammar.intents else ()
    step = next((each for each in steps if not isinstance(each, str)), None)
    return step.call if isinstance(step, LookUp) else step


def _needs_leave(request: Request, step: Ask | ToolCall | None, grammar: Grammar) -> bool:
    if step is None:
        return False
    if isinstance(step, Ask):
        # "For how long?" would baffle somebody who never asked for a timer.
        changes = request.call and grammar.tools[request.call.name].effect != "reads"
        return request.guess == "unsure" and bool(
            changes or grammar.language.offers.keys() & _keys(request, request.call)
        )
    effects = {grammar.tools[step.name].effect}
    if effects == {"reads"} and not request.call:
        # An intent may look something up in order to change it.
        effects = grammar.effects_of(request.kind)
    return bool(effects & _GRAVE or (request.guess == "unsure" and effects - {"reads"}))


def _phrase(request: Request, step: Ask | ToolCall | None, language: Language) -> str:
    """The first of the skill's phrases that can be filled, or else the tool's own name."""
    call = request.call or (step if isinstance(step, ToolCall) else None)
    given = {"to": [written(each) for each in request.recipients], "message": request.message}
    slots = _spoken({**(call.arguments if call else {}), **{k: v for k, v in given.items() if v}}, language)
    phrases = (each for key in _keys(request, call) for each in language.offers.get(key, ()))
    if phrase := next((each for each in phrases if _slots_in(each) <= slots.keys()), None):
        return phrase.format(**slots)
    name = (call.name if call else request.intent).replace("_", " ")
    return language.fill("guess_offer_parts", name=name, parts=language.series([*slots.values()])) if slots else name


def _keys(request: Request, call: ToolCall | None) -> Iterator[str]:
    """Those of `[offers]` that may apply, from the most particular."""
    yield request.intent
    if call:
        flags = ((name, value) for name, value in call.arguments.items() if isinstance(value, bool))
        yield from (f"{call.name}.{name if value else f'not_{name}'}" for name, value in flags)
        yield call.name


def _spoken(arguments: Mapping[str, object], language: Language) -> dict[str, str]:
    return {
        name: language.series([*map(str, value)]) if isinstance(value, list) else str(value).rstrip(".?!")
        for name, value in arguments.items()
        if value not in (None, "", []) and not isinstance(value, bool)
    }


def _slots_in(phrase: str) -> set[str]:
    return {slot for _, slot, *_ in Formatter().parse(phrase) if slot}
