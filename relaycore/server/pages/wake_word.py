"""The settings page's WebSocket, on which an adult tries a wake word before saving it. It is private to the page."""

from contextlib import suppress
from dataclasses import dataclass

import anyio
from pydantic import BaseModel, ConfigDict
from starlette.routing import BaseRoute, WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect

from relaycore.audio import PcmStream
from relaycore.errors import BadInput, RelayError, Unavailable, parse, safe_to_show
from relaycore.household import preferences
from relaycore.pipeline.host import Host
from relaycore.rooms.wake_trial import WakeTrial

#: Seconds, so that a page that was left open does not go on listening.
_LONGEST = 120


class _Start(BaseModel):
    """The page's first message. All the others are audio."""

    model_config = ConfigDict(extra="forbid")
    word: str
    rate: int


@dataclass(frozen=True)
class WakeWordPage:
    host: Host

    def routes(self) -> list[BaseRoute]:
        return [WebSocketRoute("/settings/wake-trial", self.trial)]

    async def trial(self, socket: WebSocket) -> None:
        await socket.accept()
        with suppress(WebSocketDisconnect):
            try:
                with anyio.move_on_after(_LONGEST):
                    await self._listen(socket)
            except RelayError as error:
                await socket.send_json({"type": "error", "reason": str(safe_to_show(error))})
            await socket.close()

    async def _listen(self, socket: WebSocket) -> None:
        host, household = self.host, socket.state.token.household
        start = parse(_Start, await _next(socket))
        microphone = PcmStream(start.rate)
        word = await host.homes.run(household, preferences.checked_wake_word, start.word)
        if lack := host.providers.lack("vad") or host.providers.lack("stt"):
            raise Unavailable(lack)
        phrase = await host.homes.run(household, preferences.wake_phrase, word)
        by_sound = await host.hearing.optional_provider("wake", household, overheard=True) is not None
        await socket.send_json({"type": "ready", "phrase": phrase, "by_sound": by_sound, "demo": host.settings.demo})
        trial = WakeTrial(host, household, word)
        while True:
            if isinstance(pcm := await _next(socket), str):
                raise BadInput("only audio may follow the first message")
            for woke in await trial.feed(microphone.decode(pcm)):
                await socket.send_json({"type": "heard", "woke": woke})


async def _next(socket: WebSocket) -> str | bytes:
    if (message := await socket.receive())["type"] != "websocket.receive":
        raise WebSocketDisconnect
    given: str | bytes = message["bytes"] if message.get("text") is None else message["text"]
    return given
