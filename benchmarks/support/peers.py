"""What the product is timed beside: two plain stacks that are handed its reply, and recognise no speaker."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from benchmarks.support.moonshine import Moonshine
from benchmarks.support.stock import Stock
from relaycore import Audio

#: The server tidies up after a turn, and the stock libraries' threads spin for a moment after their work.
_REST_S = 0.15


@dataclass(frozen=True)
class PeerTimes:
    """Seconds from being given a whole clip to Piper's first sentence."""

    stock: float
    moonshine: float


def _timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


class Peers:
    def __init__(self, warm_up: Audio) -> None:
        self._stock, self._moonshine = Stock(), Moonshine()
        self.time(warm_up, "Hello there.")

    def time(self, request: Audio, reply: str) -> PeerTimes:
        """The two share one run of Piper."""
        time.sleep(_REST_S)
        moonshine = _timed(lambda: self._moonshine.transcribe(request, ()))
        whisper = _timed(lambda: self._stock.transcribe(request))
        piper = _timed(lambda: self._stock.say_first_sentence(reply))
        time.sleep(_REST_S)
        return PeerTimes(whisper + piper, moonshine + piper)
