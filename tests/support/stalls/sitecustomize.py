"""Stalls every event loop at random, so that a race shows. Python imports this if its folder is in `PYTHONPATH`."""

import asyncio
import os
import random
import time

_SHARE, _LONGEST_S = float(os.environ.get("STALL_SHARE", "0.05")), 0.03
_run, _chance = asyncio.Handle._run, random.SystemRandom()


def _run_after_a_stall(handle):
    if _chance.random() < _SHARE:
        time.sleep(_chance.uniform(0, _LONGEST_S))
    _run(handle)


asyncio.Handle._run = _run_after_a_stall
