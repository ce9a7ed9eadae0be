"""From an utterance to its words, with the household's names as a hint: all at once, or while it is being said."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from relay_local.runtime import Tensors
from relay_local.whisper_decoding import Decoder, Reading
from relaycore import Audio

#: If the decoder derails on the first, it tries the finer one. `python -m benchmarks.speed` measures the effect.
_STRIDES = (16, 4)
#: Seconds. Attention's memory grows with the square of a clip's length.
_LONGEST = 20
#: Whisper's own test for silence: this probable, with words whose mean log probability is under this.
_SILENT, _GUESSED = 0.6, -1.0
# `python -m benchmarks.names` measures the effect of these. The first three are mean log probabilities.
_SURE, _FAIRLY_SURE, _CLEARLY_BETTER, _ALIKE = -0.05, -0.3, 0.2, 0.5
_MOST_NAMES = 16
#: Seconds of the pause after it, which speech that is transcribed ahead of its turn may lack.
_UNHEARD_END = 0.5
#: Where a name goes in a prompt's example.
_NAME = re.compile(r"\{([0-2])\}")
_MID_SENTENCE_CAPITAL = re.compile(r"(?<=[\w,] )[A-Z]\w+")


@dataclass(frozen=True, repr=False, eq=False)
class Hearing:
    """One utterance as Whisper heard it, which the core can ask about a recipient's name."""

    decoder: Decoder
    audio: Audio
    heard: Tensors
    readings: list[str]
    #: The probability that a sentence ends after the last word, or None if that is not known.
    stop_chance: float | None

    def is_of(self, audio: Audio) -> bool:
        """Whether it is this utterance, which may have been trimmed at either end."""
        given = audio.samples
        first_half = given[: len(given) // 2].tobytes()
        if not first_half or (found := self.audio.samples.tobytes().find(first_half)) < 0:
            return False
        own = self.audio.samples[found // given.itemsize :][: len(given)]
        return len(given) - len(own) < _UNHEARD_END * audio.rate and np.array_equal(own, given[: len(own)])

    def likelihoods(self, texts: Sequence[str], hint: str) -> list[float]:
        return [float(each.sum()) for each in self.decoder.likelihoods(self.heard, texts, hint)]


class Utterance:
    """A `Transcription`. Whisper cannot add to what it has heard, so each pass hears the latest part from its start."""

    def __init__(self, decoder: Decoder, names: Sequence[str], example: str, keep: Callable[[Hearing], None]) -> None:
        """`keep` is given the last pass, once the utterance is finished."""
        self._decoder, self._names, self._keep = decoder, names, keep
        self._prompts = ["", _prompt(names, example)] if names else [""]
        #: The words of the parts that are over, and the audio since them.
        self._settled, self._pieces = list[str](), list[Audio]()
        #: The words of that audio, or None if some of it has not been heard yet.
        self._latest: str | None = ""
        #: The latest pass, if it found words.
        self.hearing: Hearing | None = None
        self._drafts: list[Reading] = []

    def feed(self, audio: Audio) -> None:
        if audio.seconds:
            self._pieces.append(audio)
            self._latest = None

    def so_far(self) -> str:
        while self._latest is None:
            part, rest = _first_part(Audio.join(self._pieces))
            words = self._hear(part)
            if rest.seconds:
                self._settled.append(words)
                self._pieces, self._drafts = [rest], []
            else:
                self._latest = words
        return " ".join(filter(None, [*self._settled, self._latest]))

    def finish(self) -> str:
        words = self.so_far()
        # The last part of a long utterance says nothing of the name at its start.
        if self.hearing and not self._settled:
            self._keep(self.hearing)
        return words

    def close(self) -> None:
        self._settled, self._pieces, self._drafts, self._latest, self.hearing = [], [], [], "", None

    def _hear(self, audio: Audio) -> str:
        """Transcribe with and without the names as a prompt. That corrects many names, but it can also invent one."""
        self.hearing = None
        for stride in _STRIDES:
            heard = self._decoder.listen(audio, stride)
            readings = self._decoder.read(heard, audio.seconds, self._prompts, self._drafts)
            plain, prompted = readings[0], readings[-1]
            if not plain.is_derailed:
                self._drafts = readings
                break
        if plain.silence > _SILENT and plain.score < _GUESSED:
            return ""
        texts = [each.text for each in readings if not each.is_derailed]
        self.hearing = Hearing(self._decoder, audio, heard, texts, plain.stop_chance)
        return prompted.text if is_improvement(plain, prompted, self._names) else plain.text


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


def _first_part(audio: Audio) -> tuple[Audio, Audio]:
    """The first part and the rest. A long clip is cut at the quietest moment in the last third of a part."""
    cut = audio.seconds
    if cut > _LONGEST:
        tenths = audio.between(0, _LONGEST).samples.reshape(10 * _LONGEST, -1)
        earliest = len(tenths) * 2 // 3
        cut = (earliest + int(np.abs(tenths[earliest:]).mean(axis=1).argmin()) + 0.5) / 10
    return audio.between(0, cut), audio.between(cut, audio.seconds)


def _prompt(names: Sequence[str], example: str) -> str:
    """A prompt with the names. They first appear in sentences, since after a bare list Whisper tends to write lists."""
    names = names[:_MOST_NAMES]
    sentences = _NAME.sub(lambda place: names[int(place[1]) % len(names)], example)
    return f"{sentences} {', '.join(names)}.".strip()
