"""A request that is transcribed while it is being spoken, by a recogniser that can stream."""

import math
import time
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import anyio
import anyio.abc
import numpy as np
import structlog

from relaycore.audio import Audio
from relaycore.errors import safe_to_show
from relaycore.household import people
from relaycore.pipeline.host import Host
from relaycore.pipeline.providers import Loaded
from relaycore.protocols import StreamingSTT, Transcription

log = structlog.get_logger()

#: The least seconds between two captions, and the most of the recogniser's time that they may take.
_CAPTION_EVERY, _CAPTIONS_SHARE = 0.5, 1 / 3
#: In the recogniser's queue, a caption comes after any request's words, and before overheard talk.
_CAPTION_RANK = 0.01
#: Seconds to wait for a recogniser to close a stream, if it is stuck in another call.
_CLOSING_S = 5.0


class LiveTranscript:
    def __init__(
        self, host: Host, model: Loaded, household: str, caption: Callable[[str], Awaitable[None]],
        tasks: anyio.abc.TaskGroup,
    ) -> None:  # fmt: skip
        self._host, self._model, self._household, self._caption = host, model, household, caption
        #: All that the recogniser has been given, or is about to be.
        self.audio = Audio(np.zeros(0, np.float32))
        self._unfed: deque[Audio] = deque()
        self._names: Sequence[str] | None = None
        self._stream: Transcription | None = None
        self._final: str | None = None
        self._is_whole = self._has_failed = self._is_closed = False
        self._next_caption_at = -math.inf
        self._caption_is_due, self._captions = anyio.Event(), anyio.CancelScope()
        tasks.start_soon(self._run)

    def is_due(self, seconds: float) -> bool:
        """Whether a request of this length wants a new caption."""
        is_time = seconds >= _CAPTION_EVERY and time.perf_counter() >= self._next_caption_at
        return is_time and not self._caption_is_due.is_set()

    def show(self, so_far: Audio) -> None:
        """Have the request captioned as it now stands."""
        self.extend(so_far)
        self._caption_is_due.set()

    def extend(self, so_far: Audio, is_whole: bool = False) -> Audio:
        """Take what is new of the request, which is given from its start. Gives the audio that `words` will be of."""
        if len(new := so_far.samples[len(self.audio.samples) :]):
            self._unfed.append(Audio(new))
            self.audio = Audio.join([self.audio, Audio(new)])
        self._is_whole |= is_whole
        return self.audio

    async def words(self, rank: float = 0) -> str | None:
        """The words so far, or the final ones once the audio is whole. None if the stream has failed."""
        try:
            if self._names is None:
                self._names = await self._host.homes.run(self._household, people.likely_names)
            return self._final or await self._model.call(partial(self._hear, self._is_whole), rank)
        except Exception as error:
            self._has_failed, failure = True, safe_to_show(error)
            self._host.metrics.count_failure("stt", failure)
            log.warning("stage_failed", stage="stt", code=failure.code, reason=str(failure), then="continue")
            return None

    def close(self) -> None:
        self._captions.cancel()

    async def _run(self) -> None:
        try:
            with self._captions:
                while True:
                    await self._caption_is_due.wait()
                    started = time.perf_counter()
                    if (words := await self.words(_CAPTION_RANK)) and not self._is_whole:
                        await self._caption(words)
                    took = time.perf_counter() - started
                    self._next_caption_at = started + max(_CAPTION_EVERY, took / _CAPTIONS_SHARE)
                    self._caption_is_due = anyio.Event()
        finally:
            self._is_closed = True
            with anyio.move_on_after(_CLOSING_S, shield=True):
                await self._model.call(self._close)

    def _hear(self, is_whole: bool, recogniser: StreamingSTT) -> str | None:
        """In the recogniser's thread. If it gives way it is called again, so a piece leaves the queue as it is fed."""
        if self._final is not None or self._has_failed or self._is_closed:
            return self._final
        stream = self._stream = self._stream or recogniser.listen(self._names or ())
        while self._unfed:
            stream.feed(self._unfed.popleft())
        words = stream.finish() if is_whole else stream.so_far()
        if not isinstance(words, str):
            raise TypeError("the words must be a str")
        self._final = words if is_whole else None
        return words

    def _close(self, recogniser: StreamingSTT) -> None:
        try:
            if self._stream:
                self._stream.close()
        except Exception as error:
            log.warning("stream_not_closed", reason=str(safe_to_show(error)))
