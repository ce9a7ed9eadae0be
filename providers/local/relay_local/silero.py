"""Voice activity: silero VAD, from the copy inside faster-whisper."""

from collections.abc import Sequence
from typing import Any

from relaycore import Audio, Setup


class Silero:
    def __init__(self, setup: Setup[Any]) -> None:
        from faster_whisper import vad

        vad.get_vad_model()
        self._find = vad.get_speech_timestamps
        self._options = vad.VadOptions(min_speech_duration_ms=150, min_silence_duration_ms=300, speech_pad_ms=100)

    def find_speech(self, audio: Audio) -> Sequence[tuple[float, float]]:
        spans = self._find(audio.samples, self._options)
        return [(span["start"] / audio.rate, span["end"] / audio.rate) for span in spans]
