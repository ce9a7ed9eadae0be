"""Hears any wake word with Whisper, by how well the word explains the sound. It transcribes nothing.

Left to itself, Whisper writes the commonest words that fit: "Really?" for "Relay". So the word is scored twice. With
the word as a prompt, a rare word is as expected as any other, but mumbling may pass for it. With no prompt, its
likelihood is compared with what it would be in noise, which shows how much the sound itself has added.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from relay_local import whisper
from relay_local.runtime import Tensors
from relaycore import Audio, Setup

#: The English-only weights derail on a coarser one.
_STRIDE = 16
# `python -m benchmarks.wake --tuning` measures the effect of these. Scores are in nats.
_UNPROMPTED_WEIGHT = 0.4
#: The least score that wakes. The multilingual weights follow a prompt more readily, for the wrong word too.
_ENGLISH_THRESHOLD, _MULTILINGUAL_THRESHOLD = 0.0, 1.5
#: Every clip is brought to this peak, which nothing clips. Whisper hears a distant word better when it is loud.
_PEAK = 4.0
#: What follows a word that is called out, and not one that begins a sentence, as in "Relay race today".
_PAUSES = (",", ".", "!", "?", "<|endoftext|>")
_MOST_NAMES = 16
_NOISE = Audio(np.random.default_rng(0).normal(0, 0.03, 24_000).astype(np.float32))

#: A log probability for each phrase.
Scores = NDArray[np.float64]


class WhisperWake:
    def __init__(self, setup: Setup[whisper.Options]) -> None:
        self._decoder = whisper.open_decoder(setup)
        self._threshold = _ENGLISH_THRESHOLD if whisper.size_to_use(setup).endswith(".en") else _MULTILINGUAL_THRESHOLD
        self._priors = lru_cache(maxsize=64)(self._in_noise)

    def is_called(self, audio: Audio, phrases: Sequence[str], names: Sequence[str]) -> bool:
        if not (peak := float(np.abs(audio.samples).max(initial=0))):
            return False
        heard = self._decoder.listen(Audio(audio.samples * (_PEAK / peak)), _STRIDE)
        phrase = self._phrase_in(heard, tuple(phrases))
        return phrase is not None and not self._is_a_name(heard, phrase, phrases[0], names[:_MOST_NAMES])

    def _phrase_in(self, heard: Tensors, phrases: tuple[str, ...]) -> str | None:
        scores = _UNPROMPTED_WEIGHT * (self._called(heard, phrases) - self._priors(phrases))
        # The prompted score can only lower it, so most talk needs no second step.
        if scores.max() >= self._threshold:
            scores += self._called(heard, phrases, _prompt(phrases[:1]))
        return phrases[int(scores.argmax())] if scores.max() >= self._threshold else None

    def _is_a_name(self, heard: Tensors, phrase: str, word: str, names: Sequence[str]) -> bool:
        """Whether a member's name fits better in the wake word's place, when all of them are expected."""
        calls = [phrase, *(phrase.removesuffix(word) + name for name in names)]
        return bool(names and self._called(heard, calls, _prompt([*names, word])).argmax() > 0)

    def _in_noise(self, phrases: tuple[str, ...]) -> Scores:
        return self._any_of(self._decoder.listen(_NOISE, _STRIDE), [_spellings(phrase) for phrase in phrases])

    def _called(self, heard: Tensors, phrases: Sequence[str], prompt: str = "") -> Scores:
        """That the transcript begins with the phrase and a pause."""
        texts = [[each + pause for each in _spellings(phrase) for pause in _PAUSES] for phrase in phrases]
        return self._any_of(heard, texts, prompt)

    def _any_of(self, heard: Tensors, groups: Sequence[Sequence[str]], prompt: str = "") -> Scores:
        """For each group of texts: that the transcript begins with one of them."""
        found = iter(self._decoder.likelihoods(heard, [text for group in groups for text in group], prompt))
        return np.array([np.logaddexp.reduce([next(found).sum() for _ in group]) for group in groups], np.float64)


def _prompt(words: Sequence[str]) -> str:
    return f"Glossary: {', '.join(map(_capitalised, words))}"


def _spellings(phrase: str) -> list[str]:
    """The ways in which Whisper might write it, however it was typed."""
    titled = " ".join(map(_capitalised, phrase.split()))
    spellings = [_capitalised(phrase), titled, titled.replace(" ", ", ", 1), phrase.capitalize(), phrase.lower()]
    return list(dict.fromkeys(spellings))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
