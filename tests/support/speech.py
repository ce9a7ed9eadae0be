"""Speech from real Piper voices, the same on every run."""

import io
from functools import cache

from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

from relaycore import Audio
from relaycore.audio import decode

VOICES = {"Dad": "john", "Hannah": "kristin", "Leo": "norman", "Mom": "ljspeech"}


@cache
def _voice(name):
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    return PiperVoice.load(*(hf_hub_download("rhasspy/piper-voices", each) for each in (path, f"{path}.json")))


@cache
def wav(voice, text):
    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)
    pieces = [Audio(each.audio_float_array, each.sample_rate) for each in _voice(voice).synthesize(text, steady)]
    return Audio.join(pieces).to_wav()


def spoken(voice, text):
    return decode(io.BytesIO(wav(voice, text)))
