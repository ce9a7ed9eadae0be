"""The machine's clock, held steady: once watched, it moves by a jump only when the store is ready for that."""

import time
from datetime import UTC, datetime, timedelta

#: Clocks may be corrected by this much, and servers that share a store may disagree by it, without harm.
SKEW = timedelta(minutes=1)


def wall_seconds() -> float:
    return time.time()


def running_seconds() -> float:
    """By a clock that nobody can set. Linux's usual one stops during sleep, which would look like a jump."""
    return time.clock_gettime(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))


class MachineClock:
    def __init__(self) -> None:
        #: What the wall clock is taken to have said when the machine started. None until `accept` is first called.
        self._epoch: float | None = None

    def now(self) -> datetime:
        return datetime.fromtimestamp(wall_seconds(), UTC) - self.jump()

    def jump(self) -> timedelta:
        """How far the wall clock has been set since the last jump that was accepted."""
        jump = timedelta(seconds=0 if self._epoch is None else wall_seconds() - running_seconds() - self._epoch)
        return jump if abs(jump) > SKEW else timedelta()

    def accept(self, jump: timedelta) -> None:
        if jump and self._epoch is not None:
            self._epoch += jump.total_seconds()
        elif not self.jump():
            self._epoch = wall_seconds() - running_seconds()
