"""Drives Wyoming satellites, as Home Assistant does: the satellite listens on a port, and this connects to it."""

from dataclasses import dataclass

import anyio
import numpy as np
import structlog
from wyoming.asr import Transcribe, Transcript
from wyoming.audio import AudioChunk, AudioStart, AudioStop
from wyoming.client import AsyncClient
from wyoming.event import Event, Eventable
from wyoming.ping import Ping, Pong
from wyoming.pipeline import PipelineStage, RunPipeline
from wyoming.satellite import RunSatellite
from wyoming.snd import Played
from wyoming.tts import Synthesize
from wyoming.wake import Detection

from relaycore.audio import RATE, Audio, PcmStream
from relaycore.errors import BadInput, RelayError, safe_to_show
from relaycore.language.page_texts import translatable
from relaycore.pipeline.host import Outcome
from relaycore.pipeline.turn_ending import PAUSE
from relaycore.rooms.connected import Rooms
from relaycore.rooms.output import Activity
from relaycore.rooms.room import Room
from relaycore.speech import Speech

log = structlog.get_logger()

#: A satellite's loudspeaker is set up for this rate, whatever the events say.
_RATE = 22_050
#: There is no event that stops a satellite's playback, so it is never sent more than this many seconds ahead.
_CHUNK_S, _AHEAD_S = 0.1, 0.4
_PING_S, _SILENT_S = 2, 10
#: A `played` that is this late was lost, as it is when a satellite's playback fails.
_LOST_S = 3
_CONNECTED = translatable("connected")
_RETRY_S, _LONGEST_RETRY_S = 1, 30
#: A stream that has stopped for this long has stopped for good: a whole pause, and time to notice more speech.
_RESUMES_WITHIN_S = PAUSE + 0.5


@dataclass
class Satellite:
    address: str
    household: str
    state: str = translatable("not connected yet")

    @property
    def is_connected(self) -> bool:
        return self.state == _CONNECTED

    async def drive(self, rooms: Rooms) -> None:
        """For as long as the server runs, connecting again whenever it is lost."""
        wait = _RETRY_S
        while True:
            try:
                async with AsyncClient.from_uri(self.address, connect_timeout=5, read_timeout=_SILENT_S) as client:
                    await self._converse(_Link(client), rooms)
                problem = translatable("it closed the connection")
            except* (OSError, EOFError) as errors:
                problem = _describe(errors)
            except* Exception as errors:
                problem = translatable("it sent what cannot be used") + f": {safe_to_show(errors.exceptions[0])}"
            wait = _RETRY_S if self.is_connected else min(wait * 2, _LONGEST_RETRY_S)
            self._report(problem)
            await anyio.sleep(wait)

    async def _converse(self, link: "_Link", rooms: Rooms) -> None:
        async with rooms.enter(self.household, self.address, link) as room, anyio.create_task_group() as tasks:
            await link.send(RunSatellite())
            tasks.start_soon(link.keep_alive)
            tasks.start_soon(link.confirm_stops)
            while event := await link.client.read_event():
                self._report(_CONNECTED)
                try:
                    await link.handle(event, room)
                except BadInput:
                    raise
                except RelayError as error:
                    # The fault is this server's, so connecting again would not help.
                    await link.complain(error)
            tasks.cancel_scope.cancel()

    def _report(self, state: str) -> None:
        if state != self.state:
            self.state = state
            (log.info if self.is_connected else log.warning)("satellite", address=self.address, state=state)


def _describe(errors: BaseException) -> str:
    if isinstance(errors, BaseExceptionGroup):
        return _describe(errors.exceptions[0])
    if isinstance(errors, TimeoutError):
        return translatable("it does not answer")
    return translatable("it cannot be reached") + f": {errors}"


