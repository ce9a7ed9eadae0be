"""Does a message reach the right person on the first day?"""

import runpy
from collections import Counter
from collections.abc import Sequence
from typing import Any

import anyio
import click

from benchmarks.corpus import SHARED, readers
from benchmarks.support.days import CLOSE, Spoken, days
from benchmarks.support.ears import Ears
from benchmarks.support.folds import FOLDS, HELD_OUT_HOMES, TUNING_HOMES, folds
from benchmarks.support.playing import player
from relaycore import Calibration

Scores = dict[str, Counter[str]]
#: How many times each recording is put across a room, each with a position, noise and level of its own.
_DRAWS = 2


def play(utterances: Sequence[Spoken], calibration: Calibration | None) -> list[dict[str, Any]]:
    async def run() -> list[dict[str, Any]]:
        async with player(calibration) as playing:
            return await playing.play_all(utterances)

    return anyio.run(run)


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
@click.option("--close", is_flag=True, help="Close to the microphone, with 15% of utterances in simulated noise.")
@click.option("--tuning", is_flag=True, help="Use the speakers and homes that the constants were chosen on.")
@click.option("--seed", default=1, show_default=True)
@click.option("--uncalibrated", is_flag=True, help="Use the cautious defaults.")
@click.option("--shipped", is_flag=True, help="Use the shipped calibration. That is quick, but it knows these voices.")
def main(model: str, count: int, close: bool, tuning: bool, seed: int, uncalibrated: bool, shipped: bool) -> None:
    ears, totals = Ears(model), Scores()
    places = [CLOSE] if close else TUNING_HOMES if tuning else HELD_OUT_HOMES
    for number, fold in enumerate(folds(ears, tuning, ears.calibration if shipped else None)):
        made = days(ears, fold.cast, count, places, seed * FOLDS + number, 0.15 * close, 1 if close else _DRAWS)
        utterances = [each for day in made for each in day]
        for label, counts in score(utterances, play(utterances, None if uncalibrated else fold.calibration)).items():
            totals.setdefault(label, Counter()).update(counts)
    click.echo(table(totals))


if __name__ == "__main__":
    main()
