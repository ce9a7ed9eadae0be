"""Does a reply's own echo stop it, and does somebody talking over it?

The rooms are simulated: a small loudspeaker that clips, reverberation, delay and noise, and no echo cancellation.
"""

import random
import statistics
from collections.abc import Sequence

import anyio
import click
import numpy as np
from scipy.signal import butter, fftconvolve, sosfilt

from benchmarks.corpus import readers
from benchmarks.speech import spoken
from relay_local.silero import Silero
from relaycore import Audio, Setup
from relaycore.audio import RATE
from relaycore.rooms.echoes import Playing
from relaycore.rooms.endpointing import Endpointer
from relaycore.settings import load_settings

_REPLIES = (
    "It's 6:05. By the way, Dad asked me to tell you to eat dinner, there's stew in the fridge.",
    "Okay, I'll tell Grandma: your taxi is booked for a quarter past nine tomorrow morning.",
    "Hannah heard your message at 4:20 PM. Hannah replied: it was delicious, thank you very much.",
    "I pass messages on. Say who it's for and what to tell them. You can also ask whether they heard it.",
)
_TALKS_AT = 2.0


def in_a_room(audio: Audio, seed: int, loudspeaker: bool) -> Audio:
    """At a standard level, and with up to 0.6 s of reverberation that may be as strong as the direct sound."""
    chance, samples = np.random.default_rng(seed), audio.samples / audio.samples.std()
    if loudspeaker:
        samples = np.tanh(sosfilt(butter(2, (400, 6000), "bandpass", fs=RATE, output="sos"), samples) / 2)
    seconds = np.arange(RATE // 2) / RATE
    tail = chance.normal(size=len(seconds)) * 10 ** (-3 * seconds / chance.uniform(0.2, 0.6))
    response = np.r_[1, np.zeros(80), tail / np.linalg.norm(tail) * 10 ** chance.uniform(-0.6, 0)]
    samples = fftconvolve(samples, response)
    return Audio((0.05 * samples / samples.std()).astype(np.float32))


def mixed(seconds: float, *sounds: tuple[float, Audio, float]) -> Audio:
    """Each sound with its start and its gain, over a quiet room's noise."""
    total = np.random.default_rng(0).normal(0, 0.002, round(seconds * RATE))
    for start, sound, gain in sounds:
        part = total[round(start * RATE) :][: len(sound.samples)]
        part += gain * sound.samples[: len(part)]
    return Audio(total.astype(np.float32))


async def first_onset(vad: Silero, reply: Audio, microphone: Audio) -> float | None:
    """When the endpointer first takes the sound for a person's. The reply is sent at the start."""

    async def find_speech(audio: Audio) -> Sequence[tuple[float, float]]:
        return vad.find_speech(audio)

    endpointer = Endpointer(find_speech)
    endpointer.playing.append(Playing(reply, 0, reply.seconds + 0.1))
    for start in np.arange(0, microphone.seconds, 0.25):
        await endpointer.feed(microphone.between(start, start + 0.25))
        if endpointer.onset is not None:
            return endpointer.now
    return None


def onsets(trials: int, echo_gain: float, talks: bool) -> list[float | None]:
    vad, found = Silero(Setup(None, load_settings().cache_dir)), []
    for seed in range(trials):
        chance = random.Random(seed)
        reply, person = (
            spoken("ljspeech", chance.choice(_REPLIES)),
            chance.choice(chance.choice(readers()).recordings()),
        )
        sounds = [(chance.uniform(0.05, 0.3), in_a_room(reply, seed, loudspeaker=True), echo_gain)]
        sounds += [(_TALKS_AT, in_a_room(person, seed + 1, loudspeaker=False), 1.0)] * talks
        found.append(anyio.run(first_onset, vad, reply, mixed(reply.seconds + (0 if talks else 2), *sounds)))
    return found


@click.command()
@click.option("--trials", default=100, show_default=True)
def main(trials: int) -> None:
    alone = onsets(trials, 1, talks=False)
    click.echo(f"the echo alone: taken for a person in {sum(each is not None for each in alone)} of {trials}")
    for decibels in (-40, -12, -6, 0, 6):
        delays = [each - _TALKS_AT for each in onsets(trials, 10 ** (decibels / 20), True) if each and each > _TALKS_AT]
        middle = f", after a median of {statistics.median(delays):.2f} s" if delays else ""
        click.echo(f"a person, with the echo at {decibels:+3} dB: stopped it in {len(delays)} of {trials}{middle}")


if __name__ == "__main__":
    main()
