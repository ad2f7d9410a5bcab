"""A sortable table whose rows are files that can be selected and acted on."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import Qt

from desktop_miner.gui.context import Context
from desktop_miner.gui.files.selection import FileSelection
from desktop_miner.gui.widgets.sortable_table import Column, SortableTable
from desktop_miner.model import Place

T = TypeVar("T")


class FileTable(SortableTable[T]):
    """A click selects. A double click or Enter emits `opened`."""

    def __init__(
        self,
        context: Context,
        name: str,
        columns: Sequence[Column[T]],
        kind: Callable[[T], int | str],
        place: Callable[[T], Place],
    ) -> None:
        super().__init__(context.theme, name, columns, kind, place, opens_on_click=False)
        self.selection = FileSelection(self, context, lambda _, row: [place(self.rows.items[row])])

    def show_items(self, items: Sequence[T]) -> None:
        with self.selection.kept():
            super().show_items(items)

    def startDrag(self, actions: Qt.DropAction) -> None:
        self.selection.drag()
