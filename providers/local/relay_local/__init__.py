"""The local profile's providers. Nothing that they hear or say leaves the machine."""

from collections.abc import Callable
from typing import Any

from relay_local import ge2e, piper_tts, pyannote, sherpa, silero, smart_turn, wake, whisper
from relaycore import Provider, Setup, hookimpl, require_modules

_INSTALL = '`scripts/install local` in the checkout, or install "family-relay[local] @ git+URL" with uv, pipx or pip'


def _check(packages: list[str], on_disk: Callable[[Setup[Any]], bool]) -> Callable[[Setup[Any]], str | None]:
    def check(setup: Setup[Any]) -> str | None:
        require_modules(*packages, install=_INSTALL)
        return (
            None if on_disk(setup) else "not downloaded yet. `relay models pull` fetches it if the profile selects it"
        )

    return check


@hookimpl
def relay_providers() -> list[Provider]:
    has_whisper = _check(["faster_whisper", "onnx", "onnxruntime", "safetensors", "filelock"], whisper.on_disk)
    return [
        Provider("vad", "silero", silero.Silero, check=_check(["faster_whisper"], lambda setup: True)),
        Provider("stt", "whisper", whisper.Whisper, check=has_whisper, options=whisper.Options),
        Provider("wake", "whisper", wake.WhisperWake, check=has_whisper, options=whisper.Options),
        *(
            Provider(
                model.kind,
                name,
                model.load,
                check=_check(["sherpa_onnx", "huggingface_hub", "filelock"], model.is_ready),
                options=model.options,
            )
            for name, model in sherpa.MODELS.items()
        ),
        Provider(
            "speaker",
            "ge2e",
            ge2e.GE2E,
            check=_check(["faster_whisper", "onnx", "onnxruntime", "filelock", "unearth"], ge2e.on_disk),
        ),
        Provider(
            "overlap",
            "pyannote",
            pyannote.Segmentation,
            check=_check(["onnxruntime", "huggingface_hub"], pyannote.FILES.on_disk),
        ),
        Provider(
            "end_of_turn",
            "smart_turn",
            smart_turn.SmartTurn,
            check=_check(["faster_whisper", "onnxruntime", "filelock", "unearth"], smart_turn.on_disk),
        ),
        Provider(
            "tts",
            "piper",
            piper_tts.Piper,
            check=_check(["piper", "huggingface_hub", "onnx", "filelock"], piper_tts.on_disk),
            options=piper_tts.Options,
        ),
    ]
