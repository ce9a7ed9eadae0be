"""Speech to text: Whisper, in 8 bits on onnxruntime."""

import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import cycle, islice
from pathlib import Path
from threading import Timer
from typing import Literal
from weakref import WeakValueDictionary

import numpy as np
from pydantic import BaseModel, Field

from relay_local.fetch import HubFiles, build_once, opening_built
from relay_local.runtime import remedy
from relay_local.whisper_decoding import Decoder, Reading, Tensors
from relaycore import Audio, Setup, Unavailable

#: If the decoder derails on the first, it tries the finer one. `python -m benchmarks.speed` measures the effect.
_STRIDES = (16, 4)
#: Seconds. Attention's memory grows with the square of a clip's length.
_LONGEST = 20
#: Whisper's own test for silence: this probable, with words whose mean log probability is under this.
_SILENT, _GUESSED = 0.6, -1.0
# `python -m benchmarks.names` measures the effect of these. The first three are mean log probabilities.
_SURE, _FAIRLY_SURE, _CLEARLY_BETTER, _ALIKE = -0.05, -0.3, 0.2, 0.5
_MOST_NAMES = 16
#: Seconds, of 1.2 MB each. An utterance up to this long is kept through the next, which may be another room's.
_SHORT = 8
#: Seconds after which any utterance is dropped. Its turn is over by then, and it may have been only overheard.
_KEPT_FOR = 60
#: Seconds.
_SAME_LENGTH = 0.5
_EXAMPLES = {"en": "Tell {1} I'm home. Hi, it's {0}. Did {2} call?"}
_MID_SENTENCE_CAPITAL = re.compile(r"(?<=[\w,] )[A-Z]\w+")
_OPEN = WeakValueDictionary[tuple[Path, str], Decoder]()


Size = Literal["tiny.en", "base.en", "small.en", "tiny", "base", "small"]


class Options(BaseModel):
    size: Size | None = Field(
        None,
        description="`tiny`, `base` or `small`, or one of them with `.en`, which knows only English. By default it is "
        "`base.en` in English, and `base` in another language or if `base.en` cannot be had.",
    )


def _sizes(setup: Setup[Options]) -> list[Size]:
    """The weights to try, in order. `python -m benchmarks.recognisers` compares them."""
    size, is_english = setup.options.size, setup.language == "en"
    if size and size.endswith(".en") and not is_english:
        raise Unavailable(f"Whisper {size} knows only English, so set its size to {size.removesuffix('.en')}")
    return [size] if size else ["base.en", "base"] if is_english else ["base"]


def _files(size: Size) -> HubFiles:
    return HubFiles(f"openai/whisper-{size}", ("model.safetensors", "config.json", "tokenizer.json"))


def _converted(setup: Setup[Options], size: Size) -> Path:
    return setup.cache_dir / f"whisper-{size}-onnx"


def on_disk(setup: Setup[Options]) -> bool:
    return any(_converted(setup, size).is_dir() or _files(size).on_disk(setup) for size in _sizes(setup))


def open_decoder(setup: Setup[Options]) -> Decoder:
    """Providers that use the same weights share one copy of them."""
    size = size_to_use(setup)
    folder = build_once(_converted(setup, size), lambda out: _convert(out, _files(size).fetch(setup)))
    if (decoder := _OPEN.get((folder, setup.language))) is None:
        with opening_built(folder):
            decoder = _OPEN[folder, setup.language] = Decoder(folder, setup.language)
    return decoder


def size_to_use(setup: Setup[Options]) -> Size:
    """The first that is on disk or can be fetched."""
    *preferred, last = _sizes(setup)
    # Whoever put weights in the home's own folder means it to run offline.
    if own := [size for size in _sizes(setup) if _files(size).in_local_folder(setup)]:
        return own[0]
    for size in preferred:
        with suppress(Unavailable):
            if _converted(setup, size).is_dir() or _files(size).fetch(setup):
                return size
    return last


@dataclass(frozen=True, repr=False, eq=False)
class Hearing:
    """One utterance as Whisper heard it, which the core can ask about a recipient's name."""

    decoder: Decoder
    audio: Audio
    heard: Tensors
    readings: list[str]

    def is_of(self, audio: Audio) -> bool:
        """Speech that is transcribed ahead of its turn has less of the pause after it."""
        length = min(len(audio.samples), len(self.audio.samples))
        is_as_long = abs(audio.seconds - self.audio.seconds) < _SAME_LENGTH
        return is_as_long and np.array_equal(audio.samples[:length], self.audio.samples[:length])

    def likelihoods(self, texts: Sequence[str], hint: str) -> list[float]:
        return [float(each.sum()) for each in self.decoder.likelihoods(self.heard, texts, hint)]


