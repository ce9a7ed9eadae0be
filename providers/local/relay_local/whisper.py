"""Speech to text: Whisper, in int8 on CTranslate2."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from relay_local.fetch import HubFiles, build_once
from relaycore import Audio, Setup

# Fast talk is about six tokens a second. A decoder that passes this rate is repeating itself.
_TOKENS_PER_SECOND = 10


class Options(BaseModel):
    size: Literal["tiny", "base", "small"] = "base"


def _files(setup: Setup[Options]) -> HubFiles:
    names = ("model.safetensors", "config.json", "generation_config.json", "tokenizer.json")
    return HubFiles(f"openai/whisper-{setup.options.size}", names)


def _converted(setup: Setup[Options]) -> Path:
    return setup.cache_dir / f"whisper-{setup.options.size}-int8"


def on_disk(setup: Setup[Options]) -> bool:
    return _converted(setup).is_dir() or _files(setup).on_disk(setup)


class Whisper:
    def __init__(self, setup: Setup[Options]) -> None:
        from faster_whisper import WhisperModel

        from relay_local.whisper_weights import convert

        folder = build_once(_converted(setup), lambda out: convert(out, *_files(setup).fetch(setup)))
        self._model = WhisperModel(str(folder), device="cpu", compute_type="int8")
        self._language = setup.language

    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        segments, _ = self._model.transcribe(
            audio.samples,
            language=self._language,
            beam_size=1,
            temperature=0,
            condition_on_previous_text=False,
            # Timestamps cost time, and are needed only to cut a long clip between two words.
            without_timestamps=audio.seconds <= 30,
            max_new_tokens=10 + round(_TOKENS_PER_SECOND * min(audio.seconds, 30)),
        )
        return "".join(segment.text for segment in segments).strip()
