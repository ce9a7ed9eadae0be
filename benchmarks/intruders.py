"""In a home whose four voices are known, who else is taken for a member?"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

import click
import numpy as np

from benchmarks.corpus import Reader
from benchmarks.households import play
from benchmarks.support.days import Spoken, hear
from benchmarks.support.ears import Ears
from benchmarks.support.folds import Fold, folds
from relaycore import Audio

_NAMES = ("Ada", "Bruno", "Chidi", "Dara")
_ASKS = "What time is it?"
ALONE = "a member alone"


def trials(cast: Sequence[Reader], chance: random.Random) -> Iterator[tuple[str, str, Audio]]:
    """Each utterance's kind, words and audio. No recording is heard twice."""
    *members, stranger = (
        [clip.between(0, 4) for clip in chance.sample(reader.recordings(), len(reader.spans))]
        for reader in chance.sample(cast, 5)
    )
    for name, member in zip(_NAMES, members, strict=True):
        yield from (("", words, member.pop()) for words in [f"Hi, it's {name}.", *[_ASKS] * 7])
    for name, member, other in zip(_NAMES, members, members[1:] + members[:1], strict=True):
        yield ALONE, _ASKS, member.pop()
        yield "a stranger who gives a member's name", f"Hi, it's {name}.", stranger.pop()
        yield "a member, then another", _ASKS, Audio.join([_level(member.pop()), _level(other.pop())])
        yield "a member, then a stranger", _ASKS, Audio.join([_level(member.pop()), _level(stranger.pop())])
        yield "two members at once", _ASKS, _at_once(member.pop(), other.pop())
        yield "a member and a stranger at once", _ASKS, _at_once(member.pop(), stranger.pop())
    yield from ((f"{ALONE}, after all those", _ASKS, member.pop()) for member in members)


def _level(audio: Audio) -> Audio:
    return Audio(audio.samples * 0.05 / audio.samples.std())


def _at_once(first: Audio, second: Audio) -> Audio:
    length = min(len(first.samples), len(second.samples))
    return Audio(np.add(_level(first).samples[:length], _level(second).samples[:length]))


def confirmed(ears: Ears, fold: Fold, homes: int) -> Counter[tuple[str, bool]]:
    """How often each kind of utterance was confirmed as anybody, and how often not."""
    start, utterances = datetime(2027, 3, 2, tzinfo=UTC), []
    for home in range(homes):
        for number, (kind, words, audio) in enumerate(trials(fold.cast, random.Random(home))):
            at = (start + timedelta(minutes=5 * number)).isoformat()
            line = {"household": str(home), "at": at, "text": words, "overheard": False}
            utterances.append(Spoken(line, {"kind": kind}, *hear(ears, audio)))
    results = zip(utterances, play(utterances, fold.calibration), strict=True)
    return Counter((each.truth["kind"], bool(result["speaker"]["name"])) for each, result in results)


@click.command()
@click.option("--model", default="campplus", show_default=True)
@click.option("--homes", default=20, show_default=True, help="In each fold.")
def main(model: str, homes: int) -> None:
    ears = Ears(model)
    counts = sum((confirmed(ears, fold, homes) for fold in folds(ears)), Counter[tuple[str, bool]]())
    for kind in dict.fromkeys(kind for kind, _ in counts if kind):
        click.echo(f"{kind:40}confirmed {counts[kind, True]:4} of {counts[kind, True] + counts[kind, False]}")


if __name__ == "__main__":
    main()
