"""Mono audio, and decoding it from files and microphones."""

import io
import wave
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, Self

import numpy as np
from numpy.typing import NDArray

from relaycore.errors import BadInput, TooLarge
from relaycore.inputs import limits

#: Hertz. VAD, STT and Speaker providers are always given audio at this rate.
RATE = 16_000

# Naming the containers keeps FFmpeg from following a playlist to a file or a URL.
_CONTAINERS = "wav,w64,matroska,webm,mov,mp4,m4a,aac,mp3,flac,ogg"
#: Channels whose correlation is below this are one sound with opposite signs.
_OPPOSED = -0.5


@dataclass(frozen=True, eq=False)
class Audio:
    """A clip of mono sound. Several stages may read one at the same time, so never change its samples in place."""

    #: One dimension, with values from -1 to 1. It is empty in a turn in which the `vad` stage found no speech.
    samples: NDArray[np.float32] = field(repr=False)
    #: Samples a second. What the core gives a provider or a stage is always at 16,000.
    rate: int = RATE

    @property
    def seconds(self) -> float:
        """The clip's length."""
        return len(self.samples) / self.rate

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One clip from one or more, end to end. They must share a rate, since none is resampled."""
        return cls(np.concatenate([part.samples for part in parts]), parts[0].rate)

    @classmethod
    def from_pcm(cls, pcm: bytes, rate: int) -> Self:
        """A clip from raw mono samples: signed, 16 bits, little-endian, and `rate` to the second."""
        return cls((np.frombuffer(pcm, "<i2") / 32768).astype(np.float32), rate)

    @staticmethod
    def from_bytes(file: bytes, rate: int = RATE) -> "Audio":
        """Decode a WAV, WebM, Ogg, MP4, MP3 or FLAC file's contents, mixed to mono and resampled to `rate`.

        Raises `BadInput` if it is damaged, empty or longer than a minute.
        """
        return decode(io.BytesIO(file), rate)

    def between(self, start: float, end: float) -> "Audio":
        """The part from `start` to `end`, in seconds from 0. An `end` beyond the clip gives all the rest."""
        return Audio(self.samples[round(start * self.rate) : round(end * self.rate)], self.rate)

    def at_rate(self, rate: int) -> "Audio":
        """A copy, resampled to `rate` samples a second."""
        import soxr

        return Audio(soxr.resample(self.samples.astype(np.float32), self.rate, rate), rate)

    def to_pcm(self) -> bytes:
        """Raw samples at the clip's own rate: signed, 16 bits, little-endian. Values beyond ±1 are clipped."""
        return (np.clip(self.samples, -1, 1) * 32767).astype("<i2").tobytes()

    def to_wav(self) -> bytes:
        """The contents of a 16-bit mono WAV file, at the clip's own rate."""
        buffer = io.BytesIO()
        with wave.open(buffer, "wb") as file:
            file.setparams((1, 2, self.rate, 0, "NONE", ""))
            file.writeframes(self.to_pcm())
        return buffer.getvalue()


class _Mixer:
    """Mixes channels down to mono. One with inverted polarity is flipped first, or it would cancel the others."""

    def __init__(self) -> None:
        #: Each pair of channels multiplied together, and summed over all that has been mixed.
        self._products: NDArray[np.float64] = np.zeros(())

    def mix(self, frames: NDArray[Any]) -> NDArray[np.float32]:
        """`frames` has a column for each channel."""
        if frames.shape[1] > 1 and np.isfinite(frames).all():
            self._products = self._products + frames.T.astype(float) @ frames
            powers = self._products.diagonal()
            is_opposed = self._products[powers.argmax()] < _OPPOSED * np.sqrt(powers * powers.max())
            # Relative to the first channel, so that the result keeps its sign when another becomes the loudest.
            frames = np.where(is_opposed != is_opposed[0], -frames, frames)
        mono: NDArray[np.float32] = frames.mean(axis=1, dtype=np.float32)
        return mono


class PcmStream:
    """Converts a microphone's raw little-endian samples to 16 kHz mono, a chunk at a time."""

    def __init__(self, rate: int, width: int = 2, channels: int = 1) -> None:
        import av

        if not (8_000 <= rate <= 192_000 and width in (2, 4) and 1 <= channels <= 8):
            raise BadInput("a microphone must give 8 to 192 kHz, 16 or 32 bits, and at most 8 channels")
        self.format = rate, width, channels
        self._mixer = _Mixer()
        self._resampler = av.AudioResampler(format="flt", layout="mono", rate=RATE)

    def decode(self, chunk: bytes) -> Audio:
        import av

        rate, width, channels = self.format
        if not chunk or len(chunk) % (width * channels):
            raise BadInput("a chunk of audio must hold whole samples")
        mono = self._mixer.mix(np.frombuffer(chunk, f"<i{width}").reshape(-1, channels) / 2 ** (8 * width - 1))
        frame = av.AudioFrame.from_ndarray(mono[None], format="flt", layout="mono")
        frame.sample_rate = rate
        pieces = [each.to_ndarray()[0] for each in self._resampler.resample(frame)]
        return Audio(np.concatenate([np.zeros(0, np.float32), *pieces]))


def decode(file: BinaryIO, rate: int = RATE) -> Audio:
    """Decode to mono, stopping as soon as the length limit is passed."""
    import av

    chunks, length = [], 0
    try:
        for chunk in _mono_chunks(file, rate):
            chunks.append(chunk)
            length += len(chunk)
            # A recorder that stops at the limit overshoots by a frame or two.
            if length > (limits.AUDIO_SECONDS + 1) * rate:
                raise TooLarge(f"the audio is longer than {limits.AUDIO_SECONDS} seconds")
    except (av.FFmpegError, OSError, ValueError) as error:
        raise BadInput("the audio is damaged, or is not WAV, WebM, Ogg, MP4, MP3 or FLAC") from error
    if not length:
        raise BadInput("the audio holds no samples")
    samples = np.concatenate(chunks)
    if not np.isfinite(samples).all():
        raise BadInput("the audio holds samples that are not numbers")
    return Audio(np.clip(samples, -1, 1), rate)


def decode_file(path: Path) -> Audio:
    try:
        with path.open("rb") as file:
            return decode(file)
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot read {str(path)!r}: {getattr(error, 'strerror', error)}") from error
    except BadInput as error:
        raise type(error)(f"{path}: {error}") from error


def _mono_chunks(file: BinaryIO, rate: int) -> Iterator[NDArray[np.float32]]:
    import av

    with av.open(file, "r", options={"format_whitelist": _CONTAINERS}) as container:
        if not container.streams.audio:
            raise BadInput("the file has no audio track")
        # Channels are averaged here: FFmpeg cannot mix down a layout that it has no name for.
        resampler, mixer = av.AudioResampler(format="flt", rate=rate), _Mixer()

        def mono(frame: av.AudioFrame | None) -> Iterator[NDArray[np.float32]]:
            for resampled in resampler.resample(frame):
                yield mixer.mix(resampled.to_ndarray().reshape(resampled.samples, -1))

        for frame in container.decode(audio=0):
            yield from mono(frame)
        yield from mono(None)
