"""Makes a close recording sound as a kitchen's microphone would give it, so that a calibration expects real rooms."""

from collections.abc import Iterator

import numpy as np
from scipy import signal

from relaycore.audio import Audio
from relaycore.calibration import Array, unit

_LONGEST, _BRIEF = 4, (0.6, 1.6)
#: The seconds in which a room's sound falls by 60 dB, and the direct sound's level against all that follows, in dB.
_RING, _DIRECT_DB = (0.25, 0.95), (-12, 5)
#: The upper edges of the bands that ring for different times, in Hz. Furniture soaks up the higher ones sooner.
_BANDS = (250, 500, 1000, 2000, 4000, np.inf)
#: The speech's level against the noise, in dB.
_ABOVE_NOISE_DB = (6, 32)
#: The edges of the band that a poor microphone passes.
_LOWEST_HZ, _HIGHEST_HZ = (80, 500), (3000, 7000)


def variants(audio: Audio, random: np.random.Generator) -> Iterator[Audio]:
    """The recording whole and as a brief reply, close up, across simulated rooms, and through a poor microphone."""
    whole = audio.between(0, _LONGEST)
    yield from (whole, _brief(whole, random))
    for each in (whole, whole, _brief(whole, random)):
        yield _across_a_room(each, random)
    yield _through_a_poor_microphone(whole if random.random() < 0.5 else _across_a_room(whole, random), random)


def _brief(audio: Audio, random: np.random.Generator) -> Audio:
    length = random.uniform(*_BRIEF)
    start = random.uniform(0, max(audio.seconds - length, 0))
    return audio.between(start, start + length)


def _across_a_room(audio: Audio, random: np.random.Generator) -> Audio:
    wet = signal.fftconvolve(audio.samples, _response(audio.rate, random))[: len(audio.samples) + audio.rate // 5]
    noise = _noise(len(wet), audio.rate, random)
    mixed = wet + noise * wet.std() / noise.std() * 10 ** (-random.uniform(*_ABOVE_NOISE_DB) / 20)
    peak = np.abs(audio.samples).max() / max(np.abs(mixed).max(), 1e-9)
    return Audio((mixed * peak).astype(np.float32), audio.rate)


def _through_a_poor_microphone(audio: Audio, random: np.random.Generator) -> Audio:
    band = random.uniform(*_LOWEST_HZ), random.uniform(*_HIGHEST_HZ)
    narrow = signal.sosfilt(
        signal.butter(random.integers(2, 9), band, "band", fs=audio.rate, output="sos"), audio.samples
    )
    overdriven = np.tanh(random.uniform(0.3, 4) * narrow / max(np.abs(narrow).max(), 1e-9))
    hiss = random.normal(size=len(narrow)) * overdriven.std() * 10 ** (-random.uniform(25, 80) / 20)
    return Audio((np.abs(audio.samples).max() * (overdriven + hiss)).astype(np.float32), audio.rate)


def _response(rate: int, random: np.random.Generator) -> Array:
    """One second of a room's impulse response: the direct sound, then reflections that thicken and die away."""
    time = np.arange(rate) / rate
    density = (time / random.uniform(0.02, 0.08)) ** 2 + 0.005
    reflections = random.normal(size=rate) * (random.random(rate) < density) / np.sqrt(np.minimum(density, 1))
    spectrum, band = np.fft.rfft(reflections), np.searchsorted(_BANDS, np.fft.rfftfreq(rate, 1 / rate))
    rings = random.uniform(*_RING) * np.geomspace(1.15, random.uniform(0.55, 1), len(_BANDS))
    tail = sum(
        np.fft.irfft(spectrum * (band == each), rate) * random.lognormal(0, 0.3) * 10 ** (-3 * time / ring)
        for each, ring in enumerate(rings)
    )
    response = unit(np.asarray(tail))
    response[0] = 10 ** (random.uniform(*_DIRECT_DB) / 20)
    return response


def _noise(length: int, rate: int, random: np.random.Generator) -> Array:
    """From a hiss to a rumble, and half the time with the clatter of dishes."""
    steady = signal.lfilter([1], [1, -random.uniform(0, 0.98)], random.normal(size=length))
    knocks = random.lognormal(1.5, 0.7, length) * (random.random(length) < random.choice([0, 3]) / rate)
    clatter = signal.lfilter([1], [1, -np.exp(-1 / (0.03 * rate))], knocks) * random.normal(size=length)
    return np.asarray(steady / steady.std() + clatter)
