"""A ring of shares, with a legend beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath, QPen

from desktop_miner.gui.charts.canvas import CENTRE, RIGHT, Canvas, Datum, Figure

_HOLE = 0.62


@dataclass(frozen=True)
class Doughnut(Figure):
    data: Sequence[Datum]
    total: str = ""
    unit: str = ""
    """`total` and `unit` are written in the hole."""

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        if not self.data:
            return
        labels = max(canvas.width(datum.label) for datum in self.data)
        notes = max(canvas.width(datum.note, canvas.small) for datum in self.data)
        legend = min(labels + notes + 48, 0.62 * box.width())
        side = min(box.height(), box.width() - legend - 16, 16 * canvas.line)
        spare = box.width() - side - legend
        gap = min(spare, 32)
        ring = QRectF(box.left() + (spare - gap) / 2, box.center().y() - side / 2, side, side)
        self._draw_legend(canvas, QRectF(ring.right() + gap, box.top(), legend, box.height()), notes)
        self._draw_ring(canvas, ring)

    def _draw_ring(self, canvas: Canvas, ring: QRectF) -> None:
        inset = ring.width() * (1 - _HOLE) / 2
        hole = ring.adjusted(inset, inset, -inset, -inset)
        whole, start = sum(datum.value for datum in self.data), 90.0
        for datum in self.data:
            if not datum.value:
                continue
            sweep, piece = -360 * datum.value / whole, QPainterPath()
            piece.arcMoveTo(ring, start)
            piece.arcTo(ring, start, sweep)
            piece.arcTo(hole, start + sweep, -sweep)
            piece.closeSubpath()
            canvas.fill(piece, canvas.ink.color(datum.shade))
            if 2 < -sweep < 360:
                canvas.painter.strokePath(piece, QPen(canvas.ink.ground, 1.5))
            canvas.mark(piece, datum.key, datum.description)
            start += sweep
        large = canvas.ink.sized(1.35, bold=True)
        height = canvas.metrics(large).height()
        top = hole.center().y() - (height + canvas.line * bool(self.unit)) / 2
        canvas.text(QRectF(hole.left(), top, hole.width(), height), self.total, CENTRE, font=large)
        below = QRectF(hole.left(), top + height, hole.width(), canvas.line)
        canvas.text(below, self.unit, CENTRE, canvas.ink.muted, canvas.small)

    def _draw_legend(self, canvas: Canvas, box: QRectF, notes: float) -> None:
        rows = canvas.rows(box, len(self.data), 1.5)
        shift = box.center().y() - (rows[0].top() + rows[-1].bottom()) / 2
        for datum, row in zip(self.data, rows, strict=True):
            row.translate(0, shift)
            canvas.mark(row, datum.key, datum.description, 4)
            canvas.fill(QRectF(row.left() + 5, row.center().y() - 6, 12, 12), canvas.ink.color(datum.shade), 3)
            canvas.text(row.adjusted(24, 0, -notes - 12, 0), datum.label)
            canvas.text(row.adjusted(0, 0, -5, 0), datum.note, RIGHT, canvas.ink.muted, canvas.small)
