"""The top of the preview: which file it is, and what can be done with it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.delegate import draw_tile
from desktop_miner.gui.widgets.buttons import Button, icon_button
from desktop_miner.gui.widgets.labels import Line
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.model import Hit

_TILE = 38


class Header(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._hit: Hit | None = None
        self.name = Line(role="strong")
        self._place = Line(role="muted", elide=Qt.TextElideMode.ElideLeft)
        self.tools = row(spacing=0)
        """A page may add its own buttons here."""
        show = icon_button(context.theme, "folder", "Show in folder", self._show_in_folder)
        open_it = Button("Open", self._open, "primary")
        words = column(self.name, self._place, spacing=1)
        self.setLayout(row(_TILE + 10, words, 4, self.tools, show, 6, open_it, spacing=0, grow=words))
        self.setMinimumHeight(_TILE)

    def show_hit(self, hit: Hit) -> None:
        self._hit = hit
        self.name.setText(hit.name)
        self._place.setText(wording.whereabouts(hit, self._context.monitor.indexing.folders))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._hit:
            with QPainter(self) as painter:
                draw_tile(
                    painter, self._context.theme, self._hit, QRectF(0, (self.height() - _TILE) // 2, _TILE, _TILE)
                )

    def _open(self) -> None:
        if self._hit:
            self._context.opener.open(self._hit.place)

    def _show_in_folder(self) -> None:
        if self._hit:
            self._context.opener.show_in_folder(self._hit.path)
