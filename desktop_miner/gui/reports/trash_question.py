"""The question before trashing: every file, beside the copy that stays."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.filing.tree import Row, Tree
from desktop_miner.gui.widgets.buttons import Handler
from desktop_miner.gui.widgets.dialogs import confirm
from desktop_miner.gui.widgets.layout import column, frame
from desktop_miner.values.reports import Duplicates


def ask_to_trash(
    parent: QWidget, ticked: Mapping[str, Duplicates], size: int, roots: Sequence[str], confirmed: Handler
) -> None:
    listing, rows = Tree("Files to trash", ["To the trash", "The copy that stays"]), []
    listing.setRootIsDecorated(False)
    for path, group in ticked.items():
        kept = group.staying(ticked)
        stays = _place(kept, path, roots) + " (a version)" * (not group.identical) if kept else "None: it will be left"
        rows.append(Row(path, wording.trail(path, roots), stays))
        rows[-1].explain(0, path)
        rows[-1].explain(1, kept or stays)
    listing.show_rows(rows)
    detail = "Each is checked again first, and one copy always stays. Undo brings them back from the trash."
    if not all(group.identical for group in ticked.values()):
        detail += " Versions differ from the file that stays, so what only they hold goes with them."
    question = f"Move {wording.count(len(ticked), 'file')} ({wording.size(size)}) to the trash?"
    confirm(parent, question, detail, "Move to trash", confirmed, frame(column(listing, margins=6), "card"))


def _place(kept: str, going: str, roots: Sequence[str]) -> str:
    if wording.file_name(kept) == wording.file_name(going):
        return f"In {wording.folder_trail(kept, roots)}"
    return wording.trail(kept, roots)
