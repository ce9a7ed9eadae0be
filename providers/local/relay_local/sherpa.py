"""The models that run on sherpa-onnx: three recognisers and three speaker models."""

import hashlib
import math
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, HttpUrl

from relay_local.calibrations import shipped_calibration
from relay_local.fetch import ArchiveFiles, ConvertedFiles, HubFiles
from relay_local.runtime import remedy
from relaycore import Audio, Calibration, NotSetUp, Setup, Unavailable, give_way

#: Seconds. Longer speech is taken in stretches, since sherpa-onnx keeps for good the 2 MB that each second needs.
_LONGEST_PRINT = 15


class NoOptions(BaseModel):
    pass


class ArchiveOptions(BaseModel):
    source: HttpUrl = Field(
        HttpUrl("https://github.com/k2-fsa/sherpa-onnx/releases/download/asr-models"),
        description="The folder that holds the model's archive. Change it to use a mirror.",
    )


class Recogniser:
    def __init__(self, constructor: str, *files: str, **options: Any) -> None:
        import sherpa_onnx

        self._recogniser = getattr(sherpa_onnx.OfflineRecognizer, constructor)(*files, num_threads=2, **options)

    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        stream = self._recogniser.create_stream()
        stream.accept_waveform(audio.rate, audio.samples)
        self._recogniser.decode_stream(stream)
        return str(stream.result.text).strip()


class Extractor:
    def __init__(self, file: str, calibration: Calibration | None) -> None:
        import sherpa_onnx

        self._extractor = sherpa_onnx.SpeakerEmbeddingExtractor(sherpa_onnx.SpeakerEmbeddingExtractorConfig(model=file))
        self.calibration = calibration

    def voiceprint(self, audio: Audio) -> NDArray[np.float32] | None:
        stretches = np.array_split(audio.samples, max(math.ceil(audio.seconds / _LONGEST_PRINT), 1))
        prints = [each for samples in stretches if (each := self._print_of(Audio(samples, audio.rate))) is not None]
        return np.mean(prints, axis=0) if prints else None

    def _print_of(self, audio: Audio) -> NDArray[np.float32] | None:
        give_way()
        stream = self._extractor.create_stream()
        stream.accept_waveform(audio.rate, audio.samples)
        stream.input_finished()
        return np.array(self._extractor.compute(stream), np.float32) if self._extractor.is_ready(stream) else None


@dataclass(frozen=True)
class Model:
    name: str
    kind: Literal["stt", "speaker"]
    files: HubFiles | ArchiveFiles | ConvertedFiles
    build: Callable[..., Recogniser | Extractor]
    options: type[BaseModel] = NoOptions
    #: Those that a recogniser knows. One that knows several is told which to expect.
    languages: tuple[str, ...] = ("en",)

    def is_ready(self, setup: Setup[Any]) -> bool:
        """Whether its files are on disk. A recogniser that lacks the language is passed over, with no warning."""
        if self.kind == "stt" and setup.language not in self.languages:
            raise NotSetUp(f"it does not know the language {setup.language!r}, only {', '.join(self.languages)}")
        return self.files.on_disk(setup)

    def load(self, setup: Setup[Any]) -> Recogniser | Extractor:
        files = self.files.fetch(setup)
        self._try_in_another_process(files, setup.cache_dir / "loadable")
        return self.build(*map(str, files), **{"language": setup.language} if self.languages[1:] else {})

    def _try_in_another_process(self, files: list[Path], passed: Path) -> None:
        """Try new files in a subprocess: given a damaged one, sherpa-onnx ends the process instead of raising."""
        # Whole seconds, since a container image keeps no more.
        stamps = [(str(file.resolve()), file.stat().st_size, int(file.stat().st_mtime)) for file in files]
        mark = passed / hashlib.sha256(repr((self.name, stamps)).encode()).hexdigest()
        if mark.exists():
            return
        trial = f"import sys, {__name__} as sherpa; sherpa.MODELS[sys.argv[1]].build(*sys.argv[2:])"
        if subprocess.run([sys.executable, "-c", trial, self.name, *files], capture_output=True).returncode:
            raise Unavailable(f"sherpa-onnx cannot load {', '.join(map(str, files))}. {remedy(*files)}")
        # In a cache that cannot be written, the trial is only repeated.
        with suppress(OSError):
            passed.mkdir(parents=True, exist_ok=True)
            mark.touch()


def _recogniser(name: str, repo: str, files: Sequence[str], build: Callable[..., Recogniser], *languages: str) -> Model:
    hub = HubFiles(f"csukuangfj/sherpa-onnx-{repo}", (*files, "tokens.txt"))
    return Model(name, "stt", hub, build, languages=languages)


def _speaker_file(file: str) -> HubFiles:
    return HubFiles("csukuangfj/speaker-embedding-models", (file,), distinctive=True)


def _extractor(name: str, files: HubFiles | ConvertedFiles, calibrated_as: str | None = None) -> Model:
    return Model(name, "speaker", files, lambda path: Extractor(path, shipped_calibration(calibrated_as or name)))


_PARAKEET = ArchiveFiles(
    "sherpa-onnx-nemo-parakeet_tdt_ctc_110m-en-36000-int8",
    ("model.int8.onnx", "tokens.txt"),
    "17f945007b52ccd8b7200ffc7c5652e9e8e961dfdf479cefcabd06cf5703630b",
)
_CAMPPLUS = _speaker_file("3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx")
_MOONSHINE = ["preprocess.onnx", "encode.int8.onnx", "uncached_decode.int8.onnx", "cached_decode.int8.onnx"]
_SENSE_VOICE = "sense-voice-zh-en-ja-ko-yue-2024-07-17"

MODELS = {
    model.name: model
    for model in [
        Model("parakeet", "stt", _PARAKEET, lambda *paths: Recogniser("from_nemo_ctc", *paths), ArchiveOptions),
        _recogniser(
            "sensevoice",
            _SENSE_VOICE,
            ["model.int8.onnx"],
            partial(Recogniser, "from_sense_voice", use_itn=True),
            "en",
            "zh",
            "ja",
            "ko",
            "yue",
        ),
        _recogniser("moonshine", "moonshine-tiny-en-int8", _MOONSHINE, partial(Recogniser, "from_moonshine"), "en"),
        _extractor("campplus", _CAMPPLUS),
        _extractor("campplus_int8", ConvertedFiles(_CAMPPLUS, "campplus_weights", ("model.onnx",)), "campplus"),
        _extractor("resnet34", _speaker_file("wespeaker_en_voxceleb_resnet34_LM.onnx")),
    ]
}
