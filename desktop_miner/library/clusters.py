"""`library.clusters`"""

from desktop_miner.service.workspace import Workspace


class Clusters:
    def __init__(self, space: Workspace) -> None:
        self._space = space
