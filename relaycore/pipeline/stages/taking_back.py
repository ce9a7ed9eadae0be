"""Undoes a turn whose speaker had only paused, before the whole of their request is carried out."""

from collections.abc import Callable
from dataclasses import dataclass, field

import anyio

from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.undo import inverse_of
from relaycore.pipeline.conversations import Conversations
from relaycore.pipeline.stages.open_questions import OpenQuestions
from relaycore.pipeline.tools import Tools
from relaycore.turn import Turn
from relaycore.values import ToolCall


@dataclass(frozen=True, repr=False)
class TakenBack:
    has_undone: bool = False
    #: What the tools said that would not undo their part.
    refusals: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class _Unsettled:
    """A turn whose speaker may yet go on."""

    turn: Turn
    #: Each puts something back as it was before the turn.
    restorers: tuple[Callable[[], None], ...]
    #: What came of its own first part.
    earlier: TakenBack


@dataclass(frozen=True)
class TakingBack:
    grammar: Grammar
    tools: Tools
    conversations: Conversations
    questions: OpenQuestions
    _unsettled: dict[tuple[str, str], _Unsettled] = field(default_factory=dict)

    def begin(self, turn: Turn, earlier: TakenBack) -> None:
        """For a hands-free turn that is about to be answered. Its room must `settle` it."""
        restorers = self.conversations.checkpoint(turn), self.questions.checkpoint(turn)
        self._unsettled[turn.household, turn.device] = _Unsettled(turn, restorers, earlier)

    def is_unsettled(self, turn: Turn) -> bool:
        unsettled = self._unsettled.get((turn.household, turn.device))
        return unsettled is not None and unsettled.turn.observation == turn.observation

    def settle(self, household: str, device: str) -> None:
        """The device's last turn can no longer be taken back."""
        self._unsettled.pop((household, device), None)

    def is_possible(self, turn: Turn) -> bool:
        """For the turn that has just been taken at its device."""
        has_model_acted = any(each.acted_in for each in self.conversations.history(turn)[-1:])
        done = (self.grammar.tools[each.call.name] for each in turn.results if not each.refusal)
        return not has_model_acted and all(map(inverse_of, done))

    async def take_back(self, turn: Turn) -> TakenBack:
        """The calls are made as that turn's speaker."""
        unsettled = self._unsettled.pop((turn.household, turn.device), None)
        for restore in unsettled.restorers if unsettled else ():
            restore()
        calls: list[ToolCall] = []
        for result in reversed(turn.results):
            inverse = None if result.refusal else inverse_of(self.grammar.tools[result.call.name])
            if inverse and (call := inverse(result)) and call not in calls:
                calls.append(call)
        with anyio.CancelScope(shield=True):
            results = [await self.tools.call(call, turn) for call in calls]
        # A reply that told of an earlier part has been talked over in its turn.
        earlier = unsettled.earlier if unsettled else TakenBack()
        return TakenBack(
            earlier.has_undone or any(not each.refusal for each in results),
            (*earlier.refusals, *(each.text for each in results if each.refusal)),
        )

    def told(self, taken_back: TakenBack, turn: Turn, answer: str) -> str:
        """The answer to the whole, after whatever its speaker must know of the first part. They may have had "Okay"."""
        if taken_back.refusals:
            return " ".join([*dict.fromkeys(taken_back.refusals), answer])
        if taken_back.has_undone and all(each.refusal for each in turn.results):
            return f"{self.grammar.language.say('taken_back')} {answer}"
        return answer
