"""Speech from real Piper voices, the same on every run."""

import io
from functools import cache

from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

from relaycore import Audio
from relaycore.audio import decode

VOICES = {"Dad": "john", "Hannah": "kristin", "Leo": "norman", "Mom": "ljspeech"}


@cache
def piper_voice(name: str) -> PiperVoice:
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", each) for each in (path, f"{path}.json"))
    return PiperVoice.load(model, config)


@cache
def wav(voice: str, text: str) -> bytes:
    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)
    pieces = [Audio(each.audio_float_array, each.sample_rate) for each in piper_voice(voice).synthesize(text, steady)]
    return Audio.join(pieces).to_wav()


def spoken(voice: str, text: str) -> Audio:
    return decode(io.BytesIO(wav(voice, text)))
