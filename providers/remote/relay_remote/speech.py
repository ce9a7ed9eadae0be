"""Speech to text and text to speech, behind `/v1/audio`. The defaults are Qwen3-ASR and VoxCPM2 on vLLM."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from relay_remote import server
from relaycore import Audio, BadInput, Setup, Unavailable, speakable_parts, with_names


class STTOptions(server.Options):
    model: str = "Qwen/Qwen3-ASR-1.7B"
    """Its name on the server."""


class TTSOptions(server.Options):
    model: str = "openbmb/VoxCPM2"
    """Its name on the server."""
    voice: str = "default"
    """One that the server has. VoxCPM2 has only `default`."""


class _Transcription(BaseModel):
    text: str


class RemoteSTT:
    def __init__(self, setup: Setup[STTOptions]) -> None:
        self._server = server.Server(setup)
        self._fields = {"model": setup.options.model, "language": setup.language, "temperature": "0"}

    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        def hear(prompt: str | None) -> str:
            fields = self._fields | ({"prompt": prompt} if prompt else {})
            files = {"file": ("speech.wav", audio.to_wav(), "audio/wav")}
            text = self._server.ask(_Transcription, "audio/transcriptions", data=fields, files=files).text
            # Qwen3-ASR begins with the language, and not every server takes that off.
            return text.rpartition("<asr_text>")[2].strip()

        return with_names(hear, names)


class RemoteTTS:
    def __init__(self, setup: Setup[TTSOptions]) -> None:
        self._server = server.Server(setup)
        # WAV, since raw samples would not say their rate.
        self._fields = {"model": setup.options.model, "voice": setup.options.voice, "response_format": "wav"}

    def speak(self, text: str) -> Iterator[Audio]:
        for part in speakable_parts(text):
            try:
                speech = Audio.from_bytes(
                    self._server.post("audio/speech", json=self._fields | {"input": part}), 24_000
                )
            except BadInput as error:
                raise Unavailable(f"{self._server.name} gave no usable speech: {error}") from error
            yield speech
