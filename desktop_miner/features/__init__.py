"""One package for each feature. A feature uses another only through its `api` module."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from desktop_miner.engine.workspace import Workspace
    from desktop_miner.model import Progress


class Chore(NamedTuple):
    """Background work. A feature offers it with a function `chores()` in its `__init__.py`, and the watcher runs it.

    Both functions are module-level, in a module that is quick to import.
    """

    name: str
    is_due: Callable[["Workspace"], bool]
    """Asked in the watcher when it has read all files, after any change and every few minutes. Must be cheap."""
    run: Callable[["Workspace", Callable[["Progress"], None]], float | None]
    """The callback raises when the watcher pauses or ends. May return the seconds after which to be asked again."""
    slow_work: str = ""
    """For a chore that waits while the computer runs on its battery: what the user is told it does."""
