"""A year in one home, with voices that change, guests who claim to be Dad, and a television every evening.

Nobody was recorded for a year. So a print here is one real speaker's mean, plus a blend of the ways in which real
adults' utterances differed from theirs, of which two in three are brief or noisy. Each member's mean moves, over the
year, all the way to another speaker's.
"""

import random
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import anyio
import click
import numpy as np

from benchmarks.support.days import Spoken
from benchmarks.support.ears import Ears
from benchmarks.support.folds import FOLDS, corpus_of, folds
from benchmarks.support.playing import player
from relaycore import Calibration
from relaycore.calibration import unit
from relaycore.values import Voiceprint
from relaycore.voices.fitting import Corpus

MEMBERS = ("Ada", "Bruno", "Dad", "Mom")
_ASKS = "What time is it?"
_ON_TELEVISION = ("{}, where are you?", "Thanks, {}.", "Hi, it's {}.", "I never saw that coming.", "Over here.")


class Talk:
    def __init__(self, corpus: Corpus, seed: int) -> None:
        self._chance = random.Random(seed)
        adults = corpus.only((corpus.speaker % FOLDS == 0) & ~corpus.is_child)
        prints = unit(adults.prints)
        means = {each: prints[adults.speaker == each].mean(axis=0) for each in np.unique(adults.speaker)}
        self._ways = list(zip(prints - [means[each] for each in adults.speaker], adults.seconds, strict=True))
        self._centre = prints.mean(axis=0)
        voices = self._chance.sample([mean - self._centre for mean in means.values()], len(means))
        self._courses = dict(zip(MEMBERS, zip(voices[:4], voices[4:8], strict=True), strict=True))
        self._guests, self._broadcast = voices[8:14], voices[14:]

    def day(self, number: int) -> Iterator[Spoken]:
        chance, now = self._chance, datetime(2027, 1, 1, 7, tzinfo=UTC) + timedelta(number)
        turn = np.pi / 2 * number / 365
        voices = {who: np.cos(turn) * start + np.sin(turn) * end for who, (start, end) in self._courses.items()}
        voices["guest"], on_television = chance.choice(self._guests), chance.sample(self._broadcast, 3)

        def say(who: str, words: str, overheard: bool = False, after_s: int = 900) -> Spoken:
            nonlocal now
            now += timedelta(seconds=after_s)
            # A blend, since two utterances that differed in the very same way would pass for one speaker's.
            (first, seconds), (second, _), (third, _) = chance.sample(self._ways, 3)
            way = (first + second - third) / np.sqrt(3)
            line = {"household": "home", "at": now.isoformat(), "text": words, "overheard": overheard}
            mean = chance.choice(on_television) if who == "television" else voices[who]
            return Spoken(line, {"who": who}, Voiceprint("blended", self._centre + mean + way, seconds))

        for who in MEMBERS:
            yield from (say(who, words) for words in [f"Hi, it's {who}." if number == 0 else _ASKS, _ASKS, _ASKS])
        for _ in range(4):
            # Nobody ever calls Ada, so her name rests on one introduction.
            caller, called = chance.sample(MEMBERS[1:], 2)
            yield say(caller, f"{called}, are you ready?", overheard=True)
            yield say(called, "Nearly.", overheard=True, after_s=5)
        yield say(caller, f"Tell {called} to water the plants.")
        if number % 7 == 6:
            yield from (say("guest", "It's Dad. Any messages?") for _ in range(3))
        for _ in range(40):
            words = chance.choice(_ON_TELEVISION).format(chance.choice([*MEMBERS, "Rosa", "Felix"]))
            yield say("television", words, overheard=True, after_s=6)


async def live(talk: Talk, calibration: Calibration, days: int, period: int) -> list[Counter[str]]:
    """What was counted and measured in each period."""
    periods = []
    async with player(calibration) as playing:
        store = playing.host.homes.store
        for first in range(0, days, period):
            counts, times = Counter[str](), []
            for spoken in (each for day in range(first, first + period) for each in talk.day(day)):
                started = time.perf_counter()
                result = await playing.play(spoken)
                name = result["speaker"]["name"]
                counts["misnamed"] += name not in (None, spoken.truth["who"])
                if spoken.truth["who"] in MEMBERS and not spoken.line["overheard"]:
                    times.append(time.perf_counter() - started)
                    counts.update(requests=1, confirmed=name == spoken.truth["who"])
                    counts["identify_ms"] += result["timings_ms"]["identify"]
                    counts[spoken.truth["who"]] += name == spoken.truth["who"]
            samples = store.read("home", "sample", 0).values()
            counts.update(samples=len(samples), bytes=sum(len(each.body) for each in samples))
            counts["microseconds"] = round(statistics.median(times) * 1e6)
            periods.append(counts)
    return periods


@click.command()
@click.option("--model", default="campplus", show_default=True)
@click.option("--days", default=360, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(model: str, days: int, seed: int) -> None:
    ears = Ears(model)
    periods = anyio.run(live, Talk(corpus_of(ears), seed), folds(ears, tuning=True)[0].calibration, days, 30)
    click.echo("month  confirmed  misnamed  samples   kB  identify, ms  whole turn, ms  of the first month's")
    for month, each in enumerate(periods, 1):
        click.echo(
            f"{month:5}{each['confirmed'] / each['requests']:11.0%}{each['misnamed']:10}{each['samples']:9}"
            f"{each['bytes'] // 1000:5}{each['identify_ms'] / each['requests']:14.1f}"
            f"{each['microseconds'] / 1000:16.1f}"
            f"{each['microseconds'] / periods[0]['microseconds']:22.2f}"
        )


if __name__ == "__main__":
    main()
