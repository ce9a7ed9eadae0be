"""Does a message reach the right person on the first day?"""

import itertools
import runpy
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import anyio
import click
import numpy as np

from benchmarks.corpus import SHARED, readers
from benchmarks.support.days import Spoken, days
from benchmarks.support.ears import Ears
from benchmarks.support.folds import FOLDS, corpus_of, folds
from benchmarks.support.playing import player
from relaycore import Calibration
from relaycore.calibration import unit

Scores = dict[str, Counter[str]]


def play(utterances: Sequence[Spoken], calibration: Calibration | None) -> list[dict[str, Any]]:
    async def run() -> list[dict[str, Any]]:
        async with player(calibration) as playing:
            return await playing.play_all(utterances)

    return anyio.run(run)


def coloured(utterances: Sequence[Spoken], ears: Ears, strength: float) -> list[Spoken]:
    """Stands for an accent and a microphone: all of a home's prints take on what sets one outsider's voice apart."""
    corpus = corpus_of(ears)
    prints = unit(corpus.prints)
    cast = {each.truth["voice"] for each in utterances}
    outsiders = [number for number, reader in enumerate(readers()) if reader.id not in cast]
    marks = [strength * (prints[corpus.speaker == each].mean(axis=0) - prints.mean(axis=0)) for each in outsiders]
    mark_of = dict(zip(dict.fromkeys(each.line["household"] for each in utterances), itertools.cycle(marks)))

    def colour(each: Spoken) -> Spoken:
        if each.vector is None:
            return each
        vector, *parts = unit(np.array([each.vector, *each.parts])) + mark_of[each.line["household"]]
        return replace(each, vector=vector, parts=tuple(parts))

    return [colour(each) for each in utterances]


def score(utterances: Sequence[Spoken], results: list[dict[str, Any]]) -> Scores:
    """By kind of household, and again by whether a message is for a child or an adult."""
    scorer = runpy.run_path(str(SHARED / "households" / "score.py"))["score"]
    truths = [each.truth for each in utterances]
    children = {reader.id for reader in readers() if reader.is_child}
    is_child = {(truth["household"], truth["who"]): truth["voice"] in children for truth in truths}
    scores: Scores = dict(scorer(truths, results))
    for label, wanted in (("to adults", False), ("to children", True)):
        chosen = [
            truth
            if truth["message"] and is_child.get((truth["household"], truth["message"]["to"]), False) == wanted
            else truth | {"message": None}
            for truth in truths
        ]
        scores[label] = sum(scorer(chosen, results).values(), Counter())
        del scores[label]["misnamed"]
    return scores


def table(scores: Scores) -> str:
    rows = [f"{'':12}{'messages':>10}{'delivered':>11}{'misdelivered':>14}{'misnamed':>20}"]
    for label, counts in scores.items():
        misnamed = "" if label.startswith("to ") else f"{counts['misnamed']} of {counts['named']}"
        delivered = counts["delivered"] / max(counts["deliverable"], 1)
        rows.append(f"{label:12}{counts['messages']:10}{delivered:11.1%}{counts['misdelivered']:14}{misnamed:>20}")
    return "\n".join(rows)


@click.command()
@click.option("--model", default="campplus", show_default=True)
@click.option("--days", "count", default=50, show_default=True, help="Days of each kind of household, in each fold.")
@click.option("--noisy", default=0.15, show_default=True, help="The share of utterances in a noisy room.")
@click.option("--foreign", default=0.0, help="How far each home's sound is from the calibration's. 1 is a whole voice.")
@click.option("--seed", default=1, show_default=True)
@click.option("--uncalibrated", is_flag=True, help="Use the cautious defaults.")
def main(model: str, count: int, noisy: float, foreign: float, seed: int, uncalibrated: bool) -> None:
    ears, totals = Ears(model), Scores()
    for number, fold in enumerate(folds(ears)):
        utterances = days(ears, fold.cast, count, noisy, seed * FOLDS + number)
        utterances = coloured(utterances, ears, foreign) if foreign else utterances
        for label, counts in score(utterances, play(utterances, None if uncalibrated else fold.calibration)).items():
            totals.setdefault(label, Counter()).update(counts)
    click.echo(table(totals))


if __name__ == "__main__":
    main()
