"""Splits the speakers three ways, so that no voice is judged by a calibration that has heard it.

The core's constants were chosen on the first two parts and on the homes in `TUNING_HOMES`. The rest is held out.
"""

from dataclasses import dataclass

from benchmarks.corpus import Reader, readers
from benchmarks.support.ears import Ears
from relaycore import Calibration
from relaycore.pipeline.calibrating import Recording, gather
from relaycore.voices.fitting import Corpus, fit

FOLDS = 3
TUNING_HOMES, HELD_OUT_HOMES = ("college", "college", "colonial"), ("old",)


@dataclass(frozen=True)
class Fold:
    cast: list[Reader]
    #: Fitted on everybody else.
    calibration: Calibration


def corpus_of(ears: Ears) -> Corpus:
    """Its speakers are numbered as in `readers`."""
    recordings = (
        Recording(number, reader.is_child, audio)
        for number, reader in enumerate(readers())
        for audio in reader.recordings()
    )
    return Corpus(**ears.remembered(f"augmented corpus {ears.model}", lambda: vars(gather(recordings, ears, ears))))


def folds(ears: Ears, tuning: bool, calibration: Calibration | None = None) -> list[Fold]:
    """If a calibration is given, none is fitted."""
    chosen = range(FOLDS - 1) if tuning else [FOLDS - 1]
    if calibration:
        return [Fold(readers()[each::FOLDS], calibration) for each in chosen]
    corpus = corpus_of(ears)
    return [Fold(readers()[each::FOLDS], fit(corpus.only(corpus.speaker % FOLDS != each))) for each in chosen]
