"""Speech from real Piper voices, the same on every run."""

import io
import json
from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice, SynthesisConfig

from relay_local.runtime import open_session
from relaycore import Audio
from relaycore.audio import decode

VOICES = {"Dad": "john", "Hannah": "kristin", "Leo": "norman", "Mom": "ljspeech"}


def voice_files(name: str) -> tuple[Path, Path]:
    path = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    model, config = (Path(hf_hub_download("rhasspy/piper-voices", each)) for each in (path, f"{path}.json"))
    return model, config


@cache
def piper_voice(name: str) -> PiperVoice:
    """Opened as the product opens it: by default its threads would spin beside whatever is being measured."""
    model, config = voice_files(name)
    return PiperVoice(session=open_session(model), config=PiperConfig.from_dict(json.loads(config.read_bytes())))


@cache
def wav(voice: str, text: str) -> bytes:
    steady = SynthesisConfig(noise_scale=0, noise_w_scale=0)
    pieces = [Audio(each.audio_float_array, each.sample_rate) for each in piper_voice(voice).synthesize(text, steady)]
    return Audio.join(pieces).to_wav()


def spoken(voice: str, text: str) -> Audio:
    return decode(io.BytesIO(wav(voice, text)))
