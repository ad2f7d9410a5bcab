"""`library.profiles`"""

from desktop_miner.service.workspace import Workspace


class Profiles:
    def __init__(self, space: Workspace) -> None:
        self._space = space
