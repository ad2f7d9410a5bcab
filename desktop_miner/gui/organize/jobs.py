"""What runs in a child process, where Qt is not loaded."""

from collections.abc import Callable, Mapping, Sequence

from desktop_miner.library import Library
from desktop_miner.model import Progress
from desktop_miner.values.filing import Plan

Report = Callable[[Progress], None]


def apply(plan: Plan, suggested: Mapping[str, str], library: Library, progress: Report) -> Plan:
    return library.filing.apply(plan, progress, suggested)


def undo(batch: int, paths: Sequence[str], library: Library, progress: Report) -> Plan:
    return library.filing.undo(batch, paths, progress)
