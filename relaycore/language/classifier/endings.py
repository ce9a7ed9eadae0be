"""Whether a request is likely to end with the words that it has so far. `python -m scripts.classifier.endings` fits it.

It is a logistic model of the last few words: "…to the list" ends one, and "Can you tell…" does not.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from relaycore.errors import ConfigError
from relaycore.language.classifier.features import tokens_of
from relaycore.language.sentence import Sentence

#: The most words that are read together, and the length from which longer requests are all alike.
_CONTEXT, _LONG = 3, 8


@dataclass(frozen=True, eq=False)
class Endings:
    weights: Mapping[str, float]

    @classmethod
    def load(cls, path: Path) -> "Endings":
        try:
            with np.load(path, allow_pickle=False) as file:
                features = file["features"].tobytes().decode().split("\n")
                return cls(dict(zip(features, file["weights"].tolist(), strict=True)))
        except (OSError, EOFError, ValueError, KeyError, BadZipFile) as error:
            raise ConfigError(f"{path}: it is not a model of endings. Fit it again, or remove it") from error

    def save(self, path: Path) -> None:
        features = np.frombuffer("\n".join(self.weights).encode(), np.uint8)
        np.savez_compressed(path, features=features, weights=np.array([*self.weights.values()], np.float16))

    def log_odds(self, sentence: Sentence) -> float:
        """That it ends here, against going on. It must have a word."""
        return sum(self.weights.get(each, 0.0) for each in features_after_each_word(sentence)[-1])


def features_after_each_word(sentence: Sentence) -> list[list[str]]:
    tokens = ["^", *tokens_of(sentence)]
    return [
        [
            f"#{min(count, _LONG)}",
            # Its parts of speech stand in for a word that the model never met.
            f"<{' '.join(sorted(word.classes & {'verb', 'finite', 'gerund', 'noun'}))}>",
            *(" ".join(tokens[count - back : count + 1]) for back in range(min(_CONTEXT, count + 1))),
        ]
        for count, word in enumerate(sentence.words, 1)
    ]
