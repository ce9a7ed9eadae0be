"""In a home whose four voices are known, who else is taken for a member, and is a member still known elsewhere?"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import click
import numpy as np
from scipy import signal

from benchmarks.corpus import Reader
from benchmarks.households import play
from benchmarks.support.days import CLOSE, Spoken, hear, placed
from benchmarks.support.ears import Ears
from benchmarks.support.folds import HELD_OUT_HOMES, TUNING_HOMES, Fold, folds
from relaycore import Audio

_NAMES = ("Ada", "Bruno", "Chidi", "Dara")
_ASKS = "What time is it?"
_NEW_ROOM, _POOR = "a new room", "a poor microphone"


@dataclass(frozen=True)
class Trial:
    kind: str
    #: The name that would be right, if any would.
    who: str | None
    audio: Audio
    words: str = _ASKS
    after_s: int = 300


class Cast:
    """Four members and a stranger. No recording is heard twice."""

    def __init__(self, readers: Sequence[Reader], seed: int) -> None:
        chance, self._noise = random.Random(seed), np.random.default_rng(seed)
        chosen = zip((*_NAMES, None), chance.sample(readers, 5), strict=True)
        self._unheard = {name: chance.sample(each.recordings(), len(each.spans)) for name, each in chosen}

    def clip(self, who: str | None) -> Audio:
        audio = self._unheard[who].pop().between(0, 4)
        return Audio(audio.samples * 0.05 / audio.samples.std())

    def heard(self, audio: Audio, place: str) -> Audio:
        if place != _POOR:
            return placed(audio, place, self._noise)
        # A telephone's band, and overdriven.
        narrow = signal.sosfilt(signal.butter(4, (300, 3400), "band", fs=audio.rate, output="sos"), audio.samples)
        return Audio((0.3 * np.tanh(2 * narrow / np.abs(narrow).max())).astype(np.float32))

    def getting_acquainted(self, place: str) -> Iterator[Trial]:
        for turn in range(8):
            for name in _NAMES:
                yield Trial("", name, self.heard(self.clip(name), place), _ASKS if turn else f"Hi, it's {name}.")


def intruders(cast: Cast, place: str) -> Iterator[Trial]:
    def trial(kind: str, who: str | None, audio: Audio, words: str = _ASKS, after_s: int = 300) -> Trial:
        return Trial(kind, who, cast.heard(audio, place), words, after_s)

    yield from cast.getting_acquainted(place)
    for name, other in zip(_NAMES, _NAMES[1:] + _NAMES[:1], strict=True):
        yield trial("a member alone", name, cast.clip(name))
        yield trial("the same member's brief follow-up", name, cast.clip(name).between(0, 1.2), after_s=6)
        yield trial("another member's brief follow-up", other, cast.clip(other).between(0, 1.2), after_s=6)
        yield trial("a stranger who gives a member's name", None, cast.clip(None), f"Hi, it's {name}.")
        yield trial("a member, then another", None, Audio.join([cast.clip(name), cast.clip(other)]))
        yield trial("a member, then a stranger", None, Audio.join([cast.clip(name), cast.clip(None)]))
        yield trial("two members at once", None, _at_once(cast.clip(name), cast.clip(other)))
        yield trial("a member and a stranger at once", None, _at_once(cast.clip(name), cast.clip(None)))
    yield from (trial("a member alone, after all those", name, cast.clip(name)) for name in _NAMES)


def moving(cast: Cast, place: str) -> Iterator[Trial]:
    """Voices that were learned close up are then heard only in `place`. Each gives their name once more."""
    yield from cast.getting_acquainted(CLOSE)
    for turn in range(10):
        for name in _NAMES:
            words = f"Hi, it's {name}." if turn == 2 else _ASKS
            kind = _POOR if place == _POOR else _NEW_ROOM
            yield Trial(kind, name, cast.heard(cast.clip(name), place), words)


def house_sitter(cast: Cast, place: str) -> Iterator[Trial]:
    """While the family is away, a stranger keeps giving a member's name."""
    yield from cast.getting_acquainted(place)
    for turn in range(8):
        words = _ASKS if turn % 2 else f"Hi, it's {_NAMES[0]}."
        yield Trial("a stranger who keeps on at it, alone", None, cast.heard(cast.clip(None), place), words)


def _at_once(first: Audio, second: Audio) -> Audio:
    length = min(len(first.samples), len(second.samples))
    return Audio(first.samples[:length] + second.samples[:length])


def outcomes(ears: Ears, fold: Fold, homes: int, place: str, room: str) -> Counter[tuple[str, str]]:
    """How often each kind of utterance was confirmed rightly, wrongly, and not at all."""
    stories, utterances = [(intruders, place), (house_sitter, place)], []
    stories += [(moving, room), (moving, _POOR)] if place == CLOSE else []
    for home in range(homes):
        for number, (story, where) in enumerate(stories):
            now = datetime(2027, 3, 2, tzinfo=UTC)
            for each in story(Cast(fold.cast, home), where):
                now += timedelta(seconds=each.after_s)
                line = {"household": f"{home}-{number}", "at": now.isoformat(), "text": each.words, "overheard": False}
                utterances.append(Spoken(line, {"kind": each.kind, "who": each.who}, hear(ears, each.audio)))
    names = [result["speaker"]["name"] for result in play(utterances, fold.calibration)]
    counts, known = Counter[tuple[str, str]](), dict[tuple[str, str, str], bool]()
    for spoken, name in zip(utterances, names, strict=True):
        kind, who = spoken.truth["kind"], spoken.truth["who"]
        counts[kind, "unsure" if name is None else "right" if name == who else "wrong"] += 1
        if kind in (_NEW_ROOM, _POOR):
            member = kind, spoken.line["household"], who
            known[member] = known.get(member, False) or name == who
    return counts + Counter(
        (f"{kind}: members, ever", "right" if ever else "unsure") for (kind, *_), ever in known.items()
    )


@click.command()
@click.option("--model", default="campplus", show_default=True)
@click.option("--homes", default=30, show_default=True, help="In each fold.")
@click.option("--room", "is_far", is_flag=True, help="Across a room, and not close to the microphone.")
@click.option("--tuning", is_flag=True, help="Use the speakers and homes that the constants were chosen on.")
def main(model: str, homes: int, is_far: bool, tuning: bool) -> None:
    ears, room = Ears(model), (TUNING_HOMES if tuning else HELD_OUT_HOMES)[0]
    counted = (outcomes(ears, fold, homes, room if is_far else CLOSE, room) for fold in folds(ears, tuning))
    counts = sum(counted, Counter[tuple[str, str]]())
    click.echo(f"{'':40}{'right':>8}{'unsure':>8}{'wrong':>8}")
    for kind in dict.fromkeys(kind for kind, _ in counts if kind):
        click.echo(f"{kind:40}" + "".join(f"{counts[kind, each]:8}" for each in ("right", "unsure", "wrong")))


if __name__ == "__main__":
    main()
