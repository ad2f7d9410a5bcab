"""The threads of NumPy's linear algebra."""

from contextlib import AbstractContextManager
from functools import cache

import numpy  # noqa: F401  The controller knows only the libraries that are loaded before it.
from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


def one_thread() -> AbstractContextManager[object]:
    """For thousands of small products. BLAS's threads spin between them, and wait for each other on a busy machine.

    Sums are then also rounded alike whatever the number of cores. The limit holds for the whole process.
    """
    limit: AbstractContextManager[object] = _controller().limit(limits=1, user_api="blas")
    return limit
