"""One call's WebSocket. It is a room's loudspeaker, and a reply has been played only when its mark comes back."""

from collections.abc import AsyncIterator
from contextlib import suppress
from itertools import count

import anyio
import structlog
from starlette.websockets import WebSocket, WebSocketDisconnect

from relaycore.audio import Audio
from relaycore.errors import RelayError
from relaycore.pipeline.host import Outcome
from relaycore.protocols import Line
from relaycore.rooms.output import Activity
from relaycore.speech import Speech
from relaycore.values import LineEvent

log = structlog.get_logger()


class Connection:
    def __init__(self, socket: WebSocket, line: Line) -> None:
        self._socket, self._line = socket, line
        self._marks, self._reached = map(str, count()), ""
        self._changed = anyio.Event()
        self._is_over = False

    async def events(self) -> AsyncIterator[Audio | LineEvent]:
        """All but the marks, until the caller hangs up. A message that cannot be read ends the call too."""
        try:
            while not self._is_over and (text := (await self._socket.receive()).get("text")) is not None:
                match event := self._line.read(text):
                    case LineEvent("stop"):
                        break
                    case LineEvent("mark", name):
                        self._reached = name
                        self._changed.set()
                    case Audio() | LineEvent():
                        yield event
        except RelayError as error:
            await self.complain(error)
        self.end()

    def end(self) -> None:
        """Nothing is played from here on."""
        self._is_over = True
        self._changed.set()

    async def play(self, text: str, speech: Speech | None) -> bool:
        if not speech:
            return False
        mark = next(self._marks)
        try:
            async for piece in speech:
                await self._send(self._line.play(piece))
            await self._send(self._line.mark(mark))
            while self._reached != mark and not self._is_over:
                self._changed = anyio.Event()
                await self._changed.wait()
            return self._reached == mark
        finally:
            if self._reached != mark:
                # The service then sends the mark back as if it had been reached, but by then nothing waits for it.
                with anyio.move_on_after(1, shield=True):
                    await self._send(self._line.clear())

    async def complain(self, error: RelayError) -> None:
        log.warning("call_failed", reason=str(error))

    async def show(self, activity: Activity) -> None:
        """A phone has no screen."""

    async def caption(self, words: str) -> None:
        """A phone has no screen."""

    async def present(self, outcome: Outcome) -> None:
        """A phone has no screen."""

    async def chime(self) -> None:
        """A call needs no wake word."""

    async def _send(self, message: str) -> None:
        # If the caller has gone, `events` is about to find that out.
        with suppress(WebSocketDisconnect, RuntimeError):
            if not self._is_over:
                await self._socket.send_text(message)
