""" "Cancel that", for every skill. It undoes what was just done, and a second one what that skill did before."""

from collections.abc import Callable
from dataclasses import dataclass

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.sentence import Sentence
from relaycore.skill import SkillTool
from relaycore.values import Exchange, Prompt, ToolCall, ToolResult

#: The intent of "cancel that".
UNDO = "cancel"
#: The replies that turn a request down without calling a tool.
_REFUSALS = ("cannot_repeat", "too_far_off", "unread_time", "say_it_alone", "say_part_alone", "was_not_saved")


Inverse = Callable[[ToolResult], ToolCall | None]


@dataclass(frozen=True, eq=False)
class LooseUndo:
    """The `undo` of a tool after which "cancel that" means something other than reversing that very call."""

    call: ToolCall
    #: What does reverse it. It gives None if nothing was changed, and is None if nothing can.
    inverse: Inverse | None = None

    def __call__(self, done: ToolResult) -> ToolCall:
        return self.call


def inverse_of(tool: SkillTool) -> Inverse | None:
    """What reverses a call of the tool exactly, if anything does."""
    if isinstance(tool.undo, LooseUndo):
        return tool.undo.inverse
    if tool.effect == "reads":
        return lambda done: None
    return None if tool.effect == "reaches_out" else tool.undo


def undo_steps(prompt: Prompt, grammar: Grammar) -> list[str | ToolCall]:
    """The calls that undo the last thing done, or what to say in their place. Empty if only a message can be meant."""
    language = grammar.language
    sentence = Sentence.of(prompt.words, prompt.names, language)
    if sentence.search("<cancels_a_message>"):
        return []
    standing, last = (
        _not_undone(prompt, grammar),
        next((each for each in reversed(prompt.history) if each.results), None),
    )
    has_just_undone = last is not None and not any(each is last for each in standing)
    # What was last undone or looked at. Saying "undo" twice over a list must not withdraw a message.
    anchor = last.results[-1] if last and has_just_undone else None
    # "Thanks" or "What time is it?" in between does not change what "that" is.
    for exchange in reversed(standing):
        if done := _last_deeds(exchange, grammar):
            if anchor and not _are_of_one_skill(anchor, done[-1], grammar):
                break
            if not all(only_looks(each, grammar) for each in done):
                return [*reversing(exchange, grammar)] or [language.say("cannot_undo")]
            # Nor does "What's on the list?", which is how people find that a change to it was wrong.
            anchor = done[-1]
        elif exchange.acted_in:
            return [language.say("cannot_undo")]
        elif exchange.results or any(language.ends_with(reply, exchange.answer) for reply in _REFUSALS):
            return [language.say("was_not_saved")]
        elif language.ends_with("withheld", exchange.answer):
            # That reply has just said what "cancel that" will do.
            return []
    if len(standing) < len(prompt.history):
        return [language.say("nothing_to_undo")]
    if anchor:
        return [language.say("cannot_undo")]
    # The conversation is over, so their last message may not be the last thing that they did.
    is_stale = prompt.speaker.state == "confirmed" and sentence.search("<undoes_anything>")
    return [language.say("nothing_recent_to_undo")] if is_stale else []


def undoing(prompt: Prompt, grammar: Grammar) -> str | ToolCall | None:
    """The first of `undo_steps`."""
    return next(iter(undo_steps(prompt, grammar)), None)


def reversing(exchange: Exchange, grammar: Grammar) -> list[ToolCall]:
    """The calls that the exchange's tools declare as their undo, the last one's first."""
    calls: list[ToolCall] = []
    for result in reversed(_last_deeds(exchange, grammar)):
        undo = grammar.tools[result.call.name].undo
        if (call := undo and undo(result)) and call not in calls:
            calls.append(call)
    return calls


def only_looks(result: ToolResult, grammar: Grammar) -> bool:
    tool = grammar.tools[result.call.name]
    return tool.effect == "reads" and tool.undo is None


def _last_deeds(exchange: Exchange, grammar: Grammar) -> list[ToolResult]:
    """What the last skill to act did. After "add milk and tell Leo to eat", "that" is the message alone."""
    done = [each for each in exchange.results if not each.refusal]
    return [each for each in done if _are_of_one_skill(each, done[-1], grammar)]


def _are_of_one_skill(first: ToolResult, second: ToolResult, grammar: Grammar) -> bool:
    one, other = (grammar.understanding_of(Request("call", call=each.call)) for each in (first, second))
    return one is other


def _not_undone(prompt: Prompt, grammar: Grammar) -> list[Exchange]:
    """The conversation, less each exchange that undid something and the one that it undid."""
    standing: list[Exchange] = []
    for exchange in prompt.history:
        calls = [each.call for each in exchange.results if not each.refusal]
        if undone := [index for index, each in enumerate(standing) if calls and reversing(each, grammar) == calls]:
            del standing[undone[-1]]
        # What it undid may be further back than the history goes.
        elif not calls or not _asks_to_undo(exchange, prompt, grammar):
            standing.append(exchange)
    return standing


def _asks_to_undo(exchange: Exchange, prompt: Prompt, grammar: Grammar) -> bool:
    sentence = Sentence.of(exchange.words, prompt.names, grammar.language)
    return grammar.requests_in(sentence, prompt.now, prompt.topics) == [Request(UNDO)]
