""" "Cancel that", for every skill. It undoes what was just done, and never reaches past that to something older."""

from relaycore.language.grammar.parser import Grammar
from relaycore.values import Prompt, ToolCall

#: The intent of "cancel that".
UNDO = "cancel"
#: The replies that turn a request down without calling a tool.
_REFUSALS = ("cannot_repeat", "too_far_off", "unread_time", "say_it_alone", "say_part_alone", "was_not_saved")


def undoing(prompt: Prompt, grammar: Grammar) -> str | ToolCall | None:
    """The call that the last tool declares as its undo, or what to say in its place. None if no tool was called."""
    language = grammar.language
    # "Thanks" or "What time is it?" in between does not change what "that" is.
    for exchange in reversed(prompt.history):
        if done := [each for each in exchange.results if not each.refusal]:
            undo = grammar.tools[done[-1].call.name].undo
            return (undo and undo(done[-1])) or language.say("cannot_undo")
        if exchange.results or any(language.ends_with(reply, exchange.answer) for reply in _REFUSALS):
            return language.say("was_not_saved")
        if language.ends_with("withheld", exchange.answer):
            # That reply has just said what "cancel that" will do.
            break
    return None
