"""A list of files under headings."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from desktop_miner.gui.plain import one_line, tooltip

T = TypeVar("T")

MOST_OPEN = 60
"""With more files than this, groups start closed, so that the list gives an overview."""


class Row(QTreeWidgetItem, Generic[T]):
    """It keeps its value in Python: Qt's item data would lose the bytes of a name that are not UTF-8."""

    def __init__(self, value: T, *texts: str, heading: bool = False) -> None:
        super().__init__([one_line(text) for text in texts])
        self.value = value
        if heading:
            font = QFont()
            font.setWeight(QFont.Weight.DemiBold)
            self.setFont(0, font)

    @property
    def ticked(self) -> bool:
        return self.checkState(0) == Qt.CheckState.Checked

    def tick(self, on: bool) -> None:
        self.setCheckState(0, Qt.CheckState.Checked if on else Qt.CheckState.Unchecked)

    def tick_share(self, ticked: int, of: int) -> None:
        if 0 < ticked < of:
            self.setCheckState(0, Qt.CheckState.PartiallyChecked)
        else:
            self.tick(bool(ticked))

    def explain(self, column: int, text: str) -> None:
        self.setToolTip(column, tooltip(text))


class Tree(QTreeWidget):
    """`widths` are in pixels; the columns without one share the rest."""

    def __init__(self, name: str, headings: Sequence[str], widths: Sequence[int] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setUniformRowHeights(True)
        self.setAllColumnsShowFocus(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHeaderLabels(headings)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        for column, width in enumerate(widths):
            if width:
                self.header().setSectionResizeMode(column, QHeaderView.ResizeMode.Fixed)
                self.setColumnWidth(column, width)

    def show_rows(self, rows: Sequence[QTreeWidgetItem], opened: Sequence[QTreeWidgetItem] = ()) -> None:
        """The view stays where it was scrolled to."""
        scrolled = self.verticalScrollBar().value()
        self.clear()
        self.addTopLevelItems(rows)
        for row in opened:
            row.setExpanded(True)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
