"""What each kind of provider must implement. It subclasses nothing, and its methods may block.

They are called in a worker thread, under a time limit. A model gets one call at a time, but a channel may get several.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, Protocol, runtime_checkable

from relaycore.audio import Audio
from relaycore.calibration import Calibration
from relaycore.values import Arrival, Letter, LineEvent, Prompt, Report, ToolCall, Vector


@runtime_checkable
class VAD(Protocol):
    """Voice activity detection: the provider of the kind `vad`."""

    def find_speech(self, audio: Audio) -> Sequence[tuple[float, float]]:
        """The start and end of each stretch of speech, in seconds and in order. Empty if there is none.

        It gets whole utterances and, about four times a second, the last 1.25 s from each open microphone.
        """


@runtime_checkable
class Wake(Protocol):
    """Hears the wake word in the sound itself: the provider of the kind `wake`. Without one, the transcript decides."""

    def is_called(self, audio: Audio, phrases: Sequence[str], names: Sequence[str]) -> bool:
        """Whether the speech begins by calling one of `phrases`: the wake word, then forms such as "Hey Relay".

        It gets the first 2 s or less of each utterance at an open microphone, which may end in the middle of a word.
        A family can choose any wake word, at any time. `names` are its members', and calling one is not a wake.
        """


@runtime_checkable
class EndOfTurn(Protocol):
    """Hears whether a speaker has finished: the provider of the kind `end_of_turn`. Without one, a long pause does."""

    def completeness(self, audio: Audio) -> float:
        """The chance, from 0 to 1, that no more is coming. It gets a request so far, early in a pause.

        The core also weighs the words, and the length of the pause.
        """


@runtime_checkable
class STT(Protocol):
    """Speech to text: the provider of the kind `stt`."""

    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        """The words, or "" if there are none. `names` are likely to be said, and are only a hint."""


@runtime_checkable
class Transcription(Protocol):
    """One utterance that a `StreamingSTT` is hearing. Several may be open, but no two calls are made at once."""

    def feed(self, audio: Audio) -> None:
        """Take the next piece, of any length. It must be quick, and must not call `give_way`."""

    def so_far(self) -> str:
        """The words until now, which may yet change. It is asked about twice a second, and whenever speech pauses.

        They are shown as a caption, and help to decide that the speaker has finished. Nothing is done on them alone.
        """

    def finish(self) -> str:
        """The words of all that was fed, or "" if there are none. No more is fed after it."""

    def close(self) -> None:
        """Let go of the audio and of any connection, at once. It is the last call, with or without `finish`."""


@runtime_checkable
class StreamingSTT(STT, Protocol):
    """An `STT` that can also work while somebody speaks. It is given only speech that is meant for the device."""

    def listen(self, names: Sequence[str]) -> Transcription:
        """Begin an utterance. If this or the `Transcription` raises, the whole utterance goes to `transcribe`."""


@runtime_checkable
class Speaker(Protocol):
    """A speaker embedding model: the provider of the kind `speaker`. The core groups and names the voices."""

    @property
    def calibration(self) -> Calibration | None:
        """How this model's voiceprints vary. A plain attribute will do. With None, cautious defaults are used."""

    def voiceprint(self, audio: Audio) -> Vector | None:
        """The voice as a vector, always of one length and at any scale, or None if the audio gives none.

        It gets at least 0.3 s of speech without its pauses. A longer utterance is also given in parts.
        """


@runtime_checkable
class Overlap(Protocol):
    """Notices two people talking at once: the provider of the kind `overlap`. Without one, the louder may pass."""

    def overlap(self, audio: Audio) -> float:
        """The share of the speech, from 0 to 1, in which more than one person talks. It gets whole utterances."""


@runtime_checkable
class LLM(Protocol):
    """What answers a request: the provider of the kind `llm`. Those that a profile lists are asked in order."""

    def respond(self, prompt: Prompt) -> str | ToolCall | None:
        """The answer, a tool to call first, or None to pass the turn to the next LLM.

        After a call it is asked again, with the result in `prompt.results`, for up to 8 calls a turn. The speaker then
        hears the tools' own words, and not its answer. An answer is cut to 500 characters, and is withheld if it claims
        what the model cannot have done or known.
        """


