"""Index documents in place and offline, and find them again. Start with `Library`."""

import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from desktop_miner.library import Library

__all__ = ["Library"]

# These libraries report usage to their makers unless told otherwise, and read the setting once, when they load.
# Every process of the app imports this module before any of them.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", HF_XET_TELEMETRY_ENABLED="0")


def __getattr__(name: str) -> Any:
    # Worker processes import this package too, and have no use for NumPy.
    if name == "Library":
        from desktop_miner.library import Library

        return Library
    raise AttributeError(name)
