from collections.abc import Callable

from desktop_miner.model import Progress
from desktop_miner.service.workspace import Workspace


def is_due(space: Workspace) -> bool:
    return False


def run(space: Workspace, report: Callable[[Progress], None]) -> float | None:
    return None
