"""One utterance on its way to Transcribe. The SDK is asynchronous, so each has a thread with an event loop."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from relay_aws import account
from relaycore import Audio, Unavailable

#: AWS asks for chunks of one size, of 50 to 200 ms.
_CHUNK_S = 0.1
#: Transcribe ends a stream that has had no audio for 15 s, with an error that blames the request.
_IDLE_S = 14
THREAD_NAME = "transcribe"

#: Starts the SDK's stream over a transport, for audio of a rate.
Start = Callable[[Any, int], Awaitable[Any]]


class Transcription:
    """It connects at the first audio. Of that, `head_start_s` is sent at once, and the rest at up to `speed`."""

    def __init__(self, start: Start, speed: float, timeout_s: float, head_start_s: float) -> None:
        self._start, self._speed, self._timeout_s, self._head_start_s = start, speed, timeout_s, head_start_s
        self._loop: asyncio.AbstractEventLoop | None = None
        #: None follows the last chunk.
        self._chunks = asyncio.Queue[bytes | None]()
        self._closed = asyncio.Event()
        self._outcome = Future[str]()
        self._remainder, self._chunk_size, self._words = b"", 0, ""
        self._fed_s = 0.0

    def feed(self, audio: Audio) -> None:
        if not audio.seconds:
            return
        if not self._loop:
            self._loop, self._chunk_size = asyncio.new_event_loop(), 2 * round(_CHUNK_S * audio.rate)
            threading.Thread(target=self._serve, args=(self._loop, audio.rate), name=THREAD_NAME, daemon=True).start()
        pcm, size = self._remainder + audio.to_pcm(), self._chunk_size
        for end in range(size, len(pcm) + 1, size):
            self._in_loop(self._chunks.put_nowait, pcm[end - size : end])
        self._remainder, self._fed_s = pcm[len(pcm) // size * size :], self._fed_s + audio.seconds

    def so_far(self) -> str:
        """What has come back by now. It does not wait for the words of the latest audio."""
        with account.failures_of("Transcribe"):
            return self._outcome.result() if self._outcome.done() else self._words

    def finish(self) -> str:
        if not self._loop:
            return ""
        if self._remainder:
            self._in_loop(self._chunks.put_nowait, self._remainder.ljust(self._chunk_size, b"\0"))
        self._in_loop(self._chunks.put_nowait, None)
        with account.failures_of("Transcribe"):
            return self._outcome.result(self._fed_s / self._speed + self._timeout_s)

    def close(self) -> None:
        self._remainder = b""
        self._in_loop(self._closed.set)

    def _in_loop(self, function: Callable[..., None], *arguments: object) -> None:
        if self._loop:
            # The loop has gone if the stream is over, and `_outcome` says why.
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(function, *arguments)

    def _serve(self, loop: asyncio.AbstractEventLoop, rate: int) -> None:
        # The SDK's own tasks fail too when a stream is cut, and their errors can quote it.
        loop.set_exception_handler(lambda *_: None)
        with asyncio.Runner(loop_factory=lambda: loop) as runner:
            try:
                runner.run(self._until_closed(rate))
            except Exception as error:
                self._outcome.set_exception(error)
        while not self._chunks.empty():
            self._chunks.get_nowait()

    async def _until_closed(self, rate: int) -> None:
        from relay_aws.transport import Transport

        # The connection is closed before any task is cancelled, since the SDK's C threads still write to their futures.
        async with Transport() as transport:
            exchange = asyncio.create_task(self._exchange(transport, rate))
            await asyncio.wait(
                [exchange, asyncio.create_task(self._closed.wait())], return_when=asyncio.FIRST_COMPLETED
            )
            if not exchange.done():
                raise Unavailable("Transcribe: the stream was closed before its end")
            self._outcome.set_result(exchange.result())

    async def _exchange(self, transport: Any, rate: int) -> str:
        stream = await self._start(transport, rate)
        sending = asyncio.create_task(self._send(stream.input_stream))
        receiving = asyncio.create_task(self._receive(stream))
        await asyncio.wait([sending, receiving], return_when=asyncio.FIRST_COMPLETED)
        # Any other failure to send comes from the connection, and `receiving` has the better reason.
        if sending.done() and isinstance(idle := sending.exception(), Unavailable):
            raise idle
        is_whole = await receiving
        # Half a message must not pass for the whole of it.
        if not (is_whole and sending.done()) or sending.exception():
            raise Unavailable("Transcribe: the stream was cut before its end")
        await transport.finish()
        return self._words

    async def _send(self, stream: Any) -> None:
        from aws_sdk_transcribe_streaming.models import AudioEvent, AudioStreamAudioEvent

        # By the clock and not by a sleep for each chunk, so that audio which comes as it is spoken never waits.
        due = time.monotonic() - self._head_start_s / self._speed
        while chunk := await self._next_chunk():
            await asyncio.sleep(due - time.monotonic())
            await stream.send(AudioStreamAudioEvent(AudioEvent(audio_chunk=chunk)))
            due += _CHUNK_S / self._speed
        await stream.close()

    async def _next_chunk(self) -> bytes | None:
        try:
            return await asyncio.wait_for(self._chunks.get(), _IDLE_S)
        except TimeoutError:
            raise Unavailable("Transcribe: the audio stopped before its end") from None

    async def _receive(self, stream: Any) -> bool:
        """Keep the words up to date until the results end. Gives whether every segment was complete by then."""
        from aws_sdk_transcribe_streaming.models import TranscriptResultStreamTranscriptEvent

        _, events = await stream.await_output()
        segments: dict[str, Any] = {}
        async for event in events:
            if isinstance(event, TranscriptResultStreamTranscriptEvent):
                # Each result replaces the earlier ones for its segment.
                segments |= {each.result_id: each for each in event.value.transcript.results or ()}
                texts = (each.alternatives[0].transcript for each in segments.values() if each.alternatives)
                self._words = " ".join(filter(None, texts))
        return not any(each.is_partial for each in segments.values())
