"""The machine, and how a process of ours is set up on it. A host program's is left alone."""

import atexit
import ctypes
import gc
import os
import platform
from functools import cache

from threadpoolctl import threadpool_limits

_M_TRIM_THRESHOLD, _M_TOP_PAD, _M_MMAP_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -2, -3, -4, -8


@cache
def cores() -> int:
    """Those that this process may use: a container sees all of its host's."""
    import joblib  # it imports NumPy, which has to wait for `tune_process`

    return joblib.cpu_count()


def _set_allocator(option: int, value: int) -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(option, value)


def keep_freed_blocks() -> None:
    """glibc hands large blocks straight back, and faulting in new ones costs a tenth of a run."""
    _set_allocator(_M_MMAP_THRESHOLD, 2**25)
    _set_allocator(_M_TRIM_THRESHOLD, 2**26)
    _set_allocator(_M_TOP_PAD, 2**27)  # a thread's heap heeds only this


def keep_large_blocks() -> None:
    """The same for Whisper, whose every layer takes and frees up to 180 MB. Only in a worker."""
    if tune_worker.cache_info().currsize:
        _set_allocator(_M_MMAP_MAX, 0)
        _set_allocator(_M_TRIM_THRESHOLD, 2**30)


@cache
def tune_worker() -> None:
    # Sums then round alike on every worker, and idle threads do not spin beside Beam's.
    threadpool_limits(1, "blas")
    keep_freed_blocks()


def tune_process() -> None:
    """Before NumPy is imported, in a process that the command started."""
    for library in ("OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    _set_allocator(_M_ARENA_MAX, 1)  # a thread's own heap would keep no block over 64 MB
    # Imports and transcripts make many objects and little cyclic garbage.
    gc.set_threshold(200_000, 20, 20)
    atexit.register(gc.freeze)  # spares the interpreter a last collection over all of Beam
