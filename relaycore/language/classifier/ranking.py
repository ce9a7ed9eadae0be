"""Which kinds of request some words may be, and how far each guess can be trusted."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property

from relaycore.language.classifier.examples import Examples
from relaycore.language.classifier.features import MOST_WORDS, features_of
from relaycore.language.classifier.model import Model
from relaycore.language.pack import Language
from relaycore.language.sentence import Sentence


class Confidence(IntEnum):
    #: Only enough to suggest an example.
    FAINT = 1
    UNSURE = 2
    SURE = 3


#: The least chance, by the model, for each. `python -m scripts.classifier --cross-validate` shows their effect.
CHANCES = {Confidence.SURE: 0.8, Confidence.UNSURE: 0.45, Confidence.FAINT: 0.1}
#: The least likeness to a kind's examples.
LIKENESSES = {Confidence.SURE: 0.45, Confidence.UNSURE: 0.22, Confidence.FAINT: 0.18}

_load = cache(Model.load)


@dataclass(frozen=True)
class Candidate:
    kind: str
    confidence: Confidence
    #: Whether it comes from the model, and not from a likeness to a few examples.
    is_fitted: bool


class Classifier:
    """For the kinds of the skills that run. It names no other."""

    def __init__(self, language: Language, kinds: Collection[str]) -> None:
        self._language, self._kinds = language, kinds

    def candidates(self, sentence: Sentence) -> list[Candidate]:
        """The likeliest first."""
        if not 0 < len(sentence) <= MOST_WORDS:
            return []
        features = features_of(sentence)
        by_example = self._graded(self._examples.likeness(features), is_fitted=False)
        by_model = self._graded(self._model.chances(features), is_fitted=True) if self._model else []
        # On a tie the examples win, since the model knows nothing of their kinds.
        return sorted([*by_example, *by_model], key=lambda each: -each.confidence)

    def _graded(self, scores: dict[str, float], is_fitted: bool) -> list[Candidate]:
        limits = CHANCES if is_fitted else LIKENESSES
        least = limits[Confidence.FAINT]
        likely = sorted((kind for kind in self._kinds if scores.get(kind, 0) >= least), key=lambda kind: -scores[kind])
        grades = (max(grade for grade in limits if scores[kind] >= limits[grade]) for kind in likely)
        return [Candidate(kind, grade, is_fitted) for kind, grade in zip(likely, grades, strict=True)]

    @cached_property
    def _model(self) -> Model | None:
        return _load(self._language.classifier) if self._language.classifier else None

    @cached_property
    def _examples(self) -> Examples:
        fitted = self._model.kinds if self._model else ()
        by_kind = {
            kind: [features_of(Sentence(each, (), self._language)) for each in examples]
            for kind, examples in self._language.examples.items()
            if kind in self._kinds and kind not in fitted
        }
        return Examples(by_kind, self._model.rarity_of if self._model else None)
