"""Text to speech: Piper."""

import json
import re
from collections.abc import Iterator

from pydantic import BaseModel, Field

from relay_local.fetch import HubFiles
from relay_local.runtime import open_session, remedy
from relaycore import Audio, Setup, Unavailable

# Piper reads [[...]] as raw phonemes, and espeak stops at a NUL.
_PLAIN = str.maketrans("[]\0", "() ")
#: Made first, and played while the rest of its sentence is made. Piper mumbles a word that stands alone, so each
#: side has at least three.
_WORD = r"[^\s.?!]+"
_FIRST_CLAUSE = re.compile(rf"(?:{_WORD} ){{2,}}?{_WORD}[,;](?= {_WORD} {_WORD} \w)")
#: The most characters in one call to Piper, which takes about 2 MB of memory for each.
_BREATH = 120


class Options(BaseModel):
    voice: str = Field(
        "en_US-ljspeech-medium",
        pattern=r"^[a-z]{2,3}_[A-Z]{2}-\w+-(x_low|low|medium|high)$",
        description="One of `rhasspy/piper-voices`.",
    )
    steady: bool = Field(False, description="Say the same words in the same way every time.")


def _files(voice: str) -> HubFiles:
    locale, name, quality = voice.split("-")
    model = f"{locale.partition('_')[0]}/{locale}/{name}/{quality}/{voice}.onnx"
    return HubFiles("rhasspy/piper-voices", (model, f"{model}.json"), distinctive=True)


def on_disk(setup: Setup[Options]) -> bool:
    return _files(setup.options.voice).on_disk(setup)


class Piper:
    def __init__(self, setup: Setup[Options]) -> None:
        from piper import PiperConfig, PiperVoice, SynthesisConfig

        model, config = _files(setup.options.voice).fetch(setup)
        try:
            described = PiperConfig.from_dict(json.loads(config.read_bytes()))
        except (ValueError, KeyError) as error:
            raise Unavailable(f"{config} is damaged. {remedy(config)}") from error
        self._voice = PiperVoice(session=open_session(model), config=described)
        self._manner = SynthesisConfig(noise_scale=0, noise_w_scale=0) if setup.options.steady else None

    def speak(self, text: str) -> Iterator[Audio]:
        for part in _parts(text.translate(_PLAIN)):
            for sentence in self._voice.synthesize(part, self._manner):
                yield Audio(sentence.audio_float_array, sentence.sample_rate)


def _parts(text: str) -> Iterator[str]:
    """Split off the first clause, and cut what is too long. Piper itself splits only at sentences."""
    if clause := _FIRST_CLAUSE.match(text):
        yield clause[0]
        text = text[clause.end() :]
    while len(text) > _BREATH:
        # The best pause within reach. With none, a space that leaves no word alone at the end.
        pauses = (list(re.finditer(mark, text[: _BREATH + 1])) for mark in (r"\w{4}[.?!]\"? ", "[,;:] "))
        found = next((each[-1].end() for each in pauses if each and each[-1].end() > _BREATH / 6), None)
        cut = found or text.rfind(" ", 0, min(_BREATH, len(text) // 2)) + 1 or _BREATH
        yield text[:cut]
        text = text[cut:]
    yield text
