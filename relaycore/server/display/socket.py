"""The server's end of a display's WebSocket. Its messages are private to the page."""

import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, Literal

import anyio
from pydantic import BaseModel
from starlette.websockets import WebSocket, WebSocketDisconnect

from relaycore.audio import Audio
from relaycore.errors import RelayError, parse
from relaycore.household import people
from relaycore.pipeline.host import Host, Outcome
from relaycore.pipeline.tools import Action
from relaycore.rooms.chime import CHIME
from relaycore.rooms.output import Activity
from relaycore.server.bodies import as_base64
from relaycore.server.display.card_calls import CardCalls
from relaycore.server.display.ledger import Ledger, Stamp
from relaycore.server.pages.plain_words import for_the_family
from relaycore.speech import Speech

#: Seconds between two heartbeats. The page takes a few missing ones for a cut.
HEARTBEAT_S = 1.0
#: How many in a row the page may leave unanswered. The hub must hang up before the page says that it was not heard.
_MISSED_HEARTBEATS = 7
#: The most characters of audio in one message, so that on a slow link the page is never long without one.
_FRAGMENT = 2**15
#: WebSocket close codes. With the first two, a browser says that the page has gone for good.
_FAREWELLS, TRY_AGAIN = (1000, 1001), 1013


class Command(BaseModel):
    """What the page sends, besides audio. Each type uses a few of the fields."""

    type: Literal[
        "microphone", "hold", "release", "text", "hush", "consent", "step", "played", "read", "call", "verdict", "end",
        "press", "alive",
    ]  # fmt: skip
    id: int = 0
    stamp: Stamp | None = None
    on: bool = False
    rate: int = 0
    text: str = ""
    speaker: str | None = None
    turn_id: str = ""
    name: str = ""
    arguments: dict[str, Any] = {}
    action: Action = "cancel"


@dataclass
class Visit:
    """What the hub knows of one open page. It outlasts that page's connections."""

    household: str
    #: The id that the page has given itself. None for any other client, which need not answer heartbeats.
    page: str | None
    cards: CardCalls
    ledger: Ledger = field(default_factory=Ledger)
    #: When a turn last began, by the clock of the ledger's stamps. It tells a page that was cut off if it missed one.
    thought_at: float = 0.0


@dataclass
class _Awaited:
    id: int
    over: anyio.Event = field(default_factory=anyio.Event)
    played: bool = False


