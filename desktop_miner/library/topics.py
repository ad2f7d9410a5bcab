"""`library.topics`"""

from desktop_miner.service.workspace import Workspace


class Topics:
    def __init__(self, space: Workspace) -> None:
        self._space = space
