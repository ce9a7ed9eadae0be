"""A room's queue of utterances that wait to be handled. Each is transcribed early, during its closing pause."""

import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field, replace

import anyio
import anyio.abc
import structlog

from relaycore.pipeline.host import Outcome
from relaycore.pipeline.turn_ending import PAUSE
from relaycore.rooms.endpointing import Utterance
from relaycore.rooms.listening_window import ListeningWindow
from relaycore.rooms.wake_listener import Check

log = structlog.get_logger()

#: The most seconds of speech that may wait. Past that, the oldest is dropped.
_WAITING_SPEECH = 60
#: Longer talk would be transcribed again at each of its pauses, so it is left until it has ended.
_LONGEST_DRAFT = 15


@dataclass(eq=False)
class QueuedUtterance:
    """An utterance in the queue."""

    utterance: Utterance
    #: Whether it follows a satellite's own wake word.
    is_woken: bool
    #: Whether it is known to be meant for the device.
    is_request: bool
    #: Whether it came while the device was listening for more.
    is_invited: bool
    #: Of its opening, for the wake word. None after a satellite's own.
    check: Check | None
    #: Whether a later request has gone ahead of it. Nothing is learned from it then, but it may still be a request.
    is_overtaken: bool = False
    #: By `time.perf_counter`, when its closing pause was over.
    ended_at: float | None = None
    #: Whether the early transcription has finished.
    is_ready: bool = False
    #: Its words and voiceprint, if they could be had.
    heard: Outcome | None = None
    #: How long a pause ends it, if it was judged as a request before it had ended.
    pause: float | None = None
    scope: anyio.CancelScope = field(default_factory=anyio.CancelScope)

    async def wake_word(self) -> str | None:
        """The wake word, if it was heard in the sound."""
        return await self.check.result() if self.check else None

    @property
    def is_kept(self) -> bool:
        """Whether it keeps its place when a request comes. A short follow-up does, as it may be a request too."""
        return self.is_request or (self.is_invited and self.utterance.audio.seconds <= _LONGEST_DRAFT)


class Backlog:
    def __init__(
        self,
        hear: Callable[[QueuedUtterance], Awaitable[None]],
        window: ListeningWindow,
        check: Callable[[Utterance], Check],
        on_ready: Callable[[], None],
        on_verdict: Callable[[Utterance, float], Awaitable[None]],
        tasks: anyio.abc.TaskGroup,
    ) -> None:
        self._hear, self._window, self._on_ready, self._tasks = hear, window, on_ready, tasks
        self._check, self._on_verdict = check, on_verdict
        #: The utterance that is still under way, and is being transcribed in case its present pause ends it.
        self._draft: QueuedUtterance | None = None
        self._ended: deque[QueuedUtterance] = deque()
        #: Those that were overtaken before they were transcribed. They are taken up again once nothing else waits.
        self._aside: deque[QueuedUtterance] = deque()

    def __iter__(self) -> Iterator[Utterance]:
        return (each.utterance for each in (*self._aside, *self._ended))

    def __len__(self) -> int:
        return len(self._aside) + len(self._ended)

    @property
    def has_request(self) -> bool:
        return any(each.is_request for each in self._ended)

    @property
    def may_soon_have_request(self) -> bool:
        """Whether a request has paused, and has not been found to need a long wait."""
        return bool(self._draft and self._draft.is_request and (self._draft.pause or 0) < PAUSE)

    @property
    def is_hearing_a_draft(self) -> bool:
        return bool(self._draft and not self._draft.is_ready)

    def expect(self, draft: Utterance | None, is_streamed: bool = False) -> None:
        """Start on the utterance under way, as it will be if no more is said. Cancel the work on any earlier draft.

        If it `is_streamed`, most of it has been heard already, however long it is.
        """
        if self._draft and self._draft.utterance is not draft:
            self._draft.scope.cancel()
            self._draft = None
        if draft and not self._draft and (is_streamed or draft.audio.seconds <= _LONGEST_DRAFT):
            self._draft = self._begin(self._waiting(draft))

    def add(self, utterance: Utterance) -> QueuedUtterance:
        self.expect(utterance)
        added, self._draft = self._draft or self._begin(self._waiting(utterance)), None
        added.ended_at = time.perf_counter()
        while sum(each.audio.seconds for each in self) > _WAITING_SPEECH:
            self._drop(min((*self._aside, *self._ended), key=lambda each: each.is_kept))
        self._ended.append(added)
        self._on_ready()
        return added

    def take(self) -> QueuedUtterance | None:
        """The oldest, once it is ready. A request does not wait for talk that is still being transcribed."""
        while self._ended or self._aside:
            if not self._ended:
                self._ended.append(self._begin(self._aside.popleft()))
            oldest = self._ended[0]
            if not oldest.is_ready and (oldest.is_kept or not self.has_request):
                break
            if not oldest.is_ready:
                self._put_aside(oldest)
            elif oldest.is_overtaken and not oldest.is_request:
                self._drop(oldest)
            else:
                return self._ended.popleft()
        return None

    def make_way(self) -> None:
        """Move overheard talk out of the way of a request that was typed, or spoken with the button held."""
        for each in [each for each in self._ended if not each.is_kept]:
            (self._drop if each.is_ready else self._put_aside)(each)

    def clear(self) -> None:
        self.expect(None)
        self._aside.clear()
        while self._ended:
            self._ended.pop().scope.cancel()

    def _waiting(self, utterance: Utterance) -> QueuedUtterance:
        invitation = self._window.at(utterance.start)
        check = None if invitation == "woken" else self._check(utterance)
        is_request = invitation in ("woken", "answer") or bool(check and check.wake_word)
        return QueuedUtterance(utterance, invitation == "woken", is_request, invitation != "none", check)

    def _begin(self, waiting: QueuedUtterance) -> QueuedUtterance:
        self._tasks.start_soon(self._prepare, waiting)
        return waiting

    async def _prepare(self, waiting: QueuedUtterance) -> None:
        with waiting.scope:
            await self._hear(waiting)
            waiting.is_ready = True
        if waiting.pause is not None:
            await self._on_verdict(waiting.utterance, waiting.pause)
        self._on_ready()

    def _put_aside(self, waiting: QueuedUtterance) -> None:
        waiting.scope.cancel()
        self._ended.remove(waiting)
        self._aside.append(replace(waiting, is_overtaken=True, scope=anyio.CancelScope()))

    def _drop(self, waiting: QueuedUtterance) -> None:
        waiting.scope.cancel()
        (self._aside if waiting in self._aside else self._ended).remove(waiting)
        log.info("speech_dropped", seconds=round(waiting.utterance.audio.seconds))
