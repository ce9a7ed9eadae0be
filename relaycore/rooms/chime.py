"""The house's tones. That of waking is played over the rest of the request, and so is easy to take out again."""

from collections.abc import Sequence

import numpy as np

from relaycore.audio import RATE, Audio

#: Each note's pitch in hertz, and its start in seconds. They are pure tones, which no VAD takes for speech.
_NOTES = ((1568, 0.0), (2093, 0.09))
_NOTE_SECONDS, _LOUDNESS = 0.2, 0.12
#: A ring has to carry to the next room.
_RING_LOUDNESS = 0.5
#: Hertz on either side of a note that are taken out with it.
_WIDTH = 40
#: Seconds for which it may be heard after it is sent: buffers, the notes, then reverberation.
_AUDIBLE = 1.5


def _tune(notes: Sequence[tuple[float, float]], loudness: float, rest: float = 0) -> Audio:
    """Each note swells and fades smoothly, since a click would spread over every frequency. `rest` is in seconds."""
    time = np.arange(round(_NOTE_SECONDS * RATE)) / RATE
    samples = np.zeros(round((notes[-1][1] + rest) * RATE) + len(time), np.float32)
    for hertz, start in notes:
        samples[round(start * RATE) :][: len(time)] += (
            loudness * np.hanning(len(time)) * np.sin(2 * np.pi * hertz * time)
        )
    return Audio(samples)


CHIME = _tune(_NOTES, _LOUDNESS)
#: These come before an announcement, so that its first word is not lost on the listener.
ATTENTION = _tune([(1319, 0.0), (1047, 0.2)], _RING_LOUDNESS / 2, rest=0.3)
RING = _tune([(1760, start) for start in (0.0, 0.2, 0.4, 0.9, 1.1, 1.3)], _RING_LOUDNESS, rest=0.3)


def without_chime(audio: Audio, sent_at: float) -> Audio:
    """What a microphone heard, less a chime that was sent this many seconds into it, which would mar a voiceprint."""
    start, end = (max(round(moment * RATE), 0) for moment in (sent_at, sent_at + _AUDIBLE))
    samples = audio.samples.copy()
    if size := len(samples[start:end]):
        spectrum, hertz = np.fft.rfft(samples[start:end]), np.fft.rfftfreq(size, 1 / RATE)
        for pitch, _ in _NOTES:
            spectrum *= np.clip(np.abs(hertz - pitch) / _WIDTH * 2 - 1, 0, 1)
        samples[start:end] = np.fft.irfft(spectrum, size)
    return Audio(samples)
