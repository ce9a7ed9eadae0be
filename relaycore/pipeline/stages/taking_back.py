"""Undoes a turn whose speaker had only paused, before the whole of their request is carried out."""

from dataclasses import dataclass

import anyio

from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.undo import inverse_of
from relaycore.pipeline.conversations import Conversations
from relaycore.pipeline.tools import Tools
from relaycore.turn import Turn
from relaycore.values import ToolCall


@dataclass(frozen=True)
class TakingBack:
    grammar: Grammar
    tools: Tools
    conversations: Conversations

    def is_possible(self, turn: Turn) -> bool:
        """For the turn that has just been taken at its device."""
        has_model_acted = any(each.acted_in for each in self.conversations.history(turn)[-1:])
        done = (self.grammar.tools[each.call.name] for each in turn.results if not each.refusal)
        return not has_model_acted and all(map(inverse_of, done))

    async def take_back(self, turn: Turn) -> bool:
        """Gives whether that changed anything. The calls are made as that turn's speaker."""
        self.conversations.retract(turn)
        calls: list[ToolCall] = []
        for result in reversed(turn.results):
            inverse = None if result.refusal else inverse_of(self.grammar.tools[result.call.name])
            if inverse and (call := inverse(result)) and call not in calls:
                calls.append(call)
        with anyio.CancelScope(shield=True):
            results = [await self.tools.call(call, turn) for call in calls]
        return any(not each.refusal for each in results)
