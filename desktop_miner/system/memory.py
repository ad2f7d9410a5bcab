"""Tuning the garbage collector and the memory allocator."""

import atexit
import gc
import os
import sys
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def favour_speed() -> None:
    """Use more memory to save time. For a process that does one job and ends."""
    # Its objects are many and small, and hardly any are in a cycle.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # NumPy's idle threads would spin for a tenth of a second after each use.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    # Else glibc hands each large array back, and the next one waits for its pages to be zeroed.
    _ask_glibc("mallopt", _M_TRIM_THRESHOLD, 64 << 20)
    _ask_glibc("mallopt", _M_MMAP_THRESHOLD, 32 << 20)


def share_heap() -> None:
    """Have all threads use one heap, so that what one frees serves the others. Call it before they start."""
    _ask_glibc("mallopt", _M_ARENA_MAX, 1)


def installed() -> int:
    """The computer's memory, in bytes."""
    import psutil

    return int(psutil.virtual_memory().total)


def release_memory() -> None:
    """Hand freed memory back to the system, which glibc does not do by itself."""
    _ask_glibc("malloc_trim", 0)


def _ask_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):
            getattr(ctypes.CDLL(None), function)(*arguments)
