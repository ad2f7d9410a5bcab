"""`library.reports`"""

from desktop_miner.service.workspace import Workspace


class Reports:
    def __init__(self, space: Workspace) -> None:
        self._space = space
