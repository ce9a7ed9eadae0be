"""Gathers a caller's key presses into PINs."""

import math
from collections import deque

import anyio
import numpy as np

from relaycore.audio import Audio
from relaycore.household.pins import DIGITS

#: Seconds after which an unfinished PIN is dropped, and for which a key's tone may still be on the line.
_PATIENCE_S, _TONE_S = 10, 0.5


class Keypad:
    def __init__(self) -> None:
        #: Those that are complete, and have not been tried.
        self.pins: deque[str] = deque()
        self._digits, self._pressed_at = "", -math.inf
        self._tone_left = 0.0

    @property
    def is_in_use(self) -> bool:
        return bool(self._digits) and anyio.current_time() - self._pressed_at < _PATIENCE_S

    def without_tones(self, audio: Audio) -> Audio:
        """A key's tone could be taken for speech, so the line is silenced just after one."""
        if self._tone_left <= 0:
            return audio
        self._tone_left -= audio.seconds
        return Audio(np.zeros_like(audio.samples))

    def press(self, key: str) -> None:
        """A star or a hash starts again, and costs no try."""
        so_far = self._digits if self.is_in_use else ""
        self._digits, self._pressed_at = so_far + key if key.isdecimal() else "", anyio.current_time()
        self._tone_left = _TONE_S
        if len(self._digits) == DIGITS:
            self.pins.append(self._digits)
            self._digits = ""
