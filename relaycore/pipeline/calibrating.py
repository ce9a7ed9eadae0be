"""Takes the voiceprints that a calibration is fitted to, from recordings whose speakers are known."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from relaycore.audio import Audio
from relaycore.errors import BadInput
from relaycore.pipeline.voiceprints import find_speech, take_voiceprint
from relaycore.protocols import VAD, Speaker
from relaycore.voices.augmenting import variants
from relaycore.voices.fitting import Corpus


class Recording(NamedTuple):
    speaker: int
    is_child: bool
    audio: Audio


def gather(recordings: Iterable[Recording], vad: VAD, speaker: Speaker) -> Corpus:
    def rows() -> Iterator[tuple[object, ...]]:
        for number, recording in enumerate(recordings):
            for variant in variants(recording.audio, np.random.default_rng(number)):
                _, speech = find_speech(vad, variant)
                if voiceprint := take_voiceprint("", speaker, speech):
                    yield voiceprint.vector, speech.seconds, recording.speaker, number, recording.is_child

    if not (columns := list(zip(*rows(), strict=True))):
        raise BadInput("none of the recordings gave a voiceprint")
    return Corpus(*map(np.array, columns))
