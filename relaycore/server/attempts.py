"""Limits how often one-time codes may be guessed at."""

import time
from collections import deque

from relaycore import limits

WINDOW_S = 60


class Attempts:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, str]] = deque()

    def admit(self, address: str) -> bool:
        """It counts as wrong until it is forgiven, so that many at once gain nothing."""
        now = time.monotonic()
        while self._recent and now - self._recent[0][0] >= WINDOW_S:
            self._recent.popleft()
        own = sum(each == address for _, each in self._recent)
        if own >= limits.WRONG_CODES_A_MINUTE or len(self._recent) >= limits.WRONG_CODES_A_MINUTE_IN_ALL:
            return False
        self._recent.append((now, address))
        return True

    def forgive(self, address: str) -> None:
        if own := [each for each in self._recent if each[1] == address]:
            self._recent.remove(own[-1])
