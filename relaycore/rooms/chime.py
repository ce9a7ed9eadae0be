"""The sound of waking. It is played over the rest of the request, and so is made to be easy to take out again."""

import numpy as np

from relaycore.audio import RATE, Audio

#: Each note's pitch in hertz, and its start in seconds. They are pure tones, which no VAD takes for speech.
_NOTES = ((1568, 0.0), (2093, 0.09))
_NOTE_SECONDS, _LOUDNESS = 0.2, 0.12
#: Hertz on either side of a note that are taken out with it.
_WIDTH = 40
#: Seconds for which it may be heard after it is sent: buffers, the notes, then reverberation.
_AUDIBLE = 1.5


def _note(hertz: float, start: float) -> Audio:
    """It swells and fades smoothly, since a click would spread over every frequency."""
    time = np.arange(round(_NOTE_SECONDS * RATE)) / RATE
    samples = _LOUDNESS * np.hanning(len(time)) * np.sin(2 * np.pi * hertz * time)
    before, after = round(start * RATE), round((_NOTES[-1][1] - start) * RATE)
    return Audio(np.pad(samples, (before, after)).astype(np.float32))


CHIME = Audio(np.sum([_note(*each).samples for each in _NOTES], axis=0))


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
