"""onnxruntime, set up so that several models can share two cores."""

import ctypes
import os
import platform
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from relaycore import Unavailable, give_way

#: Models this small gain nothing from more.
_MOST_THREADS = 4
#: glibc's settings, and the size from which memory goes straight back to the system when it is freed.
#: A request's largest arrays are under it, since fresh memory costs a page fault for every 4 kB.
_M_ARENA_MAX, _M_MMAP_THRESHOLD, _M_TRIM_THRESHOLD, _LARGE = -8, -3, -1, 16 * 2**20
#: Seconds between looks at whether a running model must give way.
_LOOK_EVERY = 0.01

Tensors = dict[str, NDArray[Any]]


def open_session(model: Path, threads: int = _MOST_THREADS) -> Any:
    import onnxruntime

    _keep_one_heap()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = min(threads, int(os.environ.get("OMP_NUM_THREADS") or 0) or os.cpu_count() or 1)
    # By default a model's threads go on spinning after it has finished, on the core that the next one needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Nor do they spin for long within a run: the thread that they wait for may have lost its core to another model.
    options.add_session_config_entry("session.intra_op.spin_duration_us", "50")
    # Or a quantised model's sums overflow on an x86 processor that lacks VNNI. Elsewhere it changes nothing.
    options.add_session_config_entry("session.x64quantprecision", "1")
    # The arena and the memory pattern would keep, for good, all the memory that the longest input needed.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as error:
        raise Unavailable(f"{model} is damaged ({type(error).__name__}). {remedy(model)}") from error


def run(session: Any, inputs: Tensors, options: Any = None) -> Tensors:
    names = [each.name for each in session.get_outputs()]
    return dict(zip(names, session.run(names, inputs, options), strict=True))


def run_interruptibly(session: Any, inputs: Tensors) -> Tensors:
    """For a run that may be long. It is made in another thread, so that this one can give way and stop it."""
    import onnxruntime

    give_way()
    options = onnxruntime.RunOptions()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(run, session, inputs, options)
        try:
            while not wait([running], _LOOK_EVERY).done:
                give_way()
        finally:
            options.terminate = True
    return running.result()


def remedy(*files: Path) -> str:
    """Advice for damaged files. Links are resolved, since the hub's cache would restore one to the same bytes."""
    return f"Replace or delete {', '.join(str(file.resolve()) for file in files)}"


def release_spare_memory() -> None:
    """For before a run with large arrays. Those are not put in the heap, so they would come on top of its free part."""
    if _has_glibc():
        ctypes.CDLL(None).malloc_trim(0)


@cache
def _has_glibc() -> bool:
    return platform.libc_ver()[0] == "glibc"


def _keep_one_heap() -> None:
    """Limit glibc to one heap. With one for each thread, each would keep the memory that its largest call took."""
    if _has_glibc():
        for setting in [(_M_ARENA_MAX, 1), (_M_MMAP_THRESHOLD, _LARGE), (_M_TRIM_THRESHOLD, 4 * _LARGE)]:
            ctypes.CDLL(None).mallopt(*setting)
