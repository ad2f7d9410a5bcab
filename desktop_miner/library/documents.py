"""`library.documents`"""

from desktop_miner.service.workspace import Workspace


class Documents:
    def __init__(self, space: Workspace) -> None:
        self._space = space
