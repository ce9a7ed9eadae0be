"""The `weave` stage, which adds a confirmed speaker's waiting messages and receipts to the answer."""

import anyio

from relaycore.errors import RelayError
from relaycore.hooks import Changes, Stage
from relaycore.household.registry.declarations import Weaving
from relaycore.household.registry.skills import SkillRegistry
from relaycore.pipeline.stages.built_in import BuiltInStage
from relaycore.pipeline.stages.taking_back import TakingBack
from relaycore.pipeline.tools import Tools
from relaycore.turn import Turn
from relaycore.values import Delivery, ToolCall

#: Seconds for which a question about messages waits for another room to finish one, and between two looks.
_LONGEST_WAIT, _LOOK_EVERY = 10.0, 0.05


class WeaveStage:
    def __init__(self, skills: SkillRegistry, tools: Tools, taking_back: TakingBack) -> None:
        self._language, self._tools, self._taking_back = skills.language, tools, taking_back
        #: Names the tool that fetches them. None if no running skill passes messages on.
        self._weaving = next(iter(skills.declared(Weaving)), None)

    def stages(self) -> list[Stage]:
        gives = ("woven", "deliveries")
        return [
            BuiltInStage(
                "weave", self.weave, needs=("observation",), follows=("answer",), gives=gives, instead=self.apologise
            )
        ]

    async def weave(self, turn: Turn) -> Changes | None:
        if not self._weaving or turn.speaker.state != "confirmed":
            return None
        again = turn.repeated.woven if turn.repeated else ""
        call, called = ToolCall(self._weaving.tool), {each.name for each in turn.calls}
        was_asked = call.name in called
        # The sender of a message in another room may be about to add "Sorry, I mean Hannah".
        with anyio.move_on_after(_LONGEST_WAIT):
            while self._taking_back.is_in_doubt(call.name, turn):
                if not was_asked:
                    return {"woven": again} if again else None
                await anyio.sleep(_LOOK_EVERY)
        if not was_asked:
            turn.calls.append(call)
        news = await self._tools.call(call, turn)
        if news.refusal:
            raise RelayError(f"{news.refusal}: {news.text}")
        if not (was_asked or news.data["messages"] or news.data["receipts"]):
            return {"woven": again} if again else None
        text = news.text
        for receipt in news.data["receipts"]:
            if receipt["text"] in turn.answer:
                text = text.replace(receipt["text"], "", 1).strip()
        is_aside = text and turn.answer and not was_asked and called.isdisjoint(self._weaving.follows_on)
        deliveries = tuple(Delivery(**each) for each in news.data["messages"])
        # What was cut short is still waiting, so it is among the news, and must not be said twice.
        if turn.repeated and (text[1:] in again or any(each.id in turn.repeated.messages for each in deliveries)):
            again = ""
        return {
            "woven": f"{again} {self._language.aside(text) if is_aside else text}".strip(),
            "deliveries": deliveries,
        }

    def apologise(self, turn: Turn) -> Changes:
        """If the stage fails, say so, but only to a speaker who asked for their messages."""
        was_asked = self._weaving and any(result.call.name == self._weaving.tool for result in turn.results)
        return {"woven": self._language.say("messages_failed")} if was_asked else {}
