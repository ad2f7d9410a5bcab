"""The list of results, as rows, a table or a grid. It is one widget, so the selection and its actions are the same.

It places and paints the items itself. QListView has no headings, and it goes through all items whenever some are added.
"""

from collections.abc import Sequence
from typing import Literal

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QCursor, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyleOptionViewItem

from desktop_miner.gui.context import Context
from desktop_miner.gui.files.delegate import draw_ground
from desktop_miner.gui.files.hit_model import ModelIndex
from desktop_miner.gui.files.list import FileList
from desktop_miner.gui.search.arrangement import Arrangement, Group
from desktop_miner.gui.search.grid import Grid
from desktop_miner.gui.search.table import Table
from desktop_miner.model import Hit, Sort

View = Literal["rows", "table", "grid"]
_Move = QAbstractItemView.CursorAction


def _related_apart(hits: Sequence[Hit]) -> list[Group]:
    """A heading after the last hit that has all the words, if hits that are related by meaning follow."""
    first = len(hits)
    while first and (hits[first - 1].related or hits[first - 1].missing):
        first -= 1
    related = [hit.related for hit in hits[first:]]
    if not any(related):
        return []
    heading = "Related by meaning" if all(related) else "Related by meaning, or with only some of the words"
    return [Group(0, "")] * bool(first) + [Group(first, heading)]


class ResultsView(FileList):
    view: View = "rows"
    _by_day = False
    _arrangement = Arrangement(0, QSize(1, 1))

    def __init__(self, context: Context) -> None:
        super().__init__(context, "Results")
        self.table = Table(context)
        """Its line of headings is for the page to put above the list."""
        self._grid = Grid(context)
        self.rows.modelAboutToBeReset.connect(self._forget_places)
        self.rows.rowsInserted.connect(self.doItemsLayout)

    def set_view(self, view: View) -> None:
        self.view = view
        self.doItemsLayout()
        self.scrollTo(self.currentIndex())
        self._check_end()

    def set_compact(self, compact: bool) -> None:
        self._delegate.snippet_lines = 1 if compact else 2
        self.doItemsLayout()

    def show_order(self, sort: Sort, reverse: bool, by_day: bool) -> None:
        self._by_day = by_day
        self.table.show_order(sort, reverse)

    def screenful(self) -> int:
        return (self.window().height() // self._arranged().cell.height() + 1) * self._arranged().columns

    def doItemsLayout(self) -> None:
        QAbstractItemView.doItemsLayout(self)

    def updateGeometries(self) -> None:
        # Qt calls this while the list is being built, too.
        if hasattr(self, "_grid"):
            self._arrangement = self._arrange()
            bar, height = self.verticalScrollBar(), self.viewport().height()
            bar.setPageStep(height)
            bar.setRange(0, max(0, self._arrangement.height - height))

    def visualRect(self, index: ModelIndex) -> QRect:
        places = self._arranged()
        if not 0 <= index.row() < places.count:
            return QRect()
        return places.rect(index.row()).translated(0, -self.verticalOffset())

    def visualRegionForSelection(self, selection: QItemSelection) -> QRegion:
        return QRegion(self.viewport().rect())

    def indexAt(self, point: QPoint) -> QModelIndex:
        index = self._nearest(point)
        return index if self.visualRect(index).contains(point) else QModelIndex()

    def scrollTo(
        self, index: ModelIndex, hint: QAbstractItemView.ScrollHint = QAbstractItemView.ScrollHint.EnsureVisible
    ) -> None:
        box, bar = self.visualRect(index), self.verticalScrollBar()
        if box.isValid():
            heading = next(self._arrangement.headings(range(index.row(), index.row() + 1)), ("", QRect()))[1]
            down = max(0, box.bottom() + 1 - self.viewport().height())
            bar.setValue(bar.value() + min(box.top() - heading.height(), down))

    def moveCursor(self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        places, row = self._arranged(), self.currentIndex().row()
        if not 0 <= row < places.count:
            return self.rows.index(0)
        page, aside = max(1, self.viewport().height() // places.cell.height()), int(self.view == "grid")
        lines = {_Move.MoveUp: -1, _Move.MoveDown: 1, _Move.MovePageUp: -page, _Move.MovePageDown: page}
        if action in lines:
            return self.rows.index(places.lines_from(row, lines[action]))
        steps = {_Move.MoveLeft: -aside, _Move.MoveRight: aside, _Move.MoveHome: -row, _Move.MoveEnd: places.count}
        return self.rows.index(max(0, min(row + steps.get(action, 0), places.count - 1)))

    def setSelection(self, rect: QRect, command: QItemSelectionModel.SelectionFlag) -> None:
        """All items from one corner to the other, in reading order."""
        corners = (rect.topLeft(), rect.bottomRight())
        first, last = sorted(map(self._nearest, corners), key=QModelIndex.row)
        on_any = any(self.indexAt(corner).isValid() for corner in corners)
        self.selectionModel().select(QItemSelection(first, last) if on_any else QItemSelection(), command)

    def paintEvent(self, event: QPaintEvent) -> None:
        places, offset, flag = self._arranged(), self.verticalOffset(), QStyle.StateFlag
        shown = places.between(offset + event.rect().top(), offset + event.rect().bottom())
        pointer = self.viewport().mapFromGlobal(QCursor.pos()) if self.viewport().underMouse() else QPoint(-1, -1)
        with QPainter(self.viewport()) as painter:
            for row in shown:
                index, option = self.rows.index(row), QStyleOptionViewItem()
                option.rect = places.rect(row).translated(0, -offset)
                for state, holds in (
                    (flag.State_Selected, self.selectionModel().isSelected(index)),
                    (flag.State_HasFocus, self.hasFocus() and index == self.currentIndex()),
                    (flag.State_MouseOver, option.rect.contains(pointer)),
                ):
                    option.state |= state if holds else flag.State_None
                if self.view == "rows":
                    self._delegate.paint(painter, option, index)
                else:
                    draw_ground(painter, self._context.theme, option, 2.5)
                    draw = self.table.draw_row if self.view == "table" else self._grid.draw_tile
                    draw(painter, self.rows.hits[row], option.rect)
            for text, box in places.headings(shown):
                self._grid.draw_heading(painter, text, box.translated(0, -offset))

    def _forget_places(self) -> None:
        self._grid.start_over()
        self._arrangement = Arrangement(0, self._arrangement.cell)

    def _arranged(self) -> Arrangement:
        self.executeDelayedItemsLayout()
        return self._arrangement

    def _arrange(self) -> Arrangement:
        hits, width = self.rows.hits, max(1, self.viewport().width())
        if self.view == "grid":
            return self._grid.arrange(hits, width, self._by_day)
        if self.view == "table":
            self.table.fit(width)
        cell = QSize(width, (self.table if self.view == "table" else self._delegate).row_height)
        return Arrangement(len(hits), cell, 1, _related_apart(hits), self.fontMetrics().height() + 12)

    def _nearest(self, point: QPoint) -> QModelIndex:
        places = self._arranged()
        return (
            self.rows.index(places.nearest(point + QPoint(0, self.verticalOffset()))) if places.count else QModelIndex()
        )
