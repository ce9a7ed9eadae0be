"""Text to speech: VoxCPM2."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator

from relay_gpu import hardware
from relaycore import Audio, Setup, Unavailable, speakable_parts

_SAMPLE = "Good morning. I pass messages on, and I can tell you the time or the date."


class Options(hardware.Options):
    model: str = "openbmb/VoxCPM2"
    """On the hub or in a folder."""
    voice: Annotated[Path, AfterValidator(Path.expanduser)] | None = None
    """A WAV file of the voice to speak in, and never a member's. Without one it makes a voice up, and keeps that."""


class VoxCPM:
    def __init__(self, setup: Setup[Options]) -> None:
        device, model, voice = hardware.device(setup.options.device), hardware.weights(setup), setup.options.voice
        if voice and not voice.is_file():
            raise Unavailable(f"there is no voice file {voice}")
        import voxcpm

        with hardware.loading(model):
            # The denoiser is a download from another hub, and optimising compiles for minutes.
            self._model = voxcpm.VoxCPM.from_pretrained(model, load_denoiser=False, optimize=False, device=device)
        self._rate = self._model.tts_model.sample_rate
        self._voice = voice or self._own_voice(setup.cache_dir / "voxcpm-voice.wav")

    def speak(self, text: str) -> Iterator[Audio]:
        for part in speakable_parts(text):
            yield Audio(self._model.generate(part, reference_wav_path=str(self._voice)), self._rate)

    def _own_voice(self, path: Path) -> Path:
        """Make up a reference voice once, and keep it. Without one, each sentence would be in a new voice."""
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
                file.write(Audio(self._model.generate(_SAMPLE), self._rate).to_wav())
            Path(file.name).replace(path)
        return path
