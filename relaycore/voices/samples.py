"""What is kept of an utterance: its voiceprint, and the cues to whose it is. Never its audio or its words."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import numpy as np
from pydantic import ConfigDict, with_config

from relaycore.calibration import Array, unit

#: Evidence of a speaker's name. The speaker gave the name as theirs ("introduced"), may have ("announced"), or did
#: although another voice has it ("contested"). They "answered" a call to it, were "thanked" by it, or were "recognised"
#: as its bearer. Or they used it to another person ("addressed"), or about one ("mentioned"). Or a signed-in adult
#: "vouched" that the utterance was that person's, after it was "mistaken" for another's. Or the speaker has "rejoined"
#: their name, in a voice that a new microphone or room has changed.
Cue = Literal[
    "introduced", "announced", "contested", "answered", "thanked", "recognised", "addressed", "mentioned",
    "vouched", "mistaken", "rejoined",
]  # fmt: skip
#: The cues that give a name to a voice even though another voice has it too.
PINS: frozenset[Cue] = frozenset({"vouched", "rejoined"})
#: Those that confirmed utterances gain, once a name has stood for a while.
RENEWALS: frozenset[Cue] = frozenset({"recognised", "rejoined"})


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True)
class Successor:
    """The same utterance's voiceprint from the model that the home is moving to."""

    model: str
    vector: bytes = field(repr=False)


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True)
class Sample:
    #: Ids sort in the order in which the samples were heard.
    id: str
    at: datetime
    model: str
    #: Of unit length, as little-endian float16, and uncalibrated, so that a better calibration can read it.
    vector: bytes = field(repr=False)
    seconds: float
    #: Whether it was meant for the device.
    directed: bool
    #: The cosine of its first two parts, if it was long enough to have parts.
    steadiness: float | None = None
    #: Each with the person whom it concerns.
    cues: tuple[tuple[Cue, str], ...] = ()
    #: The person whose voice it is taken to be, or several whose names turned out to be one voice's.
    owners: tuple[str, ...] = ()
    successor: Successor | None = None


def pack(vector: Array) -> bytes:
    return unit(vector.astype(float)).astype("<f2").tobytes()


def steadiness(parts: Sequence[Array]) -> float | None:
    return round(float(unit(parts[0]) @ unit(parts[1])), 3) if len(parts) > 1 else None


def unpack(samples: Sequence[Sample]) -> Array:
    return np.frombuffer(b"".join(each.vector for each in samples), "<f2").reshape(len(samples), -1).astype(np.float32)
