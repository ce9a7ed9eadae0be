"""Gathers a caller's key presses into PINs."""

import math
from collections import deque

import anyio

from relaycore.household.pins import DIGITS

#: Seconds after which an unfinished PIN is dropped, and for which a key's tone may still be on the line.
_PATIENCE_S, _TONE_S = 10, 0.5


class Keypad:
    def __init__(self) -> None:
        #: Those that are complete, and have not been tried.
        self.pins: deque[str] = deque()
        self._digits, self._pressed_at = "", -math.inf

    @property
    def is_in_use(self) -> bool:
        return bool(self._digits) and anyio.current_time() - self._pressed_at < _PATIENCE_S

    @property
    def is_sounding(self) -> bool:
        return anyio.current_time() - self._pressed_at < _TONE_S

    def press(self, key: str) -> None:
        """A star or a hash starts again, and costs no try."""
        so_far = self._digits if self.is_in_use else ""
        self._digits, self._pressed_at = so_far + key if key.isdecimal() else "", anyio.current_time()
        if len(self._digits) == DIGITS:
            self.pins.append(self._digits)
            self._digits = ""
