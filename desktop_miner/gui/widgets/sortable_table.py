"""A table whose rows open something. Only visible rows are formatted, so any number shows at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from desktop_miner.gui.charts.ink import Ink
from desktop_miner.gui.files.hit_model import ModelIndex
from desktop_miner.gui.plain import one_line, tooltip
from desktop_miner.gui.theme import Theme

T = TypeVar("T")
_ROLE = Qt.ItemDataRole
_NO_PARENT = QModelIndex()
_PADDING = 7
_LEAST_DIGITS, _PERCENT_DIGITS = 12, 9
"""The width that a column of text needs, and that of a percentage without its bar."""


@dataclass(frozen=True)
class Column(Generic[T]):
    heading: str
    text: Callable[[T], str]
    order: Callable[[T], Any]
    width: int = 0
    """In digits, for a column of numbers. The others share the room that is left."""
    percent: Callable[[T], float] | None = None
    """Drawn as a bar."""


class _Rows(QAbstractTableModel, Generic[T]):
    def __init__(self, columns: Sequence[Column[T]]) -> None:
        super().__init__()
        self.columns = columns
        self.items: list[T] = []

    def rowCount(self, parent: ModelIndex = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: ModelIndex = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled

    def data(self, index: ModelIndex, role: int = _ROLE.DisplayRole) -> object:
        if role not in (_ROLE.DisplayRole, _ROLE.AccessibleTextRole, _ROLE.ToolTipRole):
            return None
        column = self.columns[index.column()]
        text = column.text(self.items[index.row()])
        return one_line(text) if role != _ROLE.ToolTipRole else None if column.width else tooltip(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical:
            return None
        if role == _ROLE.TextAlignmentRole:
            return _alignment(self.columns[section])
        return self.columns[section].heading if role == _ROLE.DisplayRole else None


class SortableTable(QTableView, Generic[T]):
    opened = Signal(object)
    """The item of a row that was clicked, or chosen with Enter."""
    moved = Signal()
    """Another row is the current one."""

    def __init__(
        self,
        theme: Theme,
        name: str,
        columns: Sequence[Column[T]],
        kind: Callable[[T], int | str],
        key: Callable[[T], object],
        opens_on_click: bool = True,
    ) -> None:
        """`kind` gives a row its colour. `key` tells that an item is the same one after an update."""
        super().__init__()
        self.rows = _Rows(columns)
        self.rows.setParent(self)
        self._key = key
        self._sorting: tuple[int, bool] | None = None
        self.setModel(self.rows)
        self.setItemDelegate(_Painter(self, theme, kind))
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setShowGrid(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 12)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.sectionClicked.connect(self.sort_by)
        for number, column in enumerate(columns):
            header.setSectionResizeMode(
                number, QHeaderView.ResizeMode.Fixed if column.width else QHeaderView.ResizeMode.Stretch
            )
        (self.clicked if opens_on_click else self.doubleClicked).connect(lambda: self.opened.emit(self.current))
        self.selectionModel().currentRowChanged.connect(lambda: self.moved.emit())

    @property
    def current(self) -> T | None:
        index = self.currentIndex()
        return self.rows.items[index.row()] if index.isValid() else None

    def show_items(self, items: Sequence[T]) -> None:
        """The same item stays current or, if it is gone, the one in its place."""
        before, row, scrolled = self.current, self.currentIndex().row(), self.verticalScrollBar().value()
        self.rows.beginResetModel()
        self.rows.items = list(items)
        if self._sorting:
            self.rows.items.sort(key=self.rows.columns[self._sorting[0]].order, reverse=self._sorting[1])
        self.rows.endResetModel()
        if before is not None:
            wanted = self._key(before)
            same = (number for number, item in enumerate(self.rows.items) if self._key(item) == wanted)
            self.selectRow(next(same, min(row, len(items) - 1)))
            self.verticalScrollBar().setValue(scrolled)

    def sort_by(self, column: int) -> None:
        """Numbers start with the highest; a second click reverses the order."""
        again = self._sorting and self._sorting[0] == column
        falling = not self._sorting[1] if self._sorting and again else bool(self.rows.columns[column].width)
        self._sorting = (column, falling)
        self.horizontalHeader().setSortIndicatorShown(True)
        order = Qt.SortOrder.DescendingOrder if falling else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(column, order)
        self.show_items(self.rows.items)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the names would be cut short, the bars give way."""
        columns, digit = self.rows.columns, self.fontMetrics().horizontalAdvance("0")
        crowded = sum((column.width or _LEAST_DIGITS) * digit + 2 * _PADDING for column in columns) > self.width()
        for number, column in enumerate(columns):
            if digits := _PERCENT_DIGITS if column.percent and crowded else column.width:
                self.horizontalHeader().resizeSection(number, digits * digit + 2 * _PADDING)
        super().resizeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current is not None:
            self.opened.emit(self.current)
        elif event.key() == Qt.Key.Key_Space and self.current is not None:
            self.sort_by(self.currentIndex().column())
        else:
            super().keyPressEvent(event)


class _Painter(QStyledItemDelegate, Generic[T]):
    def __init__(self, table: SortableTable[T], theme: Theme, kind: Callable[[T], int | str]) -> None:
        super().__init__(table)
        self._table, self._theme, self._kind = table, theme, kind
        self._inks: dict[str, Ink] = {}

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        theme, rows = self._theme, self._table.rows
        if theme.scheme not in self._inks:
            self._inks[theme.scheme] = Ink.load(theme.scheme, theme.font())
        item, column = rows.items[index.row()], rows.columns[index.column()]
        color, box = self._inks[theme.scheme].color(self._kind(item)), QRectF(option.rect)
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, theme.colors.selection)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(QRectF(box.left(), box.bottom() - 2, box.width(), 2), theme.colors.accent)
        box.adjust(_PADDING, 0, -_PADDING, 0)
        if index.column() == 0:
            painter.fillRect(QRectF(box.left(), box.center().y() - 5, 10, 10), color)
            box.setLeft(box.left() + 18)
        if column.percent and box.width() >= column.width * option.fontMetrics.horizontalAdvance("0"):
            track = QRectF(
                box.left() + 8,
                box.center().y() - 4,
                box.width() - option.fontMetrics.horizontalAdvance("100.00%") - 16,
                8,
            )
            painter.fillRect(track, theme.colors.hover)
            track.setWidth(track.width() * column.percent(item) / 100)
            painter.fillRect(track, color)
        text = one_line(column.text(item))
        if not column.width:
            text = option.fontMetrics.elidedText(text, self._table.textElideMode(), int(box.width()))
        painter.setPen(theme.colors.text)
        # A number is never shortened: a long one takes some of its neighbour's padding.
        painter.drawText(box, _alignment(column) | Qt.TextFlag.TextDontClip | Qt.TextFlag.TextSingleLine, text)
        painter.restore()


def _alignment(column: Column[T]) -> Qt.AlignmentFlag:
    return (Qt.AlignmentFlag.AlignRight if column.width else Qt.AlignmentFlag.AlignLeft) | Qt.AlignmentFlag.AlignVCenter
