"""Text to speech: Piper."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from pydantic import BaseModel, Field

from relay_local.fetch import HubFiles, build_once, convert, digest_of, opening_built
from relay_local.piper_vocoder import Floats, Vocoder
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
#: Piper scales a whole sentence to its peak, which is not known until its end. The peak of this text stands in for it.
#: Nearly any voice can say it, and the least peak is for one that cannot.
_SAMPLE, _LEAST_PEAK = "1, 2, 3, 4, 5.", 0.1
#: What is quieter than this before the first word is dropped, apart from so many seconds.
_SILENT, _LEAD_IN = 0.005, 0.005


class Options(BaseModel):
    voice: str = Field(
        "en_US-ljspeech-medium",
        pattern=r"^[a-z]{2,3}_[A-Z]{2}-\w+-(x_low|low|medium|high)$",
        description="One of `rhasspy/piper-voices`. Another language has its own default.",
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
        folder = self._split(model, setup.cache_dir)
        with opening_built(folder):
            self._voice = PiperVoice(session=open_session(folder / "frames.onnx"), config=described)
            self._vocoder = Vocoder(folder / "vocoder.onnx")
        self._manner = SynthesisConfig(noise_scale=0, noise_w_scale=0)
        peaks = [float(np.abs(piece).max()) for each in self._sentences(_SAMPLE) for piece in each]
        self._usual_peak = max([_LEAST_PEAK, *peaks])
        if not setup.options.steady:
            self._manner = SynthesisConfig()

    def speak(self, text: str) -> Iterator[Audio]:
        pieces = self._levelled(text.translate(_PLAIN))
        for first in islice(pieces, 1):
            start = np.argmax(np.abs(first.samples) > _SILENT) / first.rate
            yield first.between(max(float(start) - _LEAD_IN, 0), first.seconds)
        yield from pieces

    def _split(self, model: Path, cache: Path) -> Path:
        """The folder of the voice's two halves. With a cache that cannot be written, they are made at each start."""
        name = f"piper-{digest_of(model)}"
        build = partial(convert, "piper_weights", files=[model])
        try:
            return build_once(cache / name, build)
        except OSError:
            self._temporary = TemporaryDirectory()
            return build_once(Path(self._temporary.name, name), build)

    def _levelled(self, text: str) -> Iterator[Audio]:
        for sentence in self._sentences(text):
            peak = self._usual_peak
            for piece in sentence:
                peak = max(peak, float(np.abs(piece).max()))
                yield Audio(piece / peak, self._voice.config.sample_rate)

    def _sentences(self, text: str) -> Iterator[Iterator[Floats]]:
        for part in _parts(text):
            for phonemes in filter(None, self._voice.phonemize(part)):
                # With half of the model, this gives frames.
                frames = self._voice.phoneme_ids_to_audio(self._voice.phonemes_to_ids(phonemes), self._manner)
                yield self._vocoder.pieces(np.asarray(frames))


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
