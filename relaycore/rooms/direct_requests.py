"""The requests that are plainly for the device: those that are typed, and those spoken with the talk button held."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from relaycore.audio import Audio
from relaycore.errors import RelayError, Unavailable
from relaycore.inputs import limits
from relaycore.language.pack import Language
from relaycore.pipeline.host import Outcome, Said
from relaycore.rooms.live_transcript import LiveTranscript

_MOST_WAITING = 3
#: Is told what came of a request.
OnDone = Callable[[Outcome | RelayError], None]


@dataclass(frozen=True, repr=False)
class DirectRequest:
    said: Said
    on_done: OnDone | None = None
    transcript: LiveTranscript | None = None

    def close(self) -> None:
        if self.transcript:
            self.transcript.close()


class DirectRequests:
    """`template` names the household and the device."""

    def __init__(self, template: Said, language: Language) -> None:
        self._template, self._language = template, language
        self.waiting: deque[DirectRequest] = deque()
        #: What has been said since the button was pressed. None while it is not held.
        self._held: list[Audio] | None = None
        self._transcript: LiveTranscript | None = None

    @property
    def is_held(self) -> bool:
        return self._held is not None

    def hold(self, transcript: LiveTranscript | None) -> None:
        self.release(is_meant=False)
        self._held, self._transcript = [], transcript

    def feed(self, audio: Audio) -> bool:
        """Gives whether there is room for more."""
        assert self._held is not None
        self._held.append(audio)
        seconds = sum(each.seconds for each in self._held)
        if self._transcript and self._transcript.is_due(seconds):
            self._transcript.show(Audio.join(self._held))
        return seconds < limits.AUDIO_SECONDS

    def release(self, is_meant: bool, on_done: OnDone | None = None) -> bool:
        """Gives whether that made a request."""
        held, transcript, self._held, self._transcript = self._held, self._transcript, None, None
        if not (held and is_meant):
            if transcript:
                transcript.close()
            return False
        said = replace(self._template, audio=(audio := Audio.join(held)))
        if transcript:
            said = replace(said, audio=transcript.extend(audio, is_whole=True), live_words=transcript.words)
        self.add(DirectRequest(said, on_done, transcript))
        return True

    def add(self, request: DirectRequest) -> None:
        if len(self.waiting) >= _MOST_WAITING:
            request.close()
            raise Unavailable(self._language.say("requests_waiting"))
        self.waiting.append(request)
