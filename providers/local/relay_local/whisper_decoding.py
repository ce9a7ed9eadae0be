"""Runs Whisper on one clip of at most 30 seconds.

Whisper was trained on whole 30-second windows, and derails on shorter ones. But nearly all of a spoken request's window
is silence, whose frames differ only in their position. So here one frame stands for many, and attention counts it that
many times. `python -m benchmarks.speed` measures the effect of each constant.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from relay_local.runtime import open_session
from relay_local.whisper_search import Guess, Logits, Search, log_softmax, looped
from relaycore import Audio, give_way

_WINDOW_SECONDS, _FRAMES_A_SECOND = 30, 50
#: Frames of silence that are kept one by one after the clip.
_MARGIN = 50
# Fast talk is about six tokens a second. A decoder that passes this rate is repeating itself.
_TOKENS_PER_SECOND = 10
#: Half of Whisper's context. The other half is the prompt's.
_MOST_TOKENS = 220
#: The size of the English-only models' vocabulary.
_ENGLISH_VOCABULARY = 51864

Tensors = dict[str, NDArray[Any]]


@dataclass(frozen=True, repr=False)
class Reading:
    text: str
    #: The mean log probability of its tokens.
    score: float
    #: The probability that nobody spoke.
    silence: float
    #: Whether the decoder had to be stopped.
    is_derailed: bool


class Decoder:
    def __init__(self, folder: Path, language: str) -> None:
        import tokenizers
        from faster_whisper.feature_extractor import FeatureExtractor
        from faster_whisper.tokenizer import Tokenizer

        shape = json.loads((folder / "config.json").read_bytes())
        self._encoder, self._decoder = open_session(folder / "encoder.onnx"), open_session(folder / "decoder.onnx")
        self._features = FeatureExtractor(shape["num_mel_bins"])
        vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        is_multilingual = shape["vocab_size"] > _ENGLISH_VOCABULARY
        self._words = words = Tokenizer(vocabulary, is_multilingual, task="transcribe", language=language)
        #: Added to the logits of the words and of the end. What comes after the end is never chosen.
        self._barred = np.zeros(words.eot + 1, np.float32)
        self._barred[list(words.non_speech_tokens)] = -np.inf
        heads = shape["decoder_attention_heads"]
        self._no_past = {
            f"past_{part}_{layer}": np.zeros(size, np.float32)
            for layer in range(shape["decoder_layers"])
            for part, size in [
                ("keys", (heads, shape["d_model"] // heads, 0)),
                ("values", (heads, 0, shape["d_model"] // heads)),
            ]
        }

    def listen(self, audio: Audio, stride: int) -> Tensors:
        """`stride` is how many frames of the later silence each frame stands for."""
        whole = _WINDOW_SECONDS * _FRAMES_A_SECOND
        dense = min(math.ceil(audio.seconds * _FRAMES_A_SECOND) + _MARGIN, whole)
        edges = np.r_[:dense, dense:whole:stride, whole]
        counts, positions = np.diff(edges), (edges[:-1] + edges[1:]) // 2
        samples = np.pad(audio.samples, (0, len(counts) * audio.rate // _FRAMES_A_SECOND - len(audio.samples)))
        weights = {"log_counts": np.log(counts, dtype=np.float32)}
        mel = self._features(samples, padding=0)[None]
        return weights | _run(self._encoder, weights | {"mel": mel, "positions": positions})

    def read(self, heard: Tensors, seconds: float, prompts: Sequence[str]) -> list[Reading]:
        """One for each prompt. They are decoded side by side, since a step costs little more for having more rows."""
        words, most = self._words, min(10 + round(_TOKENS_PER_SECOND * seconds), _MOST_TOKENS)
        tokens, rows, searches = list[int](), list[tuple[int, ...]](), list[Search]()
        for prompt in prompts:
            first = len(tokens)
            tokens += self._opening(prompt)
            rows += [tuple(range(first, row + 1)) for row in range(first, len(tokens))]
            searches.append(Search(rows[-1], words.eot, most))
        lasts = [search.open[0].rows[-1] for search in searches]
        logits, past = self._step(heard, self._no_past, tokens, rows, [*lasts, lasts[0] - len(words.sot_sequence)])
        silence = math.exp(log_softmax(logits[-1])[words.no_speech])
        logits[:, [words.eot, *words.encode(" ")]] = -np.inf
        while True:
            allowed, paths = iter(logits[:, : len(self._barred)] + self._barred), list[Guess]()
            for search in searches:
                search.advance(list(islice(allowed, len(search.open))), rows[-1][-1] + 1 + len(paths))
                paths += search.open
            if not paths:
                return [self._reading(search, silence) for search in searches]
            tokens, rows = [path.tokens[-1] for path in paths], [path.rows for path in paths]
            logits, past = self._step(heard, past, tokens, rows, range(len(paths)))

    def likelihoods(self, heard: Tensors, texts: Sequence[str], prompt: str = "") -> list[Logits]:
        """For each text, the log probability of each of its tokens in turn, if the transcript begins with it.

        It takes one step of the decoder, in which texts that begin alike share their first tokens.
        """
        opening = self._opening(prompt)
        paths = [(*opening, *self._words.encode(f" {text}")) for text in texts]
        contexts = dict.fromkeys(path[:length] for path in paths for length in range(1, len(path)))
        row_of = {context: row for row, context in enumerate(contexts)}
        rows = [tuple(row_of[each[:length]] for length in range(1, len(each) + 1)) for each in contexts]
        wanted = range(len(opening) - 1, len(rows))
        logits, _ = self._step(heard, self._no_past, [each[-1] for each in contexts], rows, wanted)
        odds = dict(zip(wanted, map(log_softmax, logits[:, : len(self._barred)] + self._barred), strict=True))
        return [
            np.array([odds[row_of[path[:place]]][path[place]] for place in range(len(opening), len(path))])
            for path in paths
        ]

    def _opening(self, prompt: str) -> tuple[int, ...]:
        """The tokens that come before a transcript's first."""
        words = self._words
        before = (words.sot_prev, *words.encode(f" {prompt}")[-_MOST_TOKENS:]) if prompt else ()
        return (*before, *words.sot_sequence, words.no_timestamps)

    def _reading(self, search: Search, silence: float) -> Reading:
        best = search.best()
        text = self._words.decode(best.tokens[: len(best.tokens) - looped(best.tokens)])
        return Reading(text.strip(), best.score, silence, not search.has_ended(best))

    def _step(
        self, heard: Tensors, past: Tensors, tokens: list[int], rows: list[tuple[int, ...]], wanted: Sequence[int]
    ) -> tuple[Logits, Tensors]:
        """Each token sees its `rows`, the last of which is its own. Gives the logits of the `wanted`, and the past."""
        mask = np.full((len(tokens), rows[-1][-1] + 1), -np.inf, np.float32)
        for line, seen in zip(mask, rows, strict=True):
            line[list(seen)] = 0
        given = {"tokens": tokens, "positions": [len(each) - 1 for each in rows], "wanted": wanted, "mask": mask}
        results = _run(self._decoder, heard | past | {name: np.asarray(each) for name, each in given.items()})
        return results.pop("logits"), {f"past_{name}": each for name, each in results.items()}


def _run(session: Any, inputs: Tensors) -> Tensors:
    give_way()
    names = [each.name for each in session.get_outputs()]
    return dict(zip(names, session.run(names, inputs), strict=True))
