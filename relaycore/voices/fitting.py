"""Makes a speaker model's calibration from voiceprints whose speakers are known."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from relaycore.calibration import Array, Calibration, clarity_terms, odds_terms, unit
from relaycore.errors import BadInput
from relaycore.voices.clusters import pooled, worth

_FOLDS = 4
_FEWEST_SPEAKERS, _FEWEST_RECORDINGS = 12, 4
#: Different-speaker trials use the closest this share of the other speakers: a family sounds alike.
_ALIKE_SHARE = 0.25


@dataclass(frozen=True)
class Corpus:
    """One row for each voiceprint. Variants of one recording share a `recording`."""

    prints: Array
    seconds: Array
    speaker: NDArray[np.int_]
    recording: NDArray[np.int_]
    is_child: NDArray[np.bool_]

    def only(self, rows: NDArray[np.bool_]) -> "Corpus":
        return Corpus(*(column[rows] for column in vars(self).values()))


def require_enough(recordings_by_speaker: Sequence[int]) -> None:
    usable = sum(count >= _FEWEST_RECORDINGS for count in recordings_by_speaker)
    if usable < _FEWEST_SPEAKERS:
        raise BadInput(
            f"a calibration needs {_FEWEST_SPEAKERS} speakers with {_FEWEST_RECORDINGS} recordings of speech each, "
            f"and there are {usable}"
        )


def fit(corpus: Corpus) -> Calibration:
    """Fit a calibration. Its odds are fitted on held-out speakers, since every speaker in a home will be new to it."""
    counts = {each: len(set(corpus.recording[corpus.speaker == each])) for each in np.unique(corpus.speaker)}
    require_enough(list(counts.values()))
    corpus = corpus.only(np.array([counts[each] >= _FEWEST_RECORDINGS for each in corpus.speaker]))
    random = np.random.default_rng(0)
    fold = np.unique(corpus.speaker, return_inverse=True)[1] % _FOLDS
    held_out = [(_fit_space(corpus.only(fold != each)), corpus.only(fold == each)) for each in range(_FOLDS)]
    closeness = np.zeros(len(fold))
    for each, (space, part) in enumerate(held_out):
        closeness[fold == each] = _closeness_to_own_voice(part, space)
    trials = [trial for space, part in held_out for trial in _trials(part, space, random)]
    cosine, expected, same = np.array(trials).T
    space = _fit_space(corpus, closeness)
    # The penalty keeps the odds modest when a small corpus happens to separate perfectly.
    odds = _logistic(np.column_stack(odds_terms(cosine, expected)), same, penalty=0.01)
    space = replace(space, odds_weights=odds, youth_weights=_fit_youth(corpus, space))
    return replace(space, error_rate=np.array(np.mean((space.log_odds(cosine, expected) > 0) != same)))


def _fit_youth(corpus: Corpus, space: Calibration) -> Array:
    terms = np.column_stack([space.project(corpus.prints), np.ones(len(corpus.prints))])
    if min(len(set(corpus.speaker[corpus.is_child == each])) for each in (True, False)) < _FEWEST_SPEAKERS:
        return np.zeros(terms.shape[1])
    # A speaker's recordings are far from independent, so the penalty is a stiff one.
    return _logistic(terms, corpus.is_child.astype(float), penalty=len(terms) / 2000)


def _fit_space(corpus: Corpus, closeness: Array | None = None) -> Calibration:
    prints = unit(corpus.prints)
    speakers, rows = np.unique(corpus.speaker, return_inverse=True)
    means = np.array([prints[corpus.speaker == each].mean(axis=0) for each in speakers])[rows]
    # Some between-speaker variance is included, so that age and gender do not dominate the cosine.
    variances, axes = np.linalg.eigh(np.cov((prints - means).T) + 0.3 * np.cov(means.T))
    whitening = axes / np.sqrt(variances / variances.mean() + 1)
    space = Calibration(prints.mean(axis=0), whitening, *[np.zeros(0)] * 4)
    terms = clarity_terms(corpus.prints, corpus.seconds)
    target = _closeness_to_own_voice(corpus, space) if closeness is None else closeness
    ridge = np.diag([0, 0, *[len(terms) / 1000] * prints.shape[1]])
    return replace(space, clarity_weights=np.linalg.solve(terms.T @ terms + ridge, terms.T @ target))


def _closeness_to_own_voice(corpus: Corpus, space: Calibration) -> Array:
    points = space.project(corpus.prints)
    others = (corpus.speaker[:, None] == corpus.speaker) & (corpus.recording[:, None] != corpus.recording)
    return np.asarray((points * unit(others.astype(np.float32) @ points)).sum(axis=1))


def _trials(corpus: Corpus, space: Calibration, random: np.random.Generator) -> Iterator[tuple[float, ...]]:
    """Groups of utterances compared as the clustering compares them: (cosine, expected, same speaker)."""
    points, weights = space.project(corpus.prints), worth(space.clarity(corpus.prints, corpus.seconds))
    rows = [np.flatnonzero(corpus.speaker == each) for each in np.unique(corpus.speaker)]
    voices = unit(np.array([points[each].mean(axis=0) for each in rows]))
    alike = np.argsort(-voices @ voices.T, axis=1)[:, 1 : 1 + max(1, round(_ALIKE_SHARE * len(rows)))]

    def draw(among: NDArray[np.int_], sizes: list[int]) -> NDArray[np.int_]:
        shuffled = random.permutation(among)
        distinct = shuffled[np.sort(np.unique(corpus.recording[shuffled], return_index=True)[1])]
        return distinct[: min(random.choice(sizes), max(1, len(distinct) - 1))]

    for speaker, own in enumerate(rows):
        for _ in range(100):
            group = draw(own, [1, 1, 2, 3, 5, 8, 12])
            unheard = own[~np.isin(corpus.recording[own], corpus.recording[group])]
            for same, among in ((True, unheard), (False, rows[random.choice(alike[speaker])])):
                pair = [group, draw(among, [1, 1, 1, 1, 2, 4])]
                sums = np.array([weights[each] @ points[each] for each in pair])
                first, second = pooled(np.array([weights[each].sum() for each in pair]))
                yield float(np.prod(unit(sums), axis=0).sum()), float(first * second), same


def _logistic(terms: Array, is_true: Array, penalty: float) -> Array:
    def loss(weights: Array) -> tuple[float, Array]:
        logits = terms @ weights
        value = (np.logaddexp(0, logits) - is_true * logits).sum() + penalty / 2 * weights @ weights
        return value, terms.T @ (special.expit(logits) - is_true) + penalty * weights

    return np.asarray(optimize.minimize(loss, np.zeros(terms.shape[1]), jac=True).x)
