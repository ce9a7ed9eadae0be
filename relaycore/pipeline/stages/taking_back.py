"""Undoes a turn whose speaker had only paused, before the whole of their request is carried out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

import anyio

from relaycore.household.schedule.alarm import logging_failure
from relaycore.household.speakers.observing import CONVERSATION_PAUSE
from relaycore.language.grammar.dictation import Request
from relaycore.language.grammar.parser import Grammar
from relaycore.language.grammar.undo import inverse_of
from relaycore.pipeline.conversations import Conversations
from relaycore.pipeline.stages.open_questions import OpenQuestions
from relaycore.pipeline.tools import Tools
from relaycore.turn import Turn
from relaycore.values import ToolCall, ToolResult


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

    def is_in_doubt(self, tool: str, turn: Turn) -> bool:
        """Whether a turn at another device has done something with this tool's skill, and may yet be taken back."""
        place, skill = (turn.household, turn.device), self._skill_of(ToolCall(tool))
        others = (each.turn for key, each in self._unsettled.items() if key[0] == place[0] and key != place)
        done = (result for each in others for result in each.results if not result.refusal)
        return any(self._skill_of(each.call) is skill and self._inverse(each) for each in done)

    def drop_ended(self, now_in: Callable[[str], datetime]) -> None:
        for place, each in list(self._unsettled.items()):
            if abs(now_in(place[0]) - each.turn.now) >= CONVERSATION_PAUSE:
                self.settle(*place)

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
        unsettled = self._unsettled.get((turn.household, turn.device))
        for restore in unsettled.restorers if unsettled else ():
            restore()
        results = [ToolResult(ToolCall(""), self.grammar.language.say("cannot_undo"), refusal="failed")]
        with anyio.CancelScope(shield=True), logging_failure("taking back"):
            results = [await self.tools.call(call, turn) for call in self._undoing(turn)]
        self.settle(turn.household, turn.device)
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

    def _undoing(self, turn: Turn) -> list[ToolCall]:
        calls = [call for result in reversed(turn.results) if (call := self._inverse(result))]
        return [call for place, call in enumerate(calls) if call not in calls[:place]]

    def _inverse(self, result: ToolResult) -> ToolCall | None:
        inverse = None if result.refusal else inverse_of(self.grammar.tools[result.call.name])
        return inverse(result) if inverse else None

    def _skill_of(self, call: ToolCall) -> object:
        return self.grammar.understanding_of(Request("call", call=call))
