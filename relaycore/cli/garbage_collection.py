"""Keeps the garbage collector from walking what is made at start-up, nearly all of which lasts for good.

A full collection of it takes a fifth of a second. Starting would bring several on, and a turn one now and then.
"""

import atexit
import gc

_USUAL = gc.get_threshold()
#: How many new objects bring a collection on, while starting.
_WHILE_STARTING = 100_000


def begin_start_up() -> None:
    """Only for a process that is the `relay` command's own, since what is frozen is never collected."""
    gc.set_threshold(_WHILE_STARTING)
    atexit.register(gc.freeze)


def end_start_up() -> None:
    if gc.get_threshold()[0] == _WHILE_STARTING:
        gc.collect(0)
        gc.freeze()
        gc.set_threshold(*_USUAL)
