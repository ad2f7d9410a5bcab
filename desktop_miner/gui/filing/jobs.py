"""What runs in a child process, where Qt is not loaded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from desktop_miner.gui.long_work import Report
from desktop_miner.library import Library
from desktop_miner.values.filing import Advice, Evaluation, Method, Plan, Selection, Weights


@dataclass(frozen=True)
class Survey:
    advice: list[Advice] = field(default_factory=list)
    proposed: dict[str, str] = field(default_factory=dict)
    """New folders for files that fit nowhere."""
    base: str | None = None
    """Where new folders are made."""


def survey(inbox: str, method: Method, library: Library, progress: Report) -> Survey:
    advice = library.filing.suggest(inbox, method=method, progress=progress)
    return Survey(advice, library.filing.new_folders(advice, progress), library.filing.home_of_new_folders())


def second_opinion(path: str, library: Library, progress: Report) -> Advice:
    return library.filing.second_opinion(path, progress)


def evaluate(
    method: Method, weighting: Weights, selection: Selection, library: Library, progress: Report
) -> Evaluation:
    return library.filing.evaluate(method, weighting=weighting, selection=selection, progress=progress)


def apply(plan: Plan, suggested: Mapping[str, str], library: Library, progress: Report) -> Plan:
    return library.filing.apply(plan, progress, suggested)


def undo(batches: Sequence[tuple[int, Sequence[str]]], library: Library, progress: Report) -> Plan:
    """Each batch with the files to put back, or with none for all of it. The newest goes first."""
    done = [library.filing.undo(batch, paths, progress) for batch, paths in sorted(batches, reverse=True)]
    return Plan([move for one in done for move in one.moves], [left for one in done for left in one.left])
