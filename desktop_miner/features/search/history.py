"""`library.history`"""

from desktop_miner.engine.text.characters import legible
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.model import Place, SavedSearch


class History:
    """Opened files, and recent and saved searches."""

    def __init__(self, space: Workspace) -> None:
        self._user, self._lock = space.user, space.lock

    def opened(self, place: Place) -> None:
        """Give a document a small boost in the `best` ranking."""
        with self._lock:
            self._user.note_opened(place)

    def searched(self, query: str) -> None:
        if query.strip():
            with self._lock:
                self._user.note_search(legible(query.strip()))

    def recent(self, limit: int = 10) -> list[str]:
        with self._lock:
            return self._user.recent_searches()[:limit]

    def erase(self) -> None:
        """Forget opened files and recent searches. Saved searches stay."""
        with self._lock:
            self._user.erase_history()

    def saved(self) -> list[SavedSearch]:
        with self._lock:
            return self._user.saved_searches()

    def save(self, name: str, query: str) -> None:
        """Replaces a saved search of the same name."""
        if not name.strip():
            raise MinerError("A saved search needs a name.")
        with self._lock:
            self._user.save_search(legible(name.strip()), legible(query))

    def unsave(self, name: str) -> None:
        with self._lock:
            self._user.unsave_search(legible(name))
