"""The server's end of a display's WebSocket. Its messages are private to the page."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

import anyio
from mcp import MCPError
from pydantic import BaseModel
from starlette.websockets import WebSocket, WebSocketDisconnect

from relaycore.errors import Refusal, RelayError, parse
from relaycore.household import people
from relaycore.household.registry.declarations import TIME_TO_ANSWER, Weaving, too_late
from relaycore.household.speakers.observing import CONVERSATION_PAUSE
from relaycore.pipeline.host import Host, Outcome
from relaycore.pipeline.tools import Action
from relaycore.rooms.chime import CHIME
from relaycore.rooms.room import Activity
from relaycore.server.bodies import as_base64
from relaycore.server.mcp import cards
from relaycore.speech import Speech
from relaycore.turn import Turn
from relaycore.values import ToolCall


class Command(BaseModel):
    """What the page sends, besides audio. Each type uses a few of the fields."""

    type: Literal[
        "microphone", "hold", "release", "text", "hush", "consent", "step", "played", "read", "call", "verdict", "end",
        "press",
    ]  # fmt: skip
    id: int = 0
    on: bool = False
    rate: int = 0
    text: str = ""
    speaker: str | None = None
    name: str = ""
    arguments: dict[str, Any] = {}
    action: Action = "cancel"


@dataclass
class _Awaited:
    id: int
    over: anyio.Event = field(default_factory=anyio.Event)
    played: bool = False


class DisplaySocket:
    """Shows and plays a room's output on the page, and passes its cards' calls to the MCP server."""

    def __init__(self, socket: WebSocket, host: Host) -> None:
        self._socket, self._host = socket, host
        #: Whether the page may be sent what the inspector shows.
        self.is_inspected = False
        self._playing = _Awaited(0)
        #: A card acts for whoever it was shown to, until their conversation ends.
        self._shown_to: Turn | None = None
        self._place = ("", "")

    async def send(self, type_: str, **fields: Any) -> None:
        # If the page has gone, `commands` notices that and ends.
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.send_json({"type": type_, **fields})

    async def commands(self) -> AsyncGenerator[Command | bytes, None]:
        """The page's audio and commands, until it disconnects. Playback reports and cards' calls are handled here."""
        try:
            while (message := await self._socket.receive())["type"] == "websocket.receive":
                if message.get("text") is None:
                    yield message["bytes"]
                    continue
                try:
                    command = parse(Command, message["text"])
                except RelayError as error:
                    await self.complain(error)
                    continue
                if command.type == "played":
                    if command.id == self._playing.id:
                        self._playing.played = command.on
                        self._playing.over.set()
                elif command.type == "end":
                    self._shown_to = None
                elif command.type in ("read", "call", "verdict"):
                    await self._serve_card(command)
                else:
                    yield command
        finally:
            # A question that is left open would hold up the next one. Shielded, as another tab cancels this one.
            if self._host.tools.question_at(*self._place):
                with anyio.CancelScope(shield=True), suppress(RelayError, MCPError):
                    await self._answer("cancel")

    async def show(self, activity: Activity) -> None:
        await self.send("activity", activity=activity)

    async def chime(self) -> None:
        await self.send("chime", audio=as_base64(CHIME))

    async def complain(self, error: RelayError) -> None:
        await self.send("error", reason=str(error))

    async def present(self, outcome: Outcome) -> None:
        turn = outcome.turn
        speaker = vars(turn.speaker) | {"reason": turn.reason}
        trace = {"timings_ms": outcome.timings_ms, "speaker": speaker, "error": outcome.error}
        if turn.overheard:
            # Overheard words are never sent to the page.
            await self.send("overheard", error=outcome.error, trace=trace if self.is_inspected else None)
            return
        self._shown_to, self._place = turn, (turn.household, turn.device)
        trace |= {"answer": turn.answer, "calls": [call.name for call in turn.calls], "traffic": turn.traffic}
        await self.send(
            "turn",
            transcript=turn.words,
            name=turn.speaker.name,
            reply=turn.reply,
            error=outcome.error,
            passes_on=bool(turn.deliveries),
            card=None if outcome.error else self._card_for(turn),
            question=self._question(),
            trace=trace if self.is_inspected else None,
        )

    async def play(self, text: str, speech: Speech | None) -> bool:
        playing = self._playing = _Awaited(self._playing.id + 1)
        # With no audio, the browser's own voice says it.
        spoken = None if speech else await self._host.homes.run(self._place[0], people.speakable, text)
        try:
            await self.send("play", id=playing.id, text=text, spoken=spoken, has_audio=speech is not None)
            if speech:
                async for piece in speech:
                    if playing.over.is_set():
                        return False
                    await self.send("piece", audio=as_base64(piece))
                await self.send("piece", audio=None)
            await playing.over.wait()
        finally:
            if not playing.over.is_set():
                with anyio.move_on_after(1, shield=True):
                    await self.send("stop")
        return playing.played

    def _card_for(self, turn: Turn) -> dict[str, Any] | None:
        """The tool call whose card the page should show, with that card's URI. None if no call has one to draw."""
        calls = turn.traffic[::-1]
        if not turn.deliveries:
            # What was asked for comes before a receipt that was only mentioned.
            news = {each.tool for each in self._host.skills.declared(Weaving)}
            calls.sort(key=lambda call: call["params"]["name"] in news)
        for call in calls:
            content = call["result"].get("structuredContent")
            card = content and self._host.skills.tools[call["params"]["name"]].card
            if card and content.get(card.unless_empty) != []:
                return {"uri": cards.uri(card), **call}
        return None

    async def _serve_card(self, command: Command) -> None:
        try:
            if command.type == "read":
                result = await self._host.tools.read(command.name)
            else:
                result = await (self._call(command) if command.type == "call" else self._answer(command.action))
        except (RelayError, MCPError) as error:
            await self.send("answer", id=command.id, error=str(error))
        else:
            await self.send("answer", id=command.id, result=result)

    async def _call(self, command: Command) -> Any:
        turn, host = self._shown_to, self._host
        if "app" not in host.tools.ui.get(command.name, {}).get("visibility", ()):
            raise Refusal("forbidden", "A card may not call that tool.")
        if not turn or host.homes.now(turn.household) - turn.now > CONVERSATION_PAUSE:
            raise Refusal("forbidden", host.homes.policy.language.say("card_conversation_ended"))
        await host.tools.call(ToolCall(command.name, command.arguments), turn)
        return turn.traffic.pop()["result"]

    def _question(self) -> dict[str, Any] | None:
        if not (question := self._host.tools.question_at(*self._place)) or not question.takes_taps:
            return None
        left = question.asked_at + TIME_TO_ANSWER - self._host.homes.now(question.household)
        return {"message": question.text, "seconds": left.total_seconds()}

    async def _answer(self, action: Action) -> Any:
        """Answer a tool's open question by a tap, which counts as an answer from whoever was asked."""
        question = self._host.tools.question_at(*self._place)
        if not question or not (question.takes_taps or action == "cancel"):
            raise too_late(self._host.homes.policy.language)
        await self._host.tools.answer(question, action, turn := question.blank_turn())
        return {"uri": self._host.tools.ui[question.call.name]["resourceUri"], **turn.traffic.pop()}
