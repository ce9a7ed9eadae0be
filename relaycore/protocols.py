"""What a provider must do. It subclasses nothing, and its methods may block.

The runner calls each in a worker thread, one call at a time, under the pipeline's time limit.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, Protocol, runtime_checkable

from relaycore.audio import Audio
from relaycore.calibration import Calibration
from relaycore.values import Arrival, Letter, Prompt, ToolCall, Vector


@runtime_checkable
class VAD(Protocol):
    def find_speech(self, audio: Audio) -> Sequence[tuple[float, float]]:
        """The start and end of each stretch of speech, in seconds and in order."""


@runtime_checkable
class STT(Protocol):
    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        """The words, or "" if there are none. `names` are the household's, as a hint."""


@runtime_checkable
class Speaker(Protocol):
    @property
    def calibration(self) -> Calibration | None:
        """How this model's voiceprints vary. None gives cautious defaults."""

    def voiceprint(self, audio: Audio) -> Vector | None:
        """A vector of fixed length, or None if the audio gives none."""


@runtime_checkable
class LLM(Protocol):
    def respond(self, prompt: Prompt) -> str | ToolCall | None:
        """The answer, a tool to call first, or None to pass the turn to the next LLM."""


@runtime_checkable
class TTS(Protocol):
    def speak(self, text: str) -> Iterable[Audio]:
        """The speech, in pieces of one rate, each yielded as soon as it exists."""


@runtime_checkable
class Channel(Protocol):
    def address(self, typed: str) -> str:
        """The address in its one spelling. Raises `BadInput`."""

    def send(self, letter: Letter) -> None:
        """Return once a service has accepted it. `BadInput` and `Unavailable` promise that nothing was sent."""


@runtime_checkable
class Mailbox(Protocol):
    """A channel that is asked, every few seconds, what has arrived."""

    def collect(self) -> Iterable[Arrival]:
        """What is new. Each has been dealt with by the time that the next is asked for."""


@runtime_checkable
class Doorbell(Protocol):
    """A channel whose service posts to `/channels/NAME`."""

    #: The media type and the body with which a post is answered.
    acknowledgement: tuple[str, bytes]

    def receive(self, headers: Mapping[str, str], body: bytes) -> Arrival | None:
        """Raises `BadInput` unless the post is signed. The headers' names are in lower case."""


Kind = Literal["vad", "stt", "speaker", "llm", "tts"]
PROTOCOLS: dict[Kind, type] = {"vad": VAD, "stt": STT, "speaker": Speaker, "llm": LLM, "tts": TTS}
#: A channel is no stage's provider: every one that is set up is in use.
ProviderKind = Kind | Literal["channel"]
KINDS: dict[ProviderKind, type] = dict([*PROTOCOLS.items(), ("channel", Channel)])
