"""A display's end of the WebSocket: a microphone that runs in real time, and a log of what the hub sends.

Times are those of `time.perf_counter`.
"""

import itertools
import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

from relaycore.audio import RATE, Audio

#: The level of a quiet room.
_HISS = 0.001
#: Seconds for which a microphone is open before anybody speaks.
_OPEN_S = 0.5


def sleep_until(moment: float) -> None:
    time.sleep(max(moment - time.perf_counter(), 0))


@dataclass(frozen=True)
class Message:
    at: float
    type: str
    fields: dict[str, Any]


class Display:
    """It says that each reply has been played as soon as all of it has come, and cancels any timer."""

    def __init__(self, socket: ClientConnection, chunk_s: float) -> None:
        self._socket, self._chunk = socket, round(chunk_s * RATE)
        self.messages: list[Message] = []
        self.activity = "resting"
        #: What the microphone hears, and when each begins.
        self._sounds: list[tuple[float, Audio]] = []
        self._ids = itertools.count(1)
        threading.Thread(target=self._receive, daemon=True).start()

    def send(self, type_: str, **fields: Any) -> None:
        self._socket.send(json.dumps({"type": type_, "id": next(self._ids)} | fields))

    def since(self, moment: float) -> list[Message]:
        return [each for each in self.messages if each.at >= moment]

    def hear(self, audio: Audio, at: float) -> None:
        self._sounds.append((at, audio))

    @contextmanager
    def hands_free(self) -> Iterator[None]:
        """Keep the microphone open."""
        self.send("microphone", on=True, rate=RATE)
        closed = threading.Event()
        (thread := threading.Thread(target=self._stream, args=(closed,), daemon=True)).start()
        try:
            time.sleep(_OPEN_S)
            yield
        finally:
            closed.set()
            thread.join()
            self._sounds.clear()
            self.send("microphone", on=False)

    def hold_and_release(self, audio: Audio, is_live: bool) -> float:
        """Send a request with the talk button, as it is spoken or all at once. Gives when its speaker had finished."""
        self.send("hold", rate=RATE)
        began, size = time.perf_counter(), self._chunk if is_live else RATE
        for start in range(0, len(audio.samples), size):
            chunk = audio.samples[start : start + size]
            if is_live:
                sleep_until(began + (start + len(chunk)) / RATE)
            self._socket.send(Audio(chunk).to_pcm())
        self.send("release", on=True)
        return began + audio.seconds if is_live else began

    def _stream(self, closed: threading.Event) -> None:
        """Each chunk is sent when its last sample has been heard."""
        began, noise = time.perf_counter(), np.random.default_rng(0)
        for start in itertools.count(0, self._chunk):
            if closed.wait(began + (start + self._chunk) / RATE - time.perf_counter()):
                return
            chunk = noise.normal(0, _HISS, self._chunk).astype(np.float32)
            for at, sound in self._sounds:
                offset = start - round((at - began) * RATE)
                part = sound.samples[max(offset, 0) : max(offset + self._chunk, 0)]
                chunk[max(-offset, 0) :][: len(part)] += part
            self._socket.send(Audio(chunk.clip(-1, 1)).to_pcm())

    def _receive(self) -> None:
        playing = 0
        with suppress(ConnectionClosed):
            for data in self._socket:
                at, fields = time.perf_counter(), json.loads(data)
                match fields:
                    case {"type": "activity"}:
                        self.activity = fields["activity"]
                    case {"type": "play", "has_audio": True}:
                        playing = fields["id"]
                    case {"type": "play"}:
                        self.send("played", id=fields["id"], on=False)
                    case {"type": "piece", "audio": None}:
                        self.send("played", id=playing, on=True)
                    case {"type": "tiles"}:
                        for tile in (each for each in fields["tiles"] if "Cancel" in each["buttons"]):
                            self.send("press", name=tile["id"], text="Cancel")
                self.messages.append(Message(at, fields["type"], fields | {"audio": bool(fields.get("audio"))}))


@contextmanager
def open_display(url: str, cookies: dict[str, str], chunk_s: float) -> Iterator[Display]:
    headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()), "Origin": url}
    with connect(f"ws{url.removeprefix('http')}/display", additional_headers=headers, max_size=None) as socket:
        display = Display(socket, chunk_s)
        display.send("consent")
        yield display
