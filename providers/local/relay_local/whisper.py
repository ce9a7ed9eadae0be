"""Speech to text: Whisper, in int8 on CTranslate2."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import cycle, islice
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from relay_local.fetch import HubFiles, build_once
from relaycore import Audio, Setup

# Fast talk is about six tokens a second. A decoder that passes this rate is repeating itself.
_TOKENS_PER_SECOND = 10
#: Half of Whisper's context. The other half is the prompt's.
_MOST_TOKENS = 220
# `python -m benchmarks.names` measures the effect of these. The first two are mean log probabilities.
_SURE, _CLEARLY_BETTER, _ALIKE = -0.05, 0.2, 0.5
_MOST_NAMES = 16
_EXAMPLES = {"en": "Tell {1} I'm home. Hi, it's {0}. Did {2} call?"}
_MID_SENTENCE_CAPITAL = re.compile(r"(?<=[\w,] )[A-Z]\w+")


class Options(BaseModel):
    size: Literal["tiny", "base", "small"] = Field("base", description="`tiny`, `base` or `small`.")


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
        self._encode, self._model.encode = self._model.encode, self._encode_once
        self._encoded: dict[bytes, object] = {}

    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        """A prompt of names mends many of them, but it can also invent one. So it only ever gives a second opinion."""
        try:
            plain, score = self._decode(audio, None)
            if not plain or not names or score > _SURE:
                return plain
            prompted, prompted_score = self._decode(audio, _prompt(names, self._language))
        finally:
            self._encoded.clear()
        is_alike = SequenceMatcher(None, plain.lower(), prompted.lower(), autojunk=False).ratio() >= _ALIKE
        # Turning one name into another could send a message to the wrong person.
        drops_a_name = any(word not in prompted for word in _MID_SENTENCE_CAPITAL.findall(plain))
        return prompted if is_alike and prompted_score >= score + _CLEARLY_BETTER * drops_a_name else plain

    def _decode(self, audio: Audio, prompt: str | None) -> tuple[str, float]:
        """The words, and their mean log probability."""
        found, _ = self._model.transcribe(
            audio.samples,
            language=self._language,
            beam_size=1,
            temperature=0,
            condition_on_previous_text=False,
            initial_prompt=prompt,
            # Timestamps cost time, and are needed only to cut a long clip between two words.
            without_timestamps=audio.seconds <= 30,
            max_new_tokens=min(10 + round(_TOKENS_PER_SECOND * audio.seconds), _MOST_TOKENS),
        )
        segments = list(found)
        text = "".join(segment.text for segment in segments).strip()
        return text, min((segment.avg_logprob for segment in segments), default=0.0)

    def _encode_once(self, features: NDArray[np.float32]) -> object:
        """The encoder is most of the cost, and both opinions can share its work."""
        if (key := features.tobytes()) not in self._encoded:
            self._encoded[key] = self._encode(features)
        return self._encoded[key]


def _prompt(names: Sequence[str], language: str) -> str:
    """Given a bare list, Whisper tends to write lists. So the names first appear in sentences."""
    names = names[:_MOST_NAMES]
    examples = _EXAMPLES.get(language, "").format(*islice(cycle(names), 3))
    return f"{examples} {', '.join(names)}.".strip()
