"""Index documents in place and offline, and find them again. Start with `Library`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from desktop_miner.library import Library

__all__ = ["Library"]


def __getattr__(name: str) -> Any:
    # Worker processes import this package too, and have no use for NumPy.
    if name == "Library":
        from desktop_miner.library import Library

        return Library
    raise AttributeError(name)
