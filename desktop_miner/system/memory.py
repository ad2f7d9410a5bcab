"""Tuning the garbage collector and the memory allocator."""

import atexit
import gc
import os
import sys
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def favour_speed() -> None:
    """Use more memory to save time. For a process that does one job and ends."""
    # Its objects are many and small, and hardly any are in a cycle.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # NumPy's idle threads would spin for a tenth of a second after each use.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    if sys.platform == "linux":
        import ctypes

        # Else glibc hands each large array back, and the next one waits for its pages to be zeroed.
        with suppress(AttributeError):
            for setting, size in ((_M_TRIM_THRESHOLD, 64 << 20), (_M_MMAP_THRESHOLD, 32 << 20)):
                ctypes.CDLL(None).mallopt(setting, size)


def release_memory() -> None:
    """Hand freed memory back to the system, which glibc does not do by itself."""
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):
            ctypes.CDLL(None).malloc_trim(0)
