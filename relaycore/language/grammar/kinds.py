"""The kind of request that a whole turn is reported as, such as "timers.set"."""

from collections.abc import Sequence

from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.undo import UNDO
from relaycore.values import ToolResult

#: A chat model answered, with no tool.
CHAT = "chat"
#: "Cancel that" undid nothing.
_NOTHING_UNDONE = "undo"


def of_turn(requests: Sequence[Request], results: Sequence[ToolResult], grammar: Grammar) -> str | None:
    """Of several requests it is the last, which is the one that may be asked about. Small talk counts only alone."""
    if not requests:
        return of_results(results, grammar)
    request = ([each for each in requests if each.intent not in grammar.language.small_talk_intents] or requests)[-1]
    if request == Request(UNDO):
        return of_results([each for each in results if not each.refusal], grammar) or _NOTHING_UNDONE
    # A text for somebody is a message, whether it is sent to their phone or left at home.
    if request.instead:
        request = request.instead[-1]
    return grammar.kind_of(request)


def of_results(results: Sequence[ToolResult], grammar: Grammar) -> str | None:
    """That of the last tool that was called."""
    return next(
        (grammar.kind_of_call(each.call) for each in reversed(results) if each.call.name in grammar.tools), None
    )
