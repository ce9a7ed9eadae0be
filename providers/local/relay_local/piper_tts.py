"""Text to speech: Piper."""

from collections.abc import Iterator

from pydantic import BaseModel, Field

from relay_local.fetch import HubFiles
from relaycore import Audio, Setup

# Piper reads [[...]] as raw phonemes, and espeak stops at a NUL.
_PLAIN = str.maketrans("[]\0", "() ")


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
        from piper import PiperVoice, SynthesisConfig

        model, config = _files(setup.options.voice).fetch(setup)
        self._voice = PiperVoice.load(model, config)
        self._manner = SynthesisConfig(noise_scale=0, noise_w_scale=0) if setup.options.steady else None

    def speak(self, text: str) -> Iterator[Audio]:
        for sentence in self._voice.synthesize(text.translate(_PLAIN), self._manner):
            yield Audio(sentence.audio_float_array, sentence.sample_rate)
