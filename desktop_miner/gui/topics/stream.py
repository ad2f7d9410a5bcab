"""A streamgraph: each topic is a band whose thickness is its share over time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainterPath

from desktop_miner.gui import wording
from desktop_miner.gui.charts.axes import label_axis
from desktop_miner.gui.charts.canvas import Canvas, Figure
from desktop_miner.gui.charts.ink import blend, text_on
from desktop_miner.gui.plain import one_line
from desktop_miner.values.topics import TopicModel

_FADED = 0.7
_INSET = 16
_THINNEST_STOP = 0.05


@dataclass(frozen=True)
class Stream(Figure):
    """A mark's key is a topic's number and None, or for the chosen topic also its number and a period."""

    model: TopicModel
    by_documents: bool = False
    """The stream is as thick as a period has documents. Otherwise every period fills the height."""
    chosen: int | None = None

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        periods, topics = list(self.model.periods), self.model.topics
        plot = box.adjusted(_INSET, 0, -_INSET, -canvas.line - 6)
        if not periods:
            canvas.text(plot, "These documents have no dates.", color=canvas.ink.muted)
            return
        step = plot.width() / len(periods)
        xs = [plot.left() + (at + 0.5) * step for at in range(len(periods))]
        order = in_order_of_time(self.model)
        bands = dict(zip(order, pairwise(self._edges(plot, order)), strict=True))
        labels = []
        for shade, (number, (top, bottom)) in enumerate(bands.items()):
            band, topic = _band(plot, xs, top, bottom), topics[number]
            color = blend(canvas.ink.color(shade), canvas.ink.ground, _FADED * (self.chosen not in (None, number)))
            canvas.fill(band, color)
            canvas.mark(band, (number, None), f"{topic.label}\n{topic.share:.0%} of all documents")
            room = _label_area(xs, step, top, bottom)
            if number == self.chosen or room.height() >= canvas.line / 2:
                # Label the tallest, narrowest bands first: their labels have the least room to move.
                labels.append((number != self.chosen, -room.height() / room.width(), number, room, color))
        for faded, _, number, room, color in sorted(labels, key=lambda label: label[:3]):
            _draw_label(canvas, topics[number].label, room, plot, color, canvas.ink.sized(0.9, bold=not faded))
        if self.chosen is not None:
            topic, (top, bottom) = topics[self.chosen], bands[self.chosen]
            peak = max(moment.share for moment in topic.timeline)
            for moment, x, high, low in zip(topic.timeline, xs, top, bottom, strict=True):
                if moment.share >= _THINNEST_STOP * peak:
                    documents = wording.count(self.model.periods[moment.period], "document")
                    tip = f"{topic.label}\n{moment.period}: {moment.share:.0%} of {documents}"
                    canvas.mark(QRectF(x - step / 2, high, step, low - high), (self.chosen, moment.period), tip)
        label_axis(canvas, plot.adjusted(0, 0, _INSET, 0), list(zip(xs, periods, strict=True)))

    def _edges(self, plot: QRectF, order: list[int]) -> list[list[float]]:
        """The lines between the bands, from the top."""
        counts = self.model.periods.values()
        most = max(counts)
        heights = [plot.height() * (count / most if self.by_documents else 1) for count in counts]
        edges = [[plot.center().y() - height / 2 for height in heights]]
        for number in order:
            timeline = self.model.topics[number].timeline
            edges.append([y + at.share * height for y, at, height in zip(edges[-1], timeline, heights, strict=True)])
        return edges


def in_order_of_time(model: TopicModel) -> list[int]:
    """The topics' numbers, early ones first. A topic's position also picks its colour, so that neighbours differ."""

    def centre(number: int) -> float:
        shares = [moment.share for moment in model.topics[number].timeline]
        return sum(at * share for at, share in enumerate(shares)) / (sum(shares) or 1)

    return sorted(range(len(model.topics)), key=centre)


def _label_area(xs: list[float], step: float, top: list[float], bottom: list[float]) -> QRectF:
    """The largest stretch over which a band keeps half its greatest thickness."""
    thickness = [low - high for high, low in zip(top, bottom, strict=True)]
    half = max(thickness) / 2
    runs = [list(run) for thick, run in groupby(range(len(xs)), lambda at: thickness[at] >= half) if thick]
    run = max(runs, key=lambda run: sum(thickness[at] for at in run))
    middle = run[len(run) // 2]
    return QRectF(xs[run[0]] - step / 2, top[middle], len(run) * step, thickness[middle])


def _draw_label(canvas: Canvas, text: str, room: QRectF, plot: QRectF, fill: QColor, font: QFont) -> None:
    """Draws a band's label, rotated if the band is tall and narrow, so that it does not cover its neighbours."""
    width = canvas.width(text, font)
    if room.width() >= width or room.height() < 0.7 * width:
        canvas.label(room.center(), text, plot, font=font)
        return
    line = canvas.metrics(font).elidedText(one_line(text), Qt.TextElideMode.ElideRight, room.height())
    place = QRectF(0, 0, canvas.metrics(font).height(), min(width + 6, room.height()))
    for aside in (0, 0.25, -0.25, 0.5, -0.5):
        place.moveCenter(room.center() + QPointF(aside * max(room.width(), place.width()), 0))
        if not any(place.adjusted(2, 0, -2, 0).intersects(taken) for taken, _ in canvas.written):
            break
    else:
        return
    canvas.written.append((place, line))
    canvas.fill(place, fill, 4)
    painter = canvas.painter
    painter.save()
    painter.translate(place.bottomLeft())
    painter.rotate(-90)
    painter.setFont(font)
    painter.setPen(text_on(fill))
    painter.drawText(QRectF(0, 0, place.height(), place.width()), Qt.AlignmentFlag.AlignCenter, line)
    painter.restore()


def _band(plot: QRectF, xs: list[float], top: list[float], bottom: list[float]) -> QPainterPath:
    across = [plot.left(), *xs, plot.right()]
    path = QPainterPath(QPointF(plot.left(), top[0]))
    _curve(path, across, [top[0], *top, top[-1]])
    path.lineTo(plot.right(), bottom[-1])
    _curve(path, across[::-1], [bottom[0], *bottom, bottom[-1]][::-1])
    path.closeSubpath()
    return path


def _curve(path: QPainterPath, xs: Sequence[float], ys: Sequence[float]) -> None:
    """Adds a curve that is horizontal at every point, so that it never overshoots into the next band."""
    for (x, y), (next_x, next_y) in pairwise(zip(xs, ys, strict=True)):
        middle = (x + next_x) / 2
        path.cubicTo(middle, y, middle, next_y, next_x, next_y)
