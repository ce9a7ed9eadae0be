"""Runs Whisper on one clip of at most 30 seconds.

Whisper was trained on whole 30-second windows, and derails on shorter ones. But nearly all of a spoken request's window
is silence, whose frames differ only in their position. So here one frame stands for many, and attention counts it that
many times. `python -m benchmarks.speed` measures the effect of each constant.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from relay_local.runtime import Tensors, open_session, release_spare_memory, run, run_interruptibly
from relay_local.whisper_search import Logits, Search, Tokens, log_softmax, looped, with_guesses
from relaycore import Audio, give_way

_WINDOW_SECONDS, _FRAMES_A_SECOND = 30, 50
#: Frames of silence that are kept one by one after the clip.
_MARGIN = 50
#: Seconds of speech from which the encoder's attention is too large for the heap.
_LONG_S = 12
# Fast talk is about six tokens a second. A decoder that passes this rate is repeating itself.
_TOKENS_PER_SECOND = 10
#: Half of Whisper's context. The other half is the prompt's.
_MOST_TOKENS = 220
#: Paths in one step of the decoder. The logits of each take 0.2 MB.
_MOST_PATHS = 64
#: A step of more rows than this takes long enough to be worth interrupting.
_QUICK_ROWS = 24
#: The size of the English-only models' vocabulary.
_ENGLISH_VOCABULARY = 51864


@dataclass(frozen=True, repr=False)
class Reading:
    text: str
    #: The mean log probability of its tokens.
    score: float
    #: The probability that nobody spoke.
    silence: float
    #: Whether the decoder had to be stopped.
    is_derailed: bool
    #: The paths that the search followed, as a draft for reading much the same sound again.
    paths: Sequence[Tokens] = ()
    #: The probability that a sentence ends after its last word. None if it has no words.
    stop_chance: float | None = None


@dataclass(repr=False)
class _Past:
    """The decoder's keys and values, with a row for each token. Contexts that begin alike share their first rows."""

    tensors: Tensors
    rows: dict[Tokens, list[int]] = field(default_factory=dict)

    def add(self, context: Tokens) -> list[Tokens]:
        """Give rows to the context and to those of its beginnings that have none. Returns them, shortest first."""
        if not context or context in self.rows:
            return []
        added = self.add(context[:-1])
        self.rows[context] = [*self.rows.get(context[:-1], ()), len(self.rows)]
        return [*added, context]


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
        self._stops = [token for mark in ".?!" for token in words.encode(mark)]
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
        if audio.seconds > _LONG_S:
            release_spare_memory()
        whole = _WINDOW_SECONDS * _FRAMES_A_SECOND
        dense = min(math.ceil(audio.seconds * _FRAMES_A_SECOND) + _MARGIN, whole)
        edges = np.r_[:dense, dense:whole:stride, whole]
        counts, positions = np.diff(edges), (edges[:-1] + edges[1:]) // 2
        samples = np.pad(audio.samples, (0, len(counts) * audio.rate // _FRAMES_A_SECOND - len(audio.samples)))
        weights = {"log_counts": np.log(counts, dtype=np.float32)}
        mel = self._features(samples, padding=0)[None]
        return weights | run_interruptibly(self._encoder, weights | {"mel": mel, "positions": positions})

    def read(
        self, heard: Tensors, seconds: float, prompts: Sequence[str], drafts: Sequence[Reading] = ()
    ) -> list[Reading]:
        """One for each prompt. They are decoded side by side, since a step costs little more for having more rows.

        `drafts` are readings of the start of the same speech. Their paths are all tried at once, so that only new
        words take a step each. The search is the same with any drafts, or none.
        """
        words, most = self._words, min(10 + round(_TOKENS_PER_SECOND * seconds), _MOST_TOKENS)
        searches = {self._opening(prompt): Search(words.eot, most) for prompt in prompts}
        wanted = [(opening, Tokens()) for opening in searches]
        longest = dict.fromkeys(searches, Tokens())
        for opening, draft in zip(searches, drafts, strict=False):
            longest[opening] = max(draft.paths, key=len, default=())
            wanted += [(opening, path) for path in draft.paths if path]
        past, start = _Past(self._no_past), wanted[0][0][: -len(words.sot_sequence)]
        silence, stop_chances = None, {opening: dict[Tokens, float]() for opening in searches}
        while wanted:
            batch, wanted = wanted[:_MOST_PATHS], wanted[_MOST_PATHS:]
            contexts = [opening + path for opening, path in batch]
            logits = self._step(heard, past, [*contexts, start] if silence is None else contexts)
            if silence is None:
                silence = math.exp(log_softmax(logits[-1])[words.no_speech])
            for (opening, path), row in zip(batch, logits, strict=False):
                if not path:
                    row[[words.eot, *words.encode(" ")]] = -np.inf
                odds = log_softmax(row[: len(self._barred)] + self._barred)
                searches[opening].learn(path, odds)
                stop_chances[opening][path] = float(np.exp(odds[self._stops]).sum())
            wanted = wanted or [
                (opening, guess)
                for opening, search in searches.items()
                for path in search.advance()
                for guess in with_guesses(path, longest[opening])
            ]
        return [self._reading(search, silence or 0.0, stop_chances[each]) for each, search in searches.items()]

    def likelihoods(self, heard: Tensors, texts: Sequence[str], prompt: str = "") -> list[Logits]:
        """For each text, the log probability of each of its tokens in turn, if the transcript begins with it.

        It takes one step of the decoder, in which texts that begin alike share their first tokens.
        """
        opening = self._opening(prompt)
        paths = [(*opening, *self._words.encode(f" {text}")) for text in texts]
        contexts = list(dict.fromkeys(path[:place] for path in paths for place in range(len(opening), len(path))))
        logits = self._step(heard, _Past(self._no_past), contexts)
        odds = {
            each: log_softmax(row[: len(self._barred)] + self._barred)
            for each, row in zip(contexts, logits, strict=True)
        }
        return [
            np.array([odds[path[:place]][path[place]] for place in range(len(opening), len(path))]) for path in paths
        ]

    def _opening(self, prompt: str) -> Tokens:
        """The tokens that come before a transcript's first."""
        words = self._words
        before = (words.sot_prev, *words.encode(f" {prompt}")[-_MOST_TOKENS:]) if prompt else ()
        return (*before, *words.sot_sequence, words.no_timestamps)

    def _reading(self, search: Search, silence: float, stop_chances: Mapping[Tokens, float]) -> Reading:
        best = search.best()
        text = self._words.decode(best.tokens[: len(best.tokens) - looped(best.tokens)])
        said = best.tokens
        while said and not any(map(str.isalnum, self._words.decode(said[-1:]))):
            said = said[:-1]
        stop_chance = stop_chances.get(said) if said else None
        return Reading(text.strip(), best.score, silence, not search.has_ended(best), search.followed, stop_chance)

    def _step(self, heard: Tensors, past: _Past, contexts: Sequence[Tokens]) -> Logits:
        """The logits of what follows each context. None of them may be in `past`, to which they are added."""
        give_way()
        first = len(past.rows)
        added = [each for context in contexts for each in past.add(context)]
        mask = np.full((len(added), len(past.rows)), -np.inf, np.float32)
        for line, context in zip(mask, added, strict=True):
            line[past.rows[context]] = 0
        given = {
            "tokens": np.array([each[-1] for each in added]),
            "positions": np.array([len(each) - 1 for each in added]),
            "wanted": np.array([past.rows[each][-1] - first for each in contexts]),
            "mask": mask,
        }
        results = (run_interruptibly if len(added) > _QUICK_ROWS else run)(self._decoder, heard | past.tensors | given)
        logits = results.pop("logits")
        past.tensors = {f"past_{name}": each for name, each in results.items()}
        return logits
