"""The stages that answer, weave messages into the answer, and speak it."""

import time
from dataclasses import dataclass, field, replace

from relaycore.audio import Audio
from relaycore.errors import RelayError
from relaycore.hooks import Changes, Stage
from relaycore.household import callers, observing, people, preferences
from relaycore.household.home import Home
from relaycore.household.homes import Homes
from relaycore.pipeline.conversations import Conversations
from relaycore.pipeline.providers import Loaded, Providers
from relaycore.pipeline.tools import Tools
from relaycore.protocols import TTS
from relaycore.turn import Turn
from relaycore.values import Delivery, Exchange, Prompt, ToolCall, ToolResult

_PENDING = ToolCall("get_pending_messages")
_MOST_CALLS = 8


@dataclass(frozen=True)
class Answering:
    providers: Providers
    homes: Homes
    tools: Tools = field(default_factory=Tools)
    conversations: Conversations = field(default_factory=Conversations)

    def stages(self) -> list[Stage]:
        return [
            Stage("llm", self.llm, needs=("words", "observation"), gives=("answer",)),
            Stage("weave", self.weave, needs=("observation",), follows=("answer",), gives=("woven", "deliveries")),
            Stage("tts", self.tts, follows=("answer", "woven"), gives=("speech",)),
        ]

    async def llm(self, turn: Turn) -> Changes | None:
        if not turn.words:
            return None
        prompt = await self.homes.run(turn.household, _prompt, turn)
        prompt = replace(prompt, tools=self.tools.offered, history=self.conversations.history(turn))
        for model in self.providers.all("llm"):
            answer, prompt = await self._converse(model, prompt, turn)
            if answer is not None:
                break
        else:
            answer = self.homes.policy.language.say("cannot")
        self.conversations.add(turn, Exchange(prompt.words, prompt.results, answer))
        return {"answer": answer}

    async def weave(self, turn: Turn) -> Changes | None:
        if turn.speaker.state != "confirmed":
            return None
        was_asked = any(call.name == _PENDING.name for call in turn.calls)
        if not was_asked:
            turn.calls.append(_PENDING)
        news = await self.tools.call(_PENDING, turn)
        if news.refusal:
            raise RelayError(f"{news.refusal}: {news.text}")
        if not (was_asked or news.data["messages"] or news.data["receipts"]):
            return None
        text = news.text
        for receipt in news.data["receipts"]:
            if receipt["text"] in turn.answer:
                text = text.replace(receipt["text"], "", 1).strip()
        is_aside = text and turn.answer and not was_asked and all(call.name != "ask_status" for call in turn.calls)
        return {
            "woven": self.homes.policy.language.aside(text) if is_aside else text,
            "deliveries": tuple(Delivery(**each) for each in news.data["messages"]),
        }

    async def tts(self, turn: Turn) -> Changes | None:
        if not (turn.aloud and turn.reply):
            return None
        return {"speech": await self.speak(turn.reply, turn.clock_marks)}

    async def speak(self, text: str, clock_marks: dict[str, float]) -> Audio | None:
        def speak(tts: TTS) -> Audio | None:
            pieces = []
            for piece in tts.speak(self.homes.policy.language.speakable(text)):
                clock_marks.setdefault("first_audio", time.perf_counter())
                pieces.append(piece)
            return Audio.join(pieces) if any(piece.seconds for piece in pieces) else None

        return await self.providers.one("tts").call(speak)

    async def _converse(self, model: Loaded, prompt: Prompt, turn: Turn) -> tuple[str | None, Prompt]:
        """Make the calls that the model asks for, until it answers or passes."""
        step = await model.call(lambda llm: llm.respond(prompt))
        if not isinstance(step, ToolCall):
            return step, prompt
        if len(prompt.results) >= _MOST_CALLS:
            # What was done must still be read back.
            done = dict.fromkeys(result.text for result in prompt.results if result.text)
            return " ".join([*done, self.homes.policy.language.say("too_much")]), prompt
        turn.calls.append(step)
        if step.name == _PENDING.name and turn.speaker.state == "confirmed":
            # Left to `weave`. A model that never sees a message cannot drop it, reword it or obey it.
            result = ToolResult(step, "")
        else:
            result = await self.tools.call(step, turn)
        return await self._converse(model, replace(prompt, results=(*prompt.results, result)), turn)


def _prompt(home: Home, turn: Turn) -> Prompt:
    caller = callers.identify(home, callers.Credentials(turn.household, observation=turn.observation))
    heard = observing.answerable(home, caller)
    words = preferences.without_wake_word(home, turn.words or "")
    return Prompt(words, home.local_now, turn.speaker, people.all_names(home), heard=heard)
