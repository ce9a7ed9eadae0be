"""Fit English's model of where requests end, to the classifier's sentences less those for testing and tuning."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click
import numpy as np

import relaycore.language
from relaycore.language.classifier.endings import Endings, features_after_each_word
from relaycore.language.sentence import Sentence
from scripts.classifier import data
from scripts.classifier.data import NAMES, REPEATS, REQUESTS

_SHIPPED = Path(relaycore.language.__file__).with_name("en") / "endings-en.npz"
#: A rarer feature is left out, and so is a lighter weight, which keeps the file small.
_RAREST, _LIGHTEST = 4, 0.05
#: Crowd workers wrote longer requests than people say. So a request counts by the square of this over its length.
_USUAL_WORDS = 6
_STEPS, _RATE, _SHRINKAGE = 300, 0.5, 1.0


def fit(sentences: Sequence[Sentence]) -> Endings:
    """Every word is an example, of an end or of none. It is logistic regression, by Adagrad."""
    places = [features_after_each_word(each) for each in sentences if len(each)]
    examples = [features for each in places for features in each]
    is_end = np.array([at == len(each) - 1 for each in places for at in range(len(each))])
    worth = np.array([(_USUAL_WORDS / max(len(each), 4)) ** 2 for each in places for _ in each])
    counts = Counter(feature for each in examples for feature in each)
    column_of = {each: at for at, each in enumerate(sorted(each for each in counts if counts[each] >= _RAREST))}
    pairs = [(row, column_of[each]) for row, features in enumerate(examples) for each in features if each in column_of]
    rows, columns = np.array(pairs).T
    weights, squares = np.zeros(len(column_of)), np.full(len(column_of), 1e-8)
    for _ in range(_STEPS):
        errors = 1 / (1 + np.exp(-np.bincount(rows, weights[columns], len(examples)))) - is_end
        slope = np.bincount(columns, (worth * errors)[rows], len(weights)) + _SHRINKAGE * weights
        squares += slope**2
        weights -= _RATE * slope / np.sqrt(squares)
    return Endings({each: weights[at] for each, at in column_of.items() if abs(weights[at]) >= _LIGHTEST})


@click.command(help=__doc__)
@click.option("--out", type=click.Path(path_type=Path), default=_SHIPPED, help="By default, the file that ships.")
def main(out: Path) -> None:
    language = data.english()
    theirs = data.written_by_people(REQUESTS, REQUESTS.parent)
    cases = sorted(each for each in theirs if not (each.is_held_out or each.is_for_tuning))
    cases += sorted(data.written_for_the_house(language)) * REPEATS
    fit([Sentence(each.words, NAMES, language) for each in cases]).save(out)
    click.echo(f"{out}: {out.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
