"""The baseline: the usual self-hosted stack, with its libraries' own settings and no speaker recognition."""

from pathlib import Path

from faster_whisper import WhisperModel
from huggingface_hub import hf_hub_download
from piper import PiperVoice

from benchmarks.speech import voice_files
from benchmarks.support.stock_weights import convert
from relay_local.fetch import build_once
from relaycore import Audio
from relaycore.settings import load_settings

_FILES = ("model.safetensors", "config.json", "generation_config.json", "tokenizer.json")


class Stock:
    def __init__(self) -> None:
        files = [Path(hf_hub_download("openai/whisper-base", name)) for name in _FILES]
        folder = build_once(load_settings().cache_dir / "whisper-base-int8", lambda out: convert(out, *files))
        self._whisper = WhisperModel(str(folder), device="cpu", compute_type="int8")
        self._piper = PiperVoice.load(*voice_files("ljspeech"))

    def transcribe(self, audio: Audio) -> str:
        """Greedy throughout. By default it would retry by sampling, which is slower, and differs from run to run."""
        segments, _ = self._whisper.transcribe(audio.samples, language="en", beam_size=1, temperature=0)
        return "".join(segment.text for segment in segments).strip()

    def say_first_sentence(self, reply: str) -> None:
        next(iter(self._piper.synthesize(reply)), None)