@runtime_checkable
class TTS(Protocol):
    """Text to speech: the provider of the kind `tts`."""

    def speak(self, text: str) -> Iterable[Audio]:
        """The speech, in pieces that share one rate. Yield each as soon as it exists, so that playing can begin.

        `text` is plain, and any markup in it is only text. Times, money and addresses are already rewritten for speech.
        """


@runtime_checkable
class Channel(Protocol):
    """A way to write to people, such as email: the provider of the kind `channel`. Every one that loads is in use.

    It may be called from several threads at once. To receive as well, also implement `Mailbox` or `Doorbell`.
    """

    def address(self, typed: str) -> str:
        """The canonical form of an address that somebody typed, for storing and comparing.

        Raises `BadInput` if it is no address. The member is told the message, so word it as "it is not a phone number".
        """

    def send(self, letter: Letter) -> None:
        """Send it, and return once a service has accepted it, within 50 s.

        Raise `BadInput` if it can never be sent, and `Unavailable` if it cannot be now. Both promise that nothing was
        sent. After any other error, the core assumes that it may have been.
        """


@runtime_checkable
class Mailbox(Protocol):
    """A `Channel` that receives by being polled, about every ten seconds."""

    def collect(self) -> Iterable[Arrival | Report]:
        """What has arrived since the last call. The core deals with each before it takes the next.

        So a generator can mark one as read after its `yield`, and lose none in a crash. If the channel has a
        method `set_aside(arrival)`, that is called first for one that gets no answer, such as a stranger's.
        """


@runtime_checkable
class Doorbell(Protocol):
    """A `Channel` that receives by webhook: its service posts to `/channels/NAME`."""

    #: The media type and the body of the response to every post that `receive` does not refuse.
    acknowledgement: tuple[str, bytes]

    def receive(self, headers: Mapping[str, str], body: bytes) -> Arrival | Report | None:
        """What somebody wrote, a `Report` on an address, or None for a post that holds neither.

        The route needs no token, so check the service's signature, or ask the service, and raise `BadInput` unless the
        post is its own. The headers' names are in lower case, and the body has at most 64 KiB.
        """


@runtime_checkable
class Line(Protocol):
    """Translates the text messages of one call's WebSocket. The core does the sending, so no method may block."""

    def read(self, message: str) -> Audio | LineEvent | None:
        """The caller's sound at 16 kHz, an event, or None for neither. Raise `BadInput` to end the call."""

    def play(self, audio: Audio) -> str:
        """The message that queues this audio, which may be at any rate."""

    def mark(self, name: str) -> str:
        """The message that asks for a "mark" event, once all that is queued has been played."""

    def clear(self) -> str:
        """The message that drops all that is queued."""


@runtime_checkable
class Telephone(Protocol):
    """A service that puts phone calls through: the provider of the kind `telephone`. Every one that loads is in use.

    It posts each call to `/calls/NAME`, and then opens a WebSocket there. Neither needs a token, so both methods must
    check the service's signature, and raise `BadInput` unless it is right. The headers' names are in lower case.
    """

    def answer(self, headers: Mapping[str, str], body: bytes) -> tuple[str, bytes]:
        """The media type and the body of the response that has the service stream this call."""

    def open_line(self, headers: Mapping[str, str]) -> Line:
        """Take a WebSocket's handshake."""


#: The kinds of provider that a pipeline's stages call.
Kind = Literal["vad", "stt", "wake", "end_of_turn", "speaker", "overlap", "llm", "tts"]
PROTOCOLS: dict[Kind, type] = {
    "vad": VAD,
    "stt": STT,
    "wake": Wake,
    "end_of_turn": EndOfTurn,
    "speaker": Speaker,
    "overlap": Overlap,
    "llm": LLM,
    "tts": TTS,
}
#: The kinds that a profile may leave out. Their stages do without one that is missing, or may not be given the audio.
OPTIONAL_KINDS: frozenset[Kind] = frozenset({"wake", "end_of_turn", "overlap"})
#: The kinds that no stage calls, and that no profile lists.
OutsideKind = Literal["channel", "telephone"]
ProviderKind = Kind | OutsideKind
KINDS: dict[ProviderKind, type] = dict([*PROTOCOLS.items(), ("channel", Channel), ("telephone", Telephone)])
