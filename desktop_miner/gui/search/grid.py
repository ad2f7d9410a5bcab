"""The results as a grid: its tiles, and its groups by day and place."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.delegate import draw_tile, write_line
from desktop_miner.gui.plain import one_line
from desktop_miner.gui.search.arrangement import Arrangement, Group
from desktop_miner.model import Hit
from desktop_miner.values import phrases

_SIDE = 140
_PADDING = 10
_ICON = 48


class Grid:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._font, self._bold = context.theme.font(0.92), context.theme.font(0.92, bold=True)
        self._line = QFontMetrics(self._font).height() + 2
        self._groups: list[Group] = []
        self._grouped = 0
        """How many hits `_groups` covers. Only those added since are looked at."""

    def start_over(self) -> None:
        self._groups, self._grouped = [], 0

    def arrange(self, hits: Sequence[Hit], width: int, by_day: bool) -> Arrangement:
        columns = max(1, width // (_SIDE + 2 * _PADDING))
        cell = QSize(max(1, width // columns), _SIDE + 2 * _PADDING + self._line)
        if not by_day:
            return Arrangement(len(hits), cell, columns)
        for number in range(self._grouped, len(hits)):
            heading = phrases.joined(wording.day(hits[number].date), hits[number].locality)
            if not self._groups or heading != self._groups[-1].heading:
                self._groups.append(Group(number, heading))
        self._grouped = len(hits)
        return Arrangement(len(hits), cell, columns, self._groups, self._line + _PADDING)

    def draw_heading(self, painter: QPainter, text: str, box: QRect) -> None:
        line = box.adjusted(_PADDING + 2, _PADDING, -2, 0)
        write_line(painter, text, self._bold, self._context.theme.colors.text, line, Qt.TextElideMode.ElideRight)

    def draw_tile(self, painter: QPainter, hit: Hit, box: QRect) -> None:
        theme, ratio = self._context.theme, painter.device().devicePixelRatioF()
        square = QRectF(box.center().x() - _SIDE // 2, box.top() + _PADDING, _SIDE, _SIDE)
        image, withheld = self._context.thumbnails.picture(hit, round(_SIDE * ratio))
        if image:
            frame = QRectF(square.topLeft(), image.size().toSizeF() / ratio)
            frame.translate((_SIDE - frame.width()) // 2, (_SIDE - frame.height()) // 2)
            painter.fillRect(frame.adjusted(-1, -1, 1, 1), theme.colors.border)
            painter.drawImage(frame, image)
        else:
            painter.setPen(theme.colors.border)
            painter.setBrush(theme.colors.window)
            painter.drawRoundedRect(square.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            inset = (_SIDE - _ICON) / 2
            icon = square.adjusted(inset, inset, -inset, -inset)
            if withheld:
                theme.draw_icon(painter, "lock", theme.colors.muted, icon.adjusted(8, 0, -8, -16))
                self._caption(painter, "Sensitive", box, round(icon.bottom()) - 10)
            else:
                draw_tile(painter, theme, hit, icon)
        self._caption(painter, hit.name, box, round(square.bottom()) + 4)

    def _caption(self, painter: QPainter, text: str, box: QRect, top: int) -> None:
        width = min(QFontMetrics(self._font).horizontalAdvance(one_line(text)) + 2, box.width() - 2 * _PADDING)
        line = QRect(box.center().x() - width // 2, top, width, self._line)
        write_line(painter, text, self._font, self._context.theme.colors.muted, line)
