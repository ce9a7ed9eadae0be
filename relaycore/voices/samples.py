"""What is kept of an utterance: its voiceprint, and the cues to whose it is. Never its audio or its words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

import numpy as np
from pydantic import ConfigDict, with_config

from relaycore.calibration import Array, unit

#: The speaker gave the name as theirs, or may have; answered a call to it, or was thanked by it;
#: or used it to another person, or about one.
Cue = Literal["introduced", "announced", "answered", "thanked", "addressed", "mentioned"]


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True)
class Sample:
    id: str
    at: datetime
    model: str
    #: Of unit length, as little-endian float16, and uncalibrated, so that a better calibration can read it.
    vector: bytes = field(repr=False)
    seconds: float
    #: Whether it was meant for the device.
    directed: bool
    #: Each with the person whom it concerns.
    cues: tuple[tuple[Cue, str], ...] = ()
    #: Log odds by person, handed down from samples of the same voice that are no longer kept.
    inherited: Mapping[str, float] = field(default_factory=dict)
    #: The person whose voice it is taken to be. A sample that nobody owns expires.
    owner: str | None = None


def pack(vector: Array) -> bytes:
    return unit(vector).astype("<f2").tobytes()


def unpack(samples: list[Sample]) -> Array:
    return np.frombuffer(b"".join(each.vector for each in samples), "<f2").reshape(len(samples), -1).astype(np.float32)
