"""Speech to text: Whisper, in 8 bits on onnxruntime."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Timer
from typing import Literal
from weakref import WeakValueDictionary, ref

from pydantic import BaseModel, Field

from relay_local.fetch import HubFiles, build_once, convert, opening_built
from relay_local.whisper_decoding import Decoder
from relay_local.whisper_hearing import Hearing, Utterance
from relaycore import Audio, Setup, Unavailable

#: Seconds, of 1.2 MB each. An utterance up to this long is kept through the next, which may be another room's.
_SHORT = 8
#: Seconds after which any utterance is dropped. Its turn is over by then, and it may have been only overheard.
_KEPT_FOR = 60
_ENGLISH_EXAMPLE = "Tell {1} I'm home. Hi, it's {0}. Did {2} call?"
_OPEN = WeakValueDictionary[tuple[Path, str], Decoder]()


Size = Literal["tiny.en", "base.en", "small.en", "tiny", "base", "small"]


class Options(BaseModel):
    size: Size | None = Field(
        None,
        description="`tiny`, `base` or `small`, or one of them with `.en`, which knows only English. By default it is "
        "`base.en` in English, and `base` in another language or if `base.en` cannot be had.",
    )
    example: str | None = Field(
        None,
        description="Sentences that show it what to expect, with `{0}`, `{1}` and `{2}` for members' names. By default "
        "they are the language's.",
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
    folder = build_once(_converted(setup, size), lambda out: convert("whisper_weights", out, _files(size).fetch(setup)))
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


class Whisper:
    def __init__(self, setup: Setup[Options]) -> None:
        self._decoder = open_decoder(setup)
        self._example = setup.options.example or (_ENGLISH_EXAMPLE if setup.language == "en" else "")
        #: Each under the timer that will drop it, from another thread.
        self._latest = dict[Timer, Hearing]()
        #: Replaced and never changed, since `recall` reads it from another thread.
        self._utterances: list[ref[Utterance]] = []

    def transcribe(self, audio: Audio, names: Sequence[str]) -> str:
        utterance = self.listen(names)
        utterance.feed(audio)
        return utterance.finish()

    def listen(self, names: Sequence[str]) -> Utterance:
        self._make_room()
        utterance = Utterance(self._decoder, names, self._example, self._keep)
        self._utterances = [ref(utterance), *(each for each in self._utterances if each())]
        return utterance

    def recall(self, audio: Audio) -> Hearing | None:
        """The latest pass over this audio, in an utterance that is open or has just been finished."""
        open_ones = [utterance.hearing for each in self._utterances if (utterance := each())]
        hearings = [*open_ones, *reversed(self._latest.copy().values())]
        return next((each for each in hearings if each and each.is_of(audio)), None)

    def _keep(self, hearing: Hearing) -> None:
        self._make_room()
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
