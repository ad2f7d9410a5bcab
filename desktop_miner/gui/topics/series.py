"""A time series with its straight segments."""

from dataclasses import dataclass
from datetime import date, timedelta

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPen, QPolygonF

from desktop_miner.gui import wording
from desktop_miner.gui.charts.axes import label_axis, value_axis
from desktop_miner.gui.charts.canvas import Canvas, Figure
from desktop_miner.gui.charts.ink import blend
from desktop_miner.values.trends import Segment, Trend, Trends

SHADES: dict[Trend, str] = {
    "surge": "video",
    "rise": "document",
    "flat": "other",
    "fall": "presentation",
    "plunge": "picture",
}
_LABELS = 6


@dataclass(frozen=True)
class SeriesFigure(Figure):
    """A mark's key is a segment's number."""

    trends: Trends
    chosen: frozenset[int] = frozenset()

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        series, segments = self.trends.series, self.trends.segments
        heights = [*series.values, *(value for each in segments for value in (each.first, each.last))]
        plot = value_axis(canvas, box, min(heights), max(heights), lambda value: f"{value:,.10g}")
        first, span = series.dates[0], (series.dates[-1] - series.dates[0]).days

        def point(day: date, value: float) -> QPointF:
            return QPointF(plot.box.left() + (day - first).days / span * plot.box.width(), plot.y(value))

        lines = [(point(each.start, each.first), point(each.end, each.last)) for each in segments]
        for number, (segment, (start, end)) in enumerate(zip(segments, lines, strict=True)):
            stretch = QRectF(start.x(), plot.box.top(), end.x() - start.x(), plot.box.height())
            canvas.mark(stretch, number, describe(segment))
            if number in self.chosen:
                tint = canvas.ink.color(SHADES[segment.trend]).toRgb()
                tint.setAlphaF(0.16)
                canvas.fill(stretch, tint)
        canvas.painter.setPen(QPen(blend(canvas.ink.muted, canvas.ink.ground, 0.3), 1))
        canvas.painter.drawPolyline(QPolygonF(list(map(point, series.dates, series.values))))
        for segment, (start, end) in zip(segments, lines, strict=True):
            canvas.painter.setPen(QPen(canvas.ink.color(SHADES[segment.trend]), 2.5))
            canvas.painter.drawLine(start, end)
        days = [first + timedelta(round(span * (at + 0.5) / _LABELS)) for at in range(_LABELS)]
        label_axis(
            canvas, plot.box, [(point(day, 0).x(), str(day)[: 7 if span > 730 else 10]) for day in sorted(set(days))]
        )


def describe(segment: Segment) -> str:
    return (
        f"{segment.trend.capitalize()}, {segment.start} to {segment.end}\n"
        f"{segment.slope:+.4g} a day, R² {segment.confidence:.2f}\n"
        f"{wording.count(len(segment.documents), 'document')} just before"
    )