class Whisper:
    def __init__(self, setup: Setup[Options]) -> None:
        self._decoder, self._language = open_decoder(setup), setup.language
        #: Each under the timer that will drop it, from another thread.
        self._latest = dict[Timer, Hearing]()

    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        return " ".join(filter(None, (self._transcribe(each, names) for each in _parts(audio))))

    def recall(self, audio: Audio) -> Hearing | None:
        return next((each for each in reversed(self._latest.copy().values()) if each.is_of(audio)), None)

    def _transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        """Transcribe with and without the names as a prompt. That corrects many names, but it can also invent one."""
        self._make_room()
        prompts = ["", _prompt(names, self._language)] if names else [""]
        for stride in _STRIDES:
            heard = self._decoder.listen(audio, stride)
            readings = self._decoder.read(heard, audio.seconds, prompts)
            plain, prompted = readings[0], readings[-1]
            if not plain.is_derailed:
                break
        if plain.silence > _SILENT and plain.score < _GUESSED:
            return ""
        self._keep(Hearing(self._decoder, audio, heard, [each.text for each in readings if not each.is_derailed]))
        return prompted.text if is_improvement(plain, prompted, names) else plain.text

    def _keep(self, hearing: Hearing) -> None:
        timer: Timer = Timer(_KEPT_FOR, lambda: self._drop(timer))
        timer.daemon = True
        self._latest[timer] = hearing
        timer.start()

    def _make_room(self) -> None:
        for later, (timer, hearing) in enumerate(reversed(self._latest.copy().items())):
            if later or hearing.audio.seconds > _SHORT:
                self._drop(timer)

    def _drop(self, timer: Timer) -> None:
        timer.cancel()
        self._latest.pop(timer, None)


def is_improvement(plain: Reading, prompted: Reading, names: Sequence[str]) -> bool:
    if not plain.text or plain.score > _SURE or prompted.is_derailed:
        return False
    if SequenceMatcher(None, plain.text.lower(), prompted.text.lower(), autojunk=False).ratio() < _ALIKE:
        return False
    before, after = _words(plain.text), _words(prompted.text)
    if (before - after) & _words(*names):
        # The prompt favours the rarer of two names, and would make Ewan of Ian.
        return False
    dropped = _words(*_MID_SENTENCE_CAPITAL.findall(plain.text)) - after
    # Adding a name, or turning one into another, could send a message to the wrong person.
    if dropped or (after - before) & _words(*names):
        return prompted.score >= max(plain.score + _CLEARLY_BETTER, _FAIRLY_SURE)
    return prompted.score >= plain.score


def _words(*texts: str) -> set[str]:
    return set(re.findall(r"\w+", " ".join(texts).casefold()))


def _convert(out: Path, files: list[Path]) -> None:
    """Convert the weights in a subprocess, so that the memory it takes is given back."""
    script = "import sys, pathlib, relay_local.whisper_weights as w; w.convert(*map(pathlib.Path, sys.argv[1:]))"
    if (
        result := subprocess.run([sys.executable, "-c", script, out, *files], capture_output=True, text=True)
    ).returncode:
        cause = result.stderr.strip().rpartition("\n")[2] or f"exit status {result.returncode}"
        raise Unavailable(f"the files in {files[0].parent} may be damaged ({cause}). {remedy(*files)}")


def _parts(audio: Audio) -> Iterator[Audio]:
    """A long clip is cut at the quietest moment in the last third of each part."""
    while audio.seconds > _LONGEST:
        tenths = audio.between(0, _LONGEST).samples.reshape(10 * _LONGEST, -1)
        earliest = len(tenths) * 2 // 3
        cut = (earliest + int(np.abs(tenths[earliest:]).mean(axis=1).argmin()) + 0.5) / 10
        yield audio.between(0, cut)
        audio = audio.between(cut, audio.seconds)
    yield audio


def _prompt(names: Sequence[str], language: str) -> str:
    """A prompt with the names. They first appear in sentences, since after a bare list Whisper tends to write lists."""
    names = names[:_MOST_NAMES]
    examples = _EXAMPLES.get(language, "").format(*islice(cycle(names), 3))
    return f"{examples} {', '.join(names)}.".strip()
