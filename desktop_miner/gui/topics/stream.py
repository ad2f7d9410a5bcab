"""Topics as bands that swell and thin over time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPen

from desktop_miner.gui import wording
from desktop_miner.gui.charts.axes import label_axis
from desktop_miner.gui.charts.canvas import Canvas, Figure
from desktop_miner.gui.charts.ink import blend
from desktop_miner.values.topics import TopicModel

_FADED = 0.55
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
        plot = box.adjusted(0, 0, 0, -canvas.line - 6)
        if not periods:
            canvas.text(plot, "These documents have no dates.", color=canvas.ink.muted)
            return
        step = plot.width() / len(periods)
        xs = [plot.left() + (at + 0.5) * step for at in range(len(periods))]
        most = max(self.model.periods.values())
        heights = [plot.height() * (count / most if self.by_documents else 1) for count in self.model.periods.values()]
        order = in_order_of_time(self.model)
        edges = list(
            accumulate(
                (
                    [moment.share * height for moment, height in zip(topics[number].timeline, heights, strict=True)]
                    for number in order
                ),
                lambda edge, thickness: [y + more for y, more in zip(edge, thickness, strict=True)],
                initial=[plot.center().y() - height / 2 for height in heights],
            )
        )
        labels = []
        for shade, (number, (top, bottom)) in enumerate(zip(order, pairwise(edges), strict=True)):
            band, color = _band(plot, xs, top, bottom), canvas.ink.color(shade)
            faded = self.chosen not in (None, number)
            canvas.fill(band, blend(color, canvas.ink.ground, _FADED * faded))
            canvas.painter.strokePath(band, QPen(blend(color, canvas.ink.ground, _FADED * faded), 0.5))
            canvas.mark(band, (number, None), f"{topics[number].label}\n{topics[number].share:.0%} of all documents")
            at = _thickest([low - high for high, low in zip(top, bottom, strict=True)])
            if bottom[at] - top[at] >= canvas.line / 2 or number == self.chosen:
                labels.append(
                    (number != self.chosen, top[at] - bottom[at], shade, QPointF(xs[at], (top[at] + bottom[at]) / 2))
                )
            if number == self.chosen:
                self._mark_periods(
                    canvas,
                    number,
                    [
                        QRectF(x - step / 2, high, step, low - high)
                        for x, high, low in zip(xs, top, bottom, strict=True)
                    ],
                )
        for _, lift, shade, anchor in sorted(labels, key=lambda label: label[:3]):
            # Where bands stand side by side at full height, their labels go down in steps.
            anchor.setY(
                anchor.y() - (shade % 7 - 3) / 7 * min(0, lift + 3 * canvas.line) * (-lift > 0.6 * plot.height())
            )
            font = canvas.ink.sized(0.9, bold=order[shade] == self.chosen)
            canvas.label(anchor, topics[order[shade]].label, plot, font=font)
        label_axis(canvas, plot, list(zip(xs, periods, strict=True)))

    def _mark_periods(self, canvas: Canvas, number: int, places: list[QRectF]) -> None:
        topic = self.model.topics[number]
        peak = max(moment.share for moment in topic.timeline)
        for moment, place in zip(topic.timeline, places, strict=True):
            if moment.share >= _THINNEST_STOP * peak:
                documents = wording.count(self.model.periods[moment.period], "document")
                tip = f"{topic.label}\n{moment.period}: {moment.share:.0%} of {documents}"
                canvas.mark(place, (number, moment.period), tip)


def in_order_of_time(model: TopicModel) -> list[int]:
    """The topics' numbers, early ones first. A topic's place here is also its colour, so that neighbours differ."""

    def centre(number: int) -> float:
        shares = [moment.share for moment in model.topics[number].timeline]
        return sum(at * share for at, share in enumerate(shares)) / (sum(shares) or 1)

    return sorted(range(len(model.topics)), key=centre)


def _thickest(thickness: list[float]) -> int:
    """The middle of the stretch where the band is thick, rather than a lone spike."""
    reach = len(thickness) // 40
    return max(
        range(len(thickness)), key=lambda at: thickness[at] * sum(thickness[max(0, at - reach) : at + reach + 1])
    )


def _band(plot: QRectF, xs: list[float], top: list[float], bottom: list[float]) -> QPainterPath:
    across = [plot.left(), *xs, plot.right()]
    path = QPainterPath(QPointF(plot.left(), top[0]))
    _flow(path, across, [top[0], *top, top[-1]])
    path.lineTo(plot.right(), bottom[-1])
    _flow(path, across[::-1], [bottom[0], *bottom, bottom[-1]][::-1])
    path.closeSubpath()
    return path


def _flow(path: QPainterPath, xs: Sequence[float], ys: Sequence[float]) -> None:
    """Level at every point, so that a curve never overshoots into the next band."""
    for (x, y), (next_x, next_y) in pairwise(zip(xs, ys, strict=True)):
        middle = (x + next_x) / 2
        path.cubicTo(middle, y, middle, next_y, next_x, next_y)
