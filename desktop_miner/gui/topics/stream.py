"""Topics over time: a row for each, with a band that swells when the topic does."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from desktop_miner.gui.charts.axes import label_axis
from desktop_miner.gui.charts.canvas import Canvas, Figure
from desktop_miner.gui.charts.ink import blend
from desktop_miner.values import phrases
from desktop_miner.values.topics import TopicModel

_FADED = 0.7
_INSET = 16
_LABEL_SHARE = 0.3
_THINNEST_STOP = 0.05


@dataclass(frozen=True)
class Stream(Figure):
    """A mark's key is a topic's number and None, or for the chosen topic also its number and a period."""

    model: TopicModel
    by_documents: bool = False
    """A band is as thick as the topic has documents in a period. Otherwise, as its share of that period."""
    chosen: int | None = None

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        periods, topics = list(self.model.periods), self.model.topics
        gutter = min(
            max((canvas.width(topic.label) for topic in topics), default=0) + _INSET, _LABEL_SHARE * box.width()
        )
        plot = box.adjusted(gutter, 0, -_INSET, -canvas.line - 6)
        if not periods or not topics:
            canvas.text(plot, "These documents have no dates.", color=canvas.ink.muted)
            return
        step = plot.width() / len(periods)
        xs = [plot.left() + (at + 0.5) * step for at in range(len(periods))]
        pitch = plot.height() / len(topics)
        for shade, number in enumerate(in_order_of_time(self.model)):
            topic, row = topics[number], QRectF(box.left(), plot.top() + shade * pitch, box.width(), pitch)
            faded = self.chosen not in (None, number)
            amounts = [at.share * (self.model.periods[at.period] if self.by_documents else 1) for at in topic.timeline]
            # Each band has its own scale, so that a small topic's course shows too.
            peak, middle = max(amounts) or 1, row.center().y()
            halves = [0.4 + 0.44 * pitch * amount / peak for amount in amounts]
            band = _band(plot, xs, [middle - half for half in halves], [middle + half for half in halves])
            canvas.fill(band, blend(canvas.ink.color(shade), canvas.ink.ground, _FADED if faded else 0.15))
            canvas.mark(row, (number, None), f"{topic.label}\n{topic.share:.0%} of all documents", 4)
            name = QRectF(row.left() + 4, row.top(), gutter - 10, pitch)
            canvas.text(name, topic.label, color=canvas.ink.muted if faded else None)
            for moment, x, amount in zip(topic.timeline, xs, amounts, strict=True):
                if number == self.chosen and amount >= _THINNEST_STOP * peak:
                    documents = phrases.count(self.model.periods[moment.period], "document")
                    tip = f"{topic.label}\n{moment.period}: {moment.share:.0%} of {documents}"
                    canvas.mark(QRectF(x - step / 2, row.top(), step, pitch), (number, moment.period), tip)
        label_axis(canvas, plot.adjusted(0, 0, _INSET, 0), list(zip(xs, periods, strict=True)))


def in_order_of_time(model: TopicModel) -> list[int]:
    """The topics' numbers, early ones first. A topic's position also picks its colour, so that neighbours differ."""

    def centre(number: int) -> float:
        shares = [moment.share for moment in model.topics[number].timeline]
        return sum(at * share for at, share in enumerate(shares)) / (sum(shares) or 1)

    return sorted(range(len(model.topics)), key=centre)


def _band(plot: QRectF, xs: list[float], top: list[float], bottom: list[float]) -> QPainterPath:
    across = [plot.left(), *xs, plot.right()]
    path = QPainterPath(QPointF(plot.left(), top[0]))
    _curve(path, across, [top[0], *top, top[-1]])
    path.lineTo(plot.right(), bottom[-1])
    _curve(path, across[::-1], [bottom[0], *bottom, bottom[-1]][::-1])
    path.closeSubpath()
    return path


def _curve(path: QPainterPath, xs: Sequence[float], ys: Sequence[float]) -> None:
    """Adds a curve that is horizontal at every point, so that it never overshoots."""
    for (x, y), (next_x, next_y) in pairwise(zip(xs, ys, strict=True)):
        middle = (x + next_x) / 2
        path.cubicTo(middle, y, middle, next_y, next_x, next_y)