class _Link:
    """One connection to a satellite. It passes the audio to a room, and plays that room's replies."""

    def __init__(self, client: AsyncClient) -> None:
        self.client = client
        self._microphone: PcmStream | None = None
        #: A satellite that has woken stays awake until it is sent a transcript.
        self._is_owed_a_transcript = False
        #: A satellite answers each `audio-stop` with a `played`, even if the reply was cut short.
        self._stops = self._plays = 0
        self._stopped_at = 0.0
        self._progress = anyio.Event()
        #: Whether it leaves the wake word to this server.
        self._is_streaming = False
        #: When it stopped its stream, while it may yet go on. `wyoming-satellite --vad` stops five seconds into any
        #: speech, and starts again at once if there is more.
        self._broke_off_at: float | None = None
        self._broke_off = anyio.Event()
        self._is_resuming = False

    async def send(self, message: Eventable) -> None:
        await self.client.write_event(message.event())

    async def keep_alive(self) -> None:
        while True:
            await self.send(Ping())
            await anyio.sleep(_PING_S)

    async def confirm_stops(self) -> None:
        """Ping a while after each stop. The pong cannot overtake audio, so a slow network never passes for a pause."""
        while True:
            await self._broke_off.wait()
            self._broke_off = anyio.Event()
            if (at := self._broke_off_at) is not None:
                await anyio.sleep_until(at + _RESUMES_WITHIN_S)
                await self.send(Ping(str(at)))

    async def handle(self, event: Event, room: Room) -> None:
        if AudioChunk.is_type(event.type):
            await self._hear(AudioChunk.from_event(event), room)
        elif AudioStop.is_type(event.type):
            if self._is_streaming:
                self._broke_off_at = anyio.current_time()
                self._broke_off.set()
            else:
                await self._end_utterance(room)
        elif Pong.is_type(event.type):
            if self._broke_off_at is not None and Pong.from_event(event).text == str(self._broke_off_at):
                await self._end_utterance(room)
        elif RunPipeline.is_type(event.type):
            streams = RunPipeline.from_event(event).start_stage == PipelineStage.WAKE
            self._is_resuming, self._is_streaming, self._broke_off_at = streams and self._is_streaming, streams, None
            if streams:
                await room.stream(True)
            else:
                await room.woken()
                self._is_owed_a_transcript = True
                await self.send(Transcribe())
        elif Played.is_type(event.type):
            self._plays = min(self._plays + 1, self._stops)
            self._progress.set()
        elif Ping.is_type(event.type):
            await self.send(Pong(Ping.from_event(event).text))

    async def _hear(self, chunk: AudioChunk, room: Room) -> None:
        if not self._microphone or self._microphone.format != (chunk.rate, chunk.width, chunk.channels):
            self._microphone = PcmStream(chunk.rate, chunk.width, chunk.channels)
        pcm = chunk.audio
        if self._is_resuming:
            # It first sends what it heard meanwhile, behind up to two seconds of zeros that would pass for a pause.
            zeros = len(pcm) - len(pcm.lstrip(b"\0"))
            pcm = pcm[zeros - zeros % (chunk.width * chunk.channels) :]
        self._is_resuming, self._broke_off_at = False, None
        if pcm:
            await room.feed(self._microphone.decode(pcm))

    async def _end_utterance(self, room: Room) -> None:
        """Supply the pause that ends an utterance, since the satellite has stopped before it."""
        self._broke_off_at = None
        await room.feed(Audio(np.zeros(round(2 * PAUSE * RATE), np.float32)))

    async def show(self, activity: Activity) -> None:
        if activity != "listening" and self._is_owed_a_transcript:
            self._is_owed_a_transcript = False
            # Empty, since the satellite does not need the words, and would pass them to its own log and scripts.
            await self.send(Transcript(""))

    async def chime(self) -> None:
        """Left to `present`: a satellite mutes its microphone for its waking sound, and would lose the request."""

    async def caption(self, words: str) -> None:
        """A satellite has no screen."""

    async def present(self, outcome: Outcome) -> None:
        """A satellite has no screen. After the wake word alone, it plays its waking sound and turns its lights on."""
        if outcome.turn.address == "summons":
            self._is_owed_a_transcript = True
            await self.send(Detection())

    async def complain(self, error: RelayError) -> None:
        log.warning("satellite_turn_failed", reason=str(error))

    async def play(self, text: str, speech: Speech | None) -> bool:
        if not speech:
            return False
        played_until = anyio.current_time()
        if played_until - self._stopped_at > _LOST_S:
            self._plays = self._stops
        await self.send(Synthesize(""))
        await self.send(AudioStart(_RATE, 2, 1))
        try:
            async for piece in speech:
                samples, size = piece.at_rate(_RATE).samples, round(_CHUNK_S * _RATE)
                for start in range(0, len(samples), size):
                    await anyio.sleep_until(played_until - _AHEAD_S)
                    chunk = Audio(samples[start : start + size], _RATE)
                    await self.send(AudioChunk(_RATE, 2, 1, chunk.to_pcm()))
                    played_until = max(played_until, anyio.current_time()) + chunk.seconds
        finally:
            self._stops, self._stopped_at = self._stops + 1, anyio.current_time()
            with anyio.move_on_after(1, shield=True):
                await self.send(AudioStop())
        while self._plays < self._stops:
            self._progress = anyio.Event()
            await self._progress.wait()
        return True
