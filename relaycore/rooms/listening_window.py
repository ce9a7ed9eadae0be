"""The stretch of a room's stream in which speech needs no wake word."""

import math
from collections.abc import Callable
from typing import Literal

from relaycore.values import Invitation

#: Seconds for which the device goes on listening after it has spoken or been called.
FOLLOW_UP = 8.0
#: Why speech needs no wake word. "woken" is a satellite's own wake word.
Reason = Invitation | Literal["woken"]


class ListeningWindow:
    """Its times are seconds into the stream, and `now` gives the present one."""

    def __init__(self, now: Callable[[], float], is_always_open: bool = False) -> None:
        self._now, self._is_always_open = now, is_always_open
        self._reason: Reason = "none"
        self.start = self._end = 0.0
        #: Whether the wake word alone opened it, and not a question.
        self.is_summons = False

    def at(self, moment: float) -> Reason:
        return "answer" if self._is_always_open else self.as_opened_at(moment)

    def as_opened_at(self, moment: float) -> Reason:
        """Why it is open, were it not always so."""
        return self._reason if self.start <= moment < self._end else "none"

    def open(self, reason: Reason, since: float | None = None, is_summons: bool = False) -> None:
        """Until `FOLLOW_UP` seconds from now."""
        self.hold_open(reason, since)
        self.is_summons = is_summons
        self.count_down()

    def hold_open(self, reason: Reason, since: float | None = None) -> None:
        """For as long as the device speaks. `count_down` follows when it has finished."""
        self._reason, self.is_summons = reason, False
        self.start, self._end = self._now() if since is None else since, math.inf

    def count_down(self) -> None:
        self._end = min(self._end, self._now() + FOLLOW_UP)

    def close(self) -> None:
        self.open("none")
