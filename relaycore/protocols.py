"""What a provider must do. It subclasses nothing, and its methods may block.

The runner calls each in a worker thread, one call at a time, under the pipeline's time limit.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, Protocol, runtime_checkable

from relaycore.audio import Audio
from relaycore.calibration import Calibration
from relaycore.values import Prompt, ToolCall, Vector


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


Kind = Literal["vad", "stt", "speaker", "llm", "tts"]
PROTOCOLS: dict[Kind, type] = {"vad": VAD, "stt": STT, "speaker": Speaker, "llm": LLM, "tts": TTS}
