"""Fit English's classifier to the requests that people wrote, less the held-out sixth, and to the skills' examples."""

from collections.abc import Sequence
from pathlib import Path

import click

import relaycore.language
from relaycore.language.classifier.features import features_of
from relaycore.language.classifier.model import FOREIGN
from relaycore.language.sentence import Sentence
from scripts.classifier import data
from scripts.classifier.data import FOLDS, NAMES, REPEATS, REQUESTS, Case
from scripts.classifier.training import Sample, fit

_SHIPPED = Path(relaycore.language.__file__).with_name("en") / "classifier-en.npz"
_LIMITS = (0.1, 0.3, 0.45, 0.6, 0.8, 0.9)
_PATH = click.Path(exists=True, path_type=Path)


@click.command(help=__doc__)
@click.option("--requests", type=_PATH, default=REQUESTS, help="Lines of source, label and sentence.")
@click.option("--labels", type=_PATH, default=REQUESTS.parent, help="The folder of labels.json.")
@click.option("--out", type=click.Path(path_type=Path), default=_SHIPPED, help="By default, the file that ships.")
@click.option("--without-fold", type=click.IntRange(0, FOLDS - 1), help="Leave out a fold too, to test on it.")
@click.option("--cross-validate", is_flag=True, help="Write nothing, and print what each limit on the chance gives.")
def main(requests: Path, labels: Path, out: Path, without_fold: int | None, cross_validate: bool) -> None:
    language = data.english()
    theirs = sorted(each for each in data.written_by_people(requests, labels) if not each.is_held_out)
    own = sorted(data.written_for_the_house(language))
    samples = {
        each: Sample(features_of(Sentence(each.words, NAMES, language)), each.label, each.kind) for each in theirs + own
    }

    def without(fold: int | None) -> list[Sample]:
        return [samples[each] for each in [each for each in theirs if each.fold != fold] + own * REPEATS]

    if cross_validate:
        models = [fit(without(fold)) for fold in range(FOLDS)]
        scored = [(each, models[each.fold].chances(samples[each].features)) for each in theirs if each.is_scored]
        _report(scored, data.labels(labels)["changing"])
    else:
        out.parent.mkdir(parents=True, exist_ok=True)
        fit(without(without_fold)).save(out)
        click.echo(f"{out}: {out.stat().st_size:,} bytes")


def _report(scored: Sequence[tuple[Case, dict[str, float]]], changing: Sequence[str]) -> None:
    """The classifier alone, with no grammar before it and no skill after it."""
    best = [(case.kind, *max((p, kind) for kind, p in chances.items() if kind != FOREIGN)) for case, chances in scored]
    ours, foreign = [each for each in best if each[0] != FOREIGN], [each for each in best if each[0] == FOREIGN]
    click.echo(f"{len(ours)} of ours, {len(foreign)} foreign\nchance  right  wrong  foreign taken  as a change")
    for limit in _LIMITS:
        named = [kind == guess for kind, chance, guess in ours if chance >= limit]
        taken = [guess in changing for _, chance, guess in foreign if chance >= limit]
        right, wrong = named.count(True) / len(ours), named.count(False) / len(ours)
        click.echo(
            f"{limit:6} {right:6.1%} {wrong:6.1%} {len(taken) / len(foreign):14.2%} {sum(taken) / len(foreign):12.2%}"
        )


main()