class DisplaySocket:
    """One connection. It shows and plays a room's output on the page."""

    def __init__(self, socket: WebSocket, host: Host, visit: Visit) -> None:
        self._socket, self._host, self.visit = socket, host, visit
        #: Whether the page may be sent what the inspector shows.
        self.is_inspected = False
        #: Why the connection is over. None while it is not.
        self.close_code: int | None = None
        self._waits: set[anyio.CancelScope] = set()
        self._playing = _Awaited(0)
        #: The heartbeats since the hub began to wait for a message. None while it is busy with the last one.
        self._missed: int | None = None

    @property
    def has_left(self) -> bool:
        return self.close_code in _FAREWELLS

    def hang_up(self, code: int) -> None:
        """End `commands`, and every wait for the page. On a dead connection even a send can wait for minutes."""
        self.close_code = self.close_code or code
        for each in self._waits:
            each.cancel()

    async def close(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError), anyio.move_on_after(HEARTBEAT_S):
            await self._socket.close(self.close_code or TRY_AGAIN)

    async def send(self, type_: str, **fields: Any) -> None:
        if self.close_code:
            return
        # If the page has gone, `commands` notices that and ends.
        with self._until_hung_up(), suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.send_json({"type": type_, **fields})

    async def keep_alive(self) -> None:
        """Beats are counted, and not seconds, so that a hub that has been held up does not blame the page."""
        while self._missed is None or self._missed < _MISSED_HEARTBEATS:
            with anyio.move_on_after(HEARTBEAT_S):
                await self.send("alive", stamp=vars(self.visit.ledger.stamp()), thought_at=self.visit.thought_at)
                await anyio.sleep_forever()
            if self._missed is not None and self.visit.page:
                self._missed += 1
        self.hang_up(TRY_AGAIN)

    async def commands(self) -> AsyncGenerator[Command | bytes, None]:
        """The page's audio and commands, until the connection is over. Its mere reports are handled here."""
        while (data := await self._receive()) is not None:
            try:
                command = data if isinstance(data, bytes) else parse(Command, data)
            except RelayError as error:
                await self.complain(error)
                continue
            match command:
                case Command(type="played"):
                    if command.id == self._playing.id:
                        self._playing.played = command.on
                        self._playing.over.set()
                case Command(type="end"):
                    self.visit.cards.end()
                case Command(type="alive"):
                    pass
                case _:
                    yield command

    async def show(self, activity: Activity) -> None:
        if activity == "thinking":
            self.visit.thought_at = time.time()
        await self.send("activity", activity=activity)

    async def chime(self) -> None:
        await self.send("chime", audio=as_base64(CHIME))

    async def caption(self, words: str) -> None:
        await self.send("caption", words=words)

    async def complain(self, error: RelayError) -> None:
        await self.send(
            "error", reason=for_the_family(error.coded(), self._host.homes.policy.language).partition(": ")[2]
        )

    async def present(self, outcome: Outcome) -> None:
        turn, cards = outcome.turn, self.visit.cards
        speaker = vars(turn.speaker) | {"reason": turn.reason}
        trace = {"timings_ms": outcome.timings_ms, "speaker": speaker, "error": outcome.error}
        error = outcome.error and for_the_family(outcome.error, self._host.homes.policy.language)
        if turn.overheard:
            # Overheard words are never sent to the page.
            await self.send("overheard", error=error, trace=trace if self.is_inspected else None)
            return
        cards.begin(turn)
        trace |= {"answer": turn.answer, "calls": [call.name for call in turn.calls], "traffic": turn.traffic}
        await self.send(
            "turn",
            turn_id=cards.turn_id,
            transcript=turn.words,
            name=turn.speaker.name,
            reply=turn.reply,
            error=error,
            passes_on=bool(turn.deliveries),
            card=None if outcome.error else cards.card_for(turn),
            question=cards.question(),
            trace=trace if self.is_inspected else None,
        )

    async def play(self, text: str, speech: Speech | None) -> bool:
        playing = self._playing = _Awaited(self._playing.id + 1)
        # With no audio, the browser's own voice says it.
        spoken = None if speech else await self._host.homes.run(self.visit.household, people.speakable, text)
        try:
            with self._until_hung_up():
                await self.send("play", id=playing.id, text=text, spoken=spoken, has_audio=speech is not None)
                if speech:
                    async for piece in speech:
                        if playing.over.is_set():
                            return False
                        await self._send_piece(piece)
                    await self.send("piece", audio=None)
                await playing.over.wait()
        finally:
            if not playing.over.is_set():
                with anyio.move_on_after(1, shield=True):
                    await self.send("stop")
        return playing.played

    async def _send_piece(self, piece: Audio) -> None:
        audio = as_base64(piece) or ""
        for end in range(_FRAGMENT, len(audio) + _FRAGMENT, _FRAGMENT):
            await self.send("piece", audio=audio[end - _FRAGMENT : end], goes_on=end < len(audio))

    async def _receive(self) -> str | bytes | None:
        self._missed = 0
        with self._until_hung_up():
            message = await self._socket.receive()
            self._missed = None
            if message["type"] != "websocket.receive":
                self.hang_up(message["code"] if message["code"] in _FAREWELLS else TRY_AGAIN)
            elif not self.close_code:
                data: str | bytes = message["bytes"] if message.get("text") is None else message["text"]
                return data
        return None

    @contextmanager
    def _until_hung_up(self) -> Iterator[None]:
        with anyio.CancelScope() as scope:
            if self.close_code:
                scope.cancel()
            self._waits.add(scope)
            try:
                yield
            finally:
                self._waits.remove(scope)
