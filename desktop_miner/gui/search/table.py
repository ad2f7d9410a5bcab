"""The results as a table: its columns, its headings and its rows."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import QLayout, QSizePolicy

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.delegate import draw_tags, write_line
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.focus import ChipRow
from desktop_miner.gui.widgets.layout import row
from desktop_miner.model import Hit, Sort
from desktop_miner.values import phrases

_MARGIN, _PADDING, _ICON = 8, 7, 16


class Column(NamedTuple):
    heading: str
    text: Callable[[Hit], str]
    digits: int
    """Its least width."""
    grows: bool = False
    falling: bool = False
    """Whether the highest value comes first, unless the order is reversed."""
    at_right: bool = False


COLUMNS: dict[Sort, Column] = {
    "name": Column("Name", lambda hit: hit.name, 18, grows=True),
    "issuer": Column("From", lambda hit: hit.issuer or "", 11, grows=True),
    "type": Column("Type", lambda hit: phrases.type_name(hit.type), 9),
    "date": Column("Date", lambda hit: wording.day(hit.date), 11, falling=True, at_right=True),
    "total": Column("Total", lambda hit: phrases.money(hit.total), 12, falling=True, at_right=True),
    "due": Column("Due", lambda hit: wording.written_day(hit.due), 11, at_right=True),
    "size": Column("Size", lambda hit: phrases.size(hit.size), 8, falling=True, at_right=True),
    "folder": Column("Folder", lambda hit: wording.whereabouts(hit, ()), 14, grows=True),
}
_BY_IMPORTANCE: Sequence[Sort] = ("date", "total", "issuer", "type", "due", "size", "folder")


class Table(ChipRow):
    """The widget is the line of headings. Columns that do not fit are left out, but never the one that is sorted by."""

    picked = Signal(object)
    """The `Sort` of a heading that was pressed."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._font = context, context.theme.font(0.92)
        self.row_height = QFontMetrics(self._font).height() + 12
        self._sort: Sort = "relevance"
        self._width, self.widths = 0, dict[Sort, int]()
        self._buttons = {sort: Button("", partial(self.picked.emit, sort), "column") for sort in COLUMNS}
        for sort, button in self._buttons.items():
            button.setProperty("at_right", COLUMNS[sort].at_right)
            button.setFont(self._font)
        layout = row(*self._buttons.values(), None, spacing=0, margins=(_MARGIN, 0, 0, 1))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setProperty("role", "bar")
        self.setAccessibleName("Columns")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.show_order("relevance", False)

    def show_order(self, sort: Sort, reverse: bool) -> None:
        self._sort = sort
        for each, button in self._buttons.items():
            heading, falling = COLUMNS[each].heading, COLUMNS[each].falling != reverse
            button.setText(heading + (" ↓" if falling else " ↑") * (each == sort))
            state = (", now descending" if falling else ", now ascending") * (each == sort)
            button.setAccessibleName(f"Sort by {heading}{state}")
        self.fit(self._width)

    def fit(self, width: int) -> None:
        self._width, digit = width, QFontMetrics(self._font).horizontalAdvance("0")
        room, least = width - 2 * _MARGIN, dict[Sort, int]()
        for sort in dict.fromkeys(("name", self._sort if self._sort in COLUMNS else "name", *_BY_IMPORTANCE)):
            needed = COLUMNS[sort].digits * digit + 2 * _PADDING
            if needed > room and sort not in ("name", self._sort):
                break
            least[sort], room = needed, room - needed
        share = room // sum(COLUMNS[sort].grows for sort in least)
        self.widths = {sort: max(0, least[sort] + share * COLUMNS[sort].grows) for sort in COLUMNS if sort in least}
        for sort, button in self._buttons.items():
            button.setVisible(sort in least)
            button.setFixedWidth(self.widths.get(sort, 0))

    def draw_row(self, painter: QPainter, hit: Hit, box: QRect) -> None:
        theme, left = self._context.theme, box.left() + _MARGIN
        for sort, width in self.widths.items():
            cell, left = QRect(left + _PADDING, box.top(), width - 2 * _PADDING, box.height()), left + width
            text = COLUMNS[sort].text(hit)
            if sort == "name":
                kind = hit.kind if hit.kind in theme.colors.kinds else "other"
                icon = QRectF(cell.left(), cell.center().y() - _ICON / 2 + 1, _ICON, _ICON)
                theme.draw_icon(painter, f"kind-{kind}", theme.colors.kinds[kind], icon)
                cell.setLeft(cell.left() + _ICON + 6)
            elif sort == "folder":
                text = wording.whereabouts(hit, self._context.monitor.indexing.folders)
            elif COLUMNS[sort].at_right:
                # A number is never shortened: a long one takes its neighbour's padding.
                cell.setLeft(cell.right() - QFontMetrics(self._font).horizontalAdvance(text) - 1)
            strong = sort in ("name", "issuer", "total") and not hit.offline
            elide = {"name": Qt.TextElideMode.ElideMiddle, "folder": Qt.TextElideMode.ElideLeft}
            color = theme.colors.text if strong else theme.colors.muted
            end = write_line(painter, text, self._font, color, cell, elide.get(sort, Qt.TextElideMode.ElideRight))
            if sort == "name":
                cell.setLeft(end + _PADDING)
                draw_tags(painter, theme, self._font, hit.tags, cell)
