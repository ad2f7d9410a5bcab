"""Every document as a dot. The dots are painted by NumPy into one image, so their number hardly matters."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPen, QPolygonF, QWheelEvent
from PySide6.QtWidgets import QToolTip

from desktop_miner.gui import wording
from desktop_miner.gui.charts.canvas import Canvas, Figure
from desktop_miner.gui.clusters.level import Level
from desktop_miner.gui.clusters.tiles import ClusterChart, described, short_label
from desktop_miner.gui.plain import tooltip
from desktop_miner.gui.theme import Theme
from desktop_miner.values.clusters import Clustering

_REACH = 8
_MOST_ZOOM = 40.0


class Dots(Figure):
    def __init__(self, level: Level, found: Clustering) -> None:
        self.level, self.found, self.places = level, found, found.places
        self.points = np.array(found.points, np.float32).reshape(-1, 2)
        sizes = [*(len(cluster.places) for cluster in found.clusters), len(found.outliers)]
        self.owners = np.repeat(np.arange(len(sizes)), sizes)
        self._middles = np.array([np.median(part, axis=0) for part in np.split(self.points, np.cumsum(sizes))[:-2]])
        self.zoom, self.shift = 1.0, np.zeros(2)
        self.drawn = self.points
        """Where each dot was last drawn."""

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        inner = box.adjusted(10, 10, -10, -10)

        def placed(points: np.ndarray) -> np.ndarray:
            plain = points * (inner.width(), inner.height()) + (inner.left(), inner.top())
            return np.asarray(plain * self.zoom + self.shift)

        self.drawn = placed(self.points)
        canvas.painter.drawImage(0, 0, self._image(canvas, box))
        for number, (cluster, middle) in enumerate(zip(self.found.clusters, placed(self._middles), strict=True)):
            name = "✓ " * (number in self.level.ticked) + short_label(cluster, 20)
            if box.contains(*middle) and canvas.label(QPointF(*middle), name, box, font=canvas.ink.sized(0.9, True)):
                canvas.mark(canvas.written[-1][0].adjusted(-5, -1, 5, 1), number, described(cluster), 4)

    def nearest(self, point: QPointF) -> int | None:
        distances = np.hypot(self.drawn[:, 0] - point.x(), self.drawn[:, 1] - point.y())
        return int(distances.argmin()) if distances.min() <= _REACH else None

    def inside(self, outline: list[QPointF]) -> list[int]:
        """The dots inside the lasso, by the even-odd rule."""
        box = QPolygonF(outline).boundingRect()
        rows = np.flatnonzero(
            ((self.drawn >= (box.left(), box.top())) & (self.drawn <= (box.right(), box.bottom()))).all(1)
        )
        (across, down), odd = self.drawn[rows].T.copy(), np.zeros(len(rows), bool)
        for start, end in zip(outline, [*outline[1:], outline[0]], strict=True):
            level = np.flatnonzero((start.y() > down) != (end.y() > down))
            slope = (end.x() - start.x()) / (end.y() - start.y() or 1)
            odd[level] ^= across[level] < start.x() + slope * (down[level] - start.y())
        return list(map(int, rows[odd]))

    def _image(self, canvas: Canvas, box: QRectF) -> QImage:
        ratio = canvas.painter.device().devicePixelRatioF()
        width, height = round(box.right() * ratio), round(box.bottom() * ratio)
        radius = ratio * float(
            np.clip(0.13 * self.zoom * (box.width() * box.height() / len(self.drawn)) ** 0.5, 0.8, 4)
        )
        colors = [*map(canvas.ink.color, range(len(self.found.clusters))), canvas.ink.muted]
        reach, spots = int(radius + 1), (self.drawn * ratio).astype(np.intp)
        seen = ((spots >= reach) & (spots < (width - reach, height - reach))).all(1)
        starts = spots[seen, 1] * width + spots[seen, 0]
        shades = np.array([color.rgb() & 0xFFFFFF for color in colors], np.uint32)[self.owners[seen]]
        pixels = np.zeros(width * height, np.uint32)
        steps = [(x, y) for x in range(-reach, reach + 1) for y in range(-reach, reach + 1)]
        # The soft rims go first, so that they never cover the middle of another dot.
        for cover, x, y in sorted((min(radius + 0.5 - (x * x + y * y) ** 0.5, 1), x, y) for x, y in steps):
            if cover > 0.1:
                pixels[starts + y * width + x] = shades | np.uint32(int(230 * cover) << 24)
        image = QImage(pixels.tobytes(), width, height, QImage.Format.Format_ARGB32).copy()
        image.setDevicePixelRatio(ratio)
        return image


class Map(ClusterChart):
    picked = Signal(object)
    """The places of a dot that was clicked, or of those in a lasso."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Map of documents")
        self.dots: Dots | None = None
        self._lasso: list[QPointF] = []
        self._pointed: int | None = None

    def show_level(self, level: Level) -> None:
        if not (self.dots and self.dots.found is level.found):
            self.dots = Dots(level, level.found) if level.found and level.found.points else None
            self._pointed, self._lasso = None, []
        self.show_figure(self.dots)

    def choose(self, number: int | None) -> None:
        if number is not None:
            self._lasso = []
        super().choose(number)

    def paint_over(self, painter: QPainter) -> None:
        super().paint_over(painter)
        painter.setPen(QPen(self.ink.text, 1.5))
        if self.dots and self._pointed is not None:
            painter.drawEllipse(QPointF(*self.dots.drawn[self._pointed]), 6, 6)
        painter.setPen(QPen(self.ink.text, 1.5, Qt.PenStyle.DashLine))
        painter.drawPolygon(self._lasso)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self.dots and self._pointed is not None:
            place, owner = self.dots.places[self._pointed], self.dots.owners[self._pointed]
            label = [*(cluster.label for cluster in self.dots.found.clusters), "Outlier"][owner]
            lines = filter(None, (wording.file_name(place.path), place.member, label))
            QToolTip.showText(event.globalPos(), tooltip("\n".join(lines)), self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._lasso = [event.position()] if event.button() == Qt.MouseButton.LeftButton else []

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        at, dragging = event.position(), self._lasso and event.buttons() & Qt.MouseButton.LeftButton
        if dragging and (at - self._lasso[-1]).manhattanLength() > 5:
            self._lasso.append(at)
        self._pointed = self.dots.nearest(at) if self.dots and not dragging and not self.mark_at(at) else None
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.dots and len(self._lasso) > 2:
            rows = self.dots.inside(self._lasso)
        elif self.dots and self._lasso and not self.mark_at(event.position()):
            rows = [row for row in [self.dots.nearest(event.position())] if row is not None]
        else:
            return super().mouseReleaseEvent(event)
        if rows:
            self.picked.emit([self.dots.places[row] for row in rows])
        else:
            self._lasso = []
        return self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._zoom(1.002 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if factor := {"+": 1.5, "=": 1.5, "-": 1 / 1.5}.get(event.text()):
            self._zoom(factor, (self.current.shape.boundingRect() if self.current else QRectF(self.rect())).center())
        else:
            super().keyPressEvent(event)

    def _zoom(self, factor: float, about: QPointF) -> None:
        if dots := self.dots:
            zoom, fixed = min(max(dots.zoom * factor, 1.0), _MOST_ZOOM), np.array([about.x(), about.y()])
            shift = fixed - (fixed - dots.shift) * zoom / dots.zoom
            dots.zoom, dots.shift = zoom, np.clip(shift, np.array([self.width(), self.height()]) * (1 - zoom), 0)
            self._lasso, self._pointed = [], None
            self.show_figure(dots)
