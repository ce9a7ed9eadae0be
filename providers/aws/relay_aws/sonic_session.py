"""One turn's stream to Nova Sonic. The SDK is asynchronous, so each has a thread with an event loop."""

import asyncio
import json
import queue
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

from relay_aws import account, sonic_events
from relay_aws.sonic_events import Event, Spoken, ToolUse
from relaycore import Audio, Unavailable, give_way

THREAD_NAME = "nova sonic"
#: The length of a frame of audio that AWS asks for.
_FRAME_S = 0.032
_FRAME_BYTES = 2 * round(_FRAME_S * sonic_events.RATE)
#: Seconds of silence that the model needs, to take the speaker to have finished. Any more is sent in real time.
_CLOSING_PAUSE_S = 2.5
#: Seconds between two looks at whether the answer is still wanted, and for the service to end a closed stream.
_LOOK_EVERY_S, _GOODBYE_S = 0.05, 1.0
#: Seconds for which words wait for a tool call to follow. No event tells "One moment." from an answer.
_FILLER_S = 0.75
_TOO_EARLY = {"error": "Nothing was done, since the speaker had not finished. Listen to the rest."}


class Session:
    """`start` opens the SDK's stream over a transport. `speech` is sent at `speed`, and then silence until the end."""

    def __init__(
        self,
        start: Callable[[Any], Awaitable[Any]],
        opening: Iterable[Event],
        speech: Audio | None,
        speed: float,
        timeout_s: float,
    ) -> None:
        self._start, self._speed = start, speed
        self._outbox, self._unsent = deque(opening), speech.to_pcm() if speech else b""
        self._hurried_s = speech.seconds + _CLOSING_PAUSE_S if speech else 0
        self._timeout_s, self._deadline = timeout_s, time.monotonic() + self._hurried_s / speed + timeout_s
        self._steps = queue.SimpleQueue[ToolUse | Spoken | Exception]()
        #: The ids of the tool calls whose results the model is waiting for, in order.
        self._unanswered = deque[str]()
        self.is_closed = False
        threading.Thread(target=self._serve, name=THREAD_NAME, daemon=True).start()

    def next_step(self) -> ToolUse | Spoken:
        step = self._await_step()
        until = time.monotonic() + _FILLER_S
        while isinstance(step, Spoken) and time.monotonic() < until:
            give_way()
            with suppress(queue.Empty):
                if isinstance(later := self._steps.get(timeout=_LOOK_EVERY_S), Exception):
                    # The words are whole, whatever has become of the stream since.
                    break
                if isinstance(later, ToolUse) or later.text:
                    step = later
        return step

    def _await_step(self) -> ToolUse | Spoken:
        while True:
            give_way()
            with suppress(queue.Empty):
                if isinstance(step := self._steps.get(timeout=_LOOK_EVERY_S), Exception):
                    with account.failures_of("Nova Sonic"):
                        raise step
                else:
                    return step
            if time.monotonic() > self._deadline:
                raise Unavailable("Nova Sonic: it did not answer in time")

    def answer(self, outcome: Mapping[str, Any]) -> None:
        """Give the result of the oldest call that has none."""
        self._deadline = time.monotonic() + self._timeout_s
        self._outbox.extend(list(sonic_events.tool_result(self._unanswered.popleft(), outcome)))

    def close(self) -> None:
        self.is_closed, self._unsent = True, b""

    def _serve(self) -> None:
        with asyncio.Runner() as runner:
            # The SDK's own tasks fail too when a stream is cut, and their errors can quote it.
            runner.get_loop().set_exception_handler(lambda *_: None)
            try:
                runner.run(self._until_closed())
            except Exception as error:
                self._steps.put(error)
        self.close()

    async def _until_closed(self) -> None:
        from relay_aws.transport import Transport

        # The connection is closed before any task is cancelled, since the SDK's C threads still write to their futures.
        async with Transport() as transport:
            exchange = asyncio.create_task(self._exchange(transport))
            # It also ends by itself: a turn that is cut short after a tool's call never comes back to it.
            while not (exchange.done() or self.is_closed or time.monotonic() > self._deadline + self._timeout_s):
                await asyncio.wait([exchange], timeout=_LOOK_EVERY_S)
            self.close()
            await asyncio.wait([exchange], timeout=_GOODBYE_S)
            if exchange.done():
                exchange.result()
        raise Unavailable("Nova Sonic: the stream ended before its answer")

    async def _exchange(self, transport: Any) -> None:
        stream = await self._start(transport)
        # A failure to send comes from the connection, and receiving meets it with the better reason.
        self._sending = asyncio.create_task(self._send(stream.input_stream))
        await self._receive(stream)

    async def _send(self, stream: Any) -> None:
        from aws_sdk_bedrock_runtime import models

        async def send(event: Event) -> None:
            part = models.BidirectionalInputPayloadPart(bytes_=json.dumps({"event": event}).encode())
            await stream.send(models.InvokeModelWithBidirectionalStreamInputChunk(part))

        due, sent_s = time.monotonic(), 0.0
        while True:
            while self._outbox:
                await send(self._outbox.popleft())
            if self.is_closed:
                break
            frame, self._unsent = self._unsent[:_FRAME_BYTES], self._unsent[_FRAME_BYTES:]
            await send(sonic_events.audio(frame.ljust(_FRAME_BYTES, b"\0")))
            due, sent_s = due + _FRAME_S / (self._speed if sent_s < self._hurried_s else 1), sent_s + _FRAME_S
            await asyncio.sleep(due - time.monotonic())
        for event in sonic_events.closing():
            await send(event)
        await stream.close()

    async def _receive(self, stream: Any) -> None:
        from aws_sdk_bedrock_runtime.models import InvokeModelWithBidirectionalStreamOutputChunk

        _, chunks = await stream.await_output()
        reader, last_early_turn = sonic_events.Reader(), -1
        async for chunk in chunks:
            if not isinstance(chunk, InvokeModelWithBidirectionalStreamOutputChunk):
                continue
            step = reader.read(json.loads(chunk.value.bytes_)["event"])
            # Whatever it makes of a request before it has been sent all of it is about half a request.
            last_early_turn = reader.turns if self._unsent else last_early_turn
            is_early = reader.turns == last_early_turn
            if isinstance(step, ToolUse) and is_early:
                self._outbox.extend(sonic_events.tool_result(step.id, _TOO_EARLY))
            elif isinstance(step, ToolUse):
                self._unanswered.append(step.id)
                self._steps.put(step)
            # It may fill the wait for a result with words, which are no answer.
            elif step and not (is_early or self._unanswered):
                self._steps.put(step)
