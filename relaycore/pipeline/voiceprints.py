"""From audio to a voiceprint, in the same way for a turn as for a calibration."""

import numpy as np

from relaycore.audio import Audio
from relaycore.calibration import unit
from relaycore.call_queue import give_way
from relaycore.protocols import VAD, Speaker
from relaycore.values import Vector, Voiceprint

#: Seconds kept around the speech, since a recogniser needs the soft start of a word that a VAD misses.
_MARGIN = 0.4
#: Less speech than this gives a print that is only noise.
_SHORTEST_PRINT = 0.3
_SHORTEST_PART, _USUAL_PART, _MOST_PARTS = 1.0, 1.4, 8


def find_speech(vad: VAD, audio: Audio) -> tuple[Audio, Audio]:
    """The audio from the first word to the last, and the same without its pauses. Both are empty if nobody spoke."""
    if not (spans := vad.find_speech(audio)):
        return audio.between(0, 0), audio.between(0, 0)
    around = audio.between(max(spans[0][0] - _MARGIN, 0), spans[-1][1] + _MARGIN)
    return around, Audio.join([audio.between(*span) for span in spans])


def take_voiceprint(model: str, speaker: Speaker, speech: Audio) -> Voiceprint | None:
    if (whole := _print_of(speaker, speech)) is None:
        return None
    parts = _prints_of_parts(speaker, speech)
    # The parts' errors differ from the whole's, so their mean is closer to the voice than either.
    vector = unit(whole) + unit(np.array(parts)).mean(axis=0) if parts else whole
    return Voiceprint(model, vector, speech.seconds, speaker.calibration, parts)


def _print_of(speaker: Speaker, speech: Audio) -> Vector | None:
    """The voiceprint, or None unless it is a finite, non-zero vector. Any other would corrupt the comparisons."""
    give_way()
    given = speaker.voiceprint(speech) if speech.seconds >= _SHORTEST_PRINT else None
    if given is None:
        return None
    vector = np.asarray(given, np.float32)
    return vector if vector.ndim == 1 and 0 < np.linalg.norm(vector.astype(float)) < 1e18 else None


def _prints_of_parts(speaker: Speaker, speech: Audio) -> tuple[Vector, ...]:
    """Voiceprints of equal parts in order, to notice a change of speaker. Empty if the speech is too short."""
    if speech.seconds < 2 * _SHORTEST_PART:
        return ()
    count = int(np.clip(speech.seconds // _USUAL_PART, 2, _MOST_PARTS))
    prints = (_print_of(speaker, Audio(part, speech.rate)) for part in np.array_split(speech.samples, count))
    return tuple(each for each in prints if each is not None)
