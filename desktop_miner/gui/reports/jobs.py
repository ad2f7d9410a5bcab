"""What the Duplicates tab runs in a child process."""

from desktop_miner.gui.long_work import Report
from desktop_miner.library import Library
from desktop_miner.values.reports import Duplicates, Selection, Trashed


def find(selection: Selection, near: bool, library: Library, progress: Report) -> list[Duplicates]:
    return library.reports.duplicates(selection, near=near, progress=progress)


def trash(paths: list[str], groups: list[Duplicates], library: Library, progress: Report) -> Trashed:
    return library.reports.trash(paths, groups, progress=progress)
