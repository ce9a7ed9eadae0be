"""What a room does while it knows that it is being spoken to: it transcribes as they speak, and shows the words."""

from collections.abc import Awaitable, Callable, Collection

import anyio.abc

from relaycore.pipeline.host import Host
from relaycore.rooms.endpointing import Endpointer
from relaycore.rooms.live_transcript import LiveTranscript

#: Seconds. A longer request takes too long to hear at every gap between its words.
_KEEN_FOR = 15


class Attention:
    def __init__(
        self, host: Host, household: str, caption: Callable[[str], Awaitable[None]], tasks: anyio.abc.TaskGroup
    ) -> None:
        self._host, self._household, self._caption, self._tasks = host, household, caption, tasks
        #: For each request that has been followed, by when it began.
        self._transcripts: dict[float, LiveTranscript | None] = {}

    def open_transcript(self) -> LiveTranscript | None:
        """None if the recogniser cannot stream. Whoever takes it must close it."""
        model = self._host.streaming_stt
        return LiveTranscript(self._host, model, self._household, self._caption, self._tasks) if model else None

    def transcript_of(self, onset: float) -> LiveTranscript | None:
        return self._transcripts.get(onset)

    def follows(self, onset: float) -> bool:
        return onset in self._transcripts

    def follow(self, endpointer: Endpointer, judges_pauses: bool) -> None:
        """The utterance under way is a request."""
        assert endpointer.onset is not None
        if not self.follows(endpointer.onset):
            self._transcripts[endpointer.onset] = self.open_transcript()
        transcript, seconds = self.transcript_of(endpointer.onset), endpointer.now - endpointer.onset
        if transcript and not endpointer.draft and transcript.is_due(seconds):
            transcript.show(endpointer.cut().audio)
        if judges_pauses:
            # A service's words lag behind the audio, so they are not asked for until a pause has lasted.
            is_far = any(each.cloud for each in self._host.providers.loaded.get("stt", ()))
            endpointer.manner = "attentive" if is_far or seconds > _KEEN_FOR else "keen"

    def keep_only(self, onsets: Collection[float]) -> None:
        """Close the transcripts of utterances that have been answered or dropped."""
        for onset in self._transcripts.keys() - onsets:
            if transcript := self._transcripts.pop(onset):
                transcript.close()
