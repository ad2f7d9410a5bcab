"""`library.filing`"""

from desktop_miner.service.workspace import Workspace


class Filing:
    def __init__(self, space: Workspace) -> None:
        self._space = space
