"""What people say to a reply that asked them nothing: "okay", "that's wrong", "no, the other one"."""

from dataclasses import replace

from relaycore.language import titles
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.undo import UNDO, reversing
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence
from relaycore.values import Exchange, Prompt


def read(sentence: Sentence, prompt: Prompt, grammar: Grammar) -> list[Request]:
    # A chat model may have asked something, and the answer is its to read.
    if any(each.is_chat for each in prompt.history[-1:]) or not (found := sentence.match("<talk_reaction>")):
        return []
    # In "Okay. No, that's wrong" both are about the reply before them.
    earlier = (each for each in reversed(prompt.history) if each.results or not _is_a_reaction(sentence, each))
    last = next(earlier, None)
    has_changed = last is not None and any(
        grammar.tools[each.call.name].effect != "reads" for each in last.results if not each.refusal
    )
    if "other" in found.slots:
        return _other_choice(prompt.history, grammar) or [Request("no_choice")]
    if "wrong" in found.slots:
        return [Request(UNDO if has_changed else "was_wrong")]
    if "no" in found.slots and last and has_changed and reversing(last, grammar):
        return [Request("how_to_undo")]
    agrees = "okay" in found.slots or ("yes" in found.slots and has_changed)
    return [Request("all_right" if agrees else "nothing_was_asked")]


def _is_a_reaction(sentence: Sentence, exchange: Exchange) -> bool:
    return sentence.alone(exchange.words).match("<talk_reaction>") is not None


def _other_choice(history: tuple[Exchange, ...], grammar: Grammar) -> list[Request]:
    """After "Do you mean this or that?" and its answer: undo what was done, and do it with the other."""
    if len(history) < 2 or not history[-1].results:
        return []
    (asked, answered), language = history[-2:], grammar.language
    made = answered.results[-1]
    if "recipient" in made.data:
        other = _other_than(made.data["recipient"], _two_choices("ask_which", asked, language), language)
        return [Request("redirect", (other,))] if other else []
    refused, choices = next(reversed(asked.results), None), _two_choices("ask_thread", asked, language)
    questions = grammar.questions_about(Request("call", call=made.call))
    fills = next((each.fills for each in questions if refused and each.refusal and each.refusal == refused.refusal), "")
    if not (refused and (chosen := made.call.arguments.get(fills))):
        return []
    # Of several items, it is the one that the answer changed.
    several = chosen if isinstance(chosen, list) else None
    chosen = next((each for each in several or () if each not in refused.call.arguments[fills]), chosen)
    if not (other := _other_than(str(chosen), choices, language)):
        return []
    value = [other if each == chosen else each for each in several] if several else other
    again = replace(made.call, arguments={**made.call.arguments, fills: value})
    return [Request("call", call=each) for each in (*reversing(answered, grammar), again)]


def _two_choices(question: str, asked: Exchange, language: Language) -> list[str]:
    offered = language.ends_with(question, asked.answer)
    pair = offered and language.ends_with("or", offered["names"])
    return [pair["others"], pair["last"]] if pair and "," not in pair["others"] else []


def _other_than(chosen: str, choices: list[str], language: Language) -> str | None:
    meant = titles.best(chosen, {each: each for each in choices}, language)
    return next((each for each in choices if each not in meant), None) if len(meant) == 1 else None
