"""Refuses a request that was written long before it arrived, unless it means the same at any time."""

from collections.abc import Sequence

from relaycore.household.registry.declarations import WhenLate
from relaycore.household.registry.skills import SkillRegistry
from relaycore.language.grammar.dictation import Request
from relaycore.values import Exchange, ToolCall, ToolResult


def refuse_all(requests: Sequence[Request], history: Sequence[Exchange], skills: SkillRegistry) -> ToolResult | None:
    """Asked before any call, so that no part is done alone and no question carries a stale time forward."""
    for each in requests:
        if each.when.hold or each.when.vague or each.is_urgent:
            return _refusal(ToolCall(each.intent), skills)
        if each.call and (refused := refuse_call(each.call, history, skills)):
            return refused
    return None


def refuse_call(call: ToolCall, history: Sequence[Exchange], skills: SkillRegistry) -> ToolResult | None:
    if call.name not in skills.tools or skills.tools[call.name].effect == "reads":
        return None
    for each in skills.declared(WhenLate):
        is_listed = call.name in each.tools or (call.name in each.follow_ups and bool(history))
        if is_listed and not any(map(call.arguments.get, each.unless)):
            return None
    return _refusal(call, skills)


def _refusal(call: ToolCall, skills: SkillRegistry) -> ToolResult:
    return ToolResult(call, skills.language.say("letter_late"), refusal="arrived_late")
