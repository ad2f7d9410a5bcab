"""A report on paper: its charts on one sheet as a picture, and as a PDF with the tables after it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from PySide6.QtCore import QBuffer, QMarginsF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QGuiApplication, QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from desktop_miner.features.reports import tables
from desktop_miner.gui.charts.canvas import LEFT, RIGHT, Canvas, Figure
from desktop_miner.gui.charts.ink import Ink
from desktop_miner.gui.plain import one_line
from desktop_miner.gui.reports.figures import Figures, spending_charts
from desktop_miner.system.desktop import APP_NAME
from desktop_miner.system.display import qt_without_display
from desktop_miner.values import phrases
from desktop_miner.values.reports import BREAKDOWNS, SPENDING_PARTS, Stats

SIZE = QSize(1050, 1485)
"""A4, at five units a millimetre."""

_MARGIN = 50
_ROW = 24
_COLUMN = 110
_SHARPNESS = 2


def charts(stats: Stats, parts: Sequence[str]) -> list[list[tuple[str, Figure]]]:
    """Rows of charts with their headings. They show spending if all of `parts` are about money."""
    if stats.spending and SPENDING_PARTS.keys() >= set(parts or BREAKDOWNS):
        return spending_charts(stats.spending)
    files, size = Figures(stats, by_size=False), Figures(stats, by_size=True)
    rows = [
        [("Kinds, by number of files", files.kinds()), ("Kinds, by size", size.kinds())],
        [("Formats, by number of files", files.formats()), ("Formats, by size", size.formats())],
        [("Folders, by size", size.folders())],
        [("Files by year", files.years())],
        [("Files by size", files.sizes()), (tables.HEADINGS["state"], files.states())],
    ]
    return rows if stats.files else []


def byline(stats: Stats) -> str:
    summary = tables.spent_in_all(stats.spending) if stats.spending else tables.summary(stats)
    return phrases.joined(summary, f"{APP_NAME}, {date.today()}")


@dataclass(frozen=True)
class Sheet(Figure):
    stats: Stats
    parts: Sequence[str] = ()

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        box = box.adjusted(_MARGIN, _MARGIN, -_MARGIN, -_MARGIN)
        canvas.text(QRectF(box.left(), box.top(), box.width(), 36), self.stats.title, font=canvas.ink.sized(2, True))
        canvas.text(QRectF(box.left(), box.top() + 38, box.width(), _ROW), byline(self.stats), color=canvas.ink.muted)
        rows = charts(self.stats, self.parts)
        for number, row in enumerate(rows):
            height, width = (box.height() - 60) / max(len(rows), 3), (box.width() + 40) / len(row)
            for place, (heading, figure) in enumerate(row):
                cell = QRectF(box.left() + place * width, box.top() + 84 + number * height, width - 40, height - 24)
                canvas.text(
                    QRectF(cell.left(), cell.top(), cell.width(), _ROW), heading, font=canvas.ink.sized(1.2, True)
                )
                figure.draw(canvas, cell.adjusted(0, _ROW + 6, 0, 0))


@dataclass(frozen=True)
class _TablePage(Figure):
    lines: Sequence[tuple[Sequence[str], bool]]
    """Cells, and whether they are a heading."""

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        for number, (cells, is_heading) in enumerate(self.lines):
            row = QRectF(_MARGIN, _MARGIN + number * _ROW, box.width() - 2 * _MARGIN, _ROW)
            font = canvas.ink.sized(bold=is_heading)
            if cells:
                canvas.fill(QRectF(row.left(), row.bottom(), row.width(), 1), canvas.ink.grid)
                first = row.adjusted(0, 0, -_COLUMN * (len(cells) - 1), 0)
                # Of a long path, the end says most.
                name = canvas.metrics(font).elidedText(
                    one_line(cells[0]), Qt.TextElideMode.ElideLeft, first.width() - 4
                )
                canvas.text(first, name, LEFT, font=font)
            for place, cell in enumerate(reversed(cells[1:])):
                canvas.text(row.adjusted(0, 0, -_COLUMN * place, 0), cell, RIGHT, font=font)


def png(figure: Figure, size: QSize) -> bytes:
    ink = _ink()
    image, buffer = QImage(size * _SHARPNESS, QImage.Format.Format_RGB32), QBuffer()
    with QPainter(image) as painter:
        painter.scale(_SHARPNESS, _SHARPNESS)
        _paint(painter, ink, figure, size)
    image.setText("Software", APP_NAME)
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def svg(figure: Figure, size: QSize) -> bytes:
    ink = _ink()
    drawing, buffer = QSvgGenerator(), QBuffer()
    drawing.setOutputDevice(buffer)
    drawing.setViewBox(QRect(0, 0, size.width(), size.height()))
    drawing.setTitle(" ")
    drawing.setDescription(f"Made by {APP_NAME}")
    with QPainter(drawing) as painter:
        _paint(painter, ink, figure, size)
    # A viewer that lacks the font would fall back to one with serifs.
    return re.sub(rb'(<[^<>]* font-family="[^"]*)"', rb'\1, Helvetica, Arial, sans-serif"', buffer.data().data())


def pdf(stats: Stats, parts: Sequence[str]) -> bytes:
    ink, buffer = _ink(), QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(one_line(stats.title))
    writer.setCreator(APP_NAME)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(127)
    with QPainter(writer) as painter:
        _paint(painter, ink, Sheet(stats, parts), SIZE)
        for page in _table_pages(stats, parts):
            writer.newPage()
            _paint(painter, ink, page, SIZE)
    return bytes(buffer.data().data())


def _table_pages(stats: Stats, parts: Sequence[str]) -> Iterator[Figure]:
    most = (SIZE.height() - 2 * _MARGIN) // _ROW
    lines: list[tuple[Sequence[str], bool]] = []
    for part in parts:
        heading = ((tables.HEADINGS[part], *tables.columns(part)[1:]), True)
        for number, row in enumerate(stats.rows(part)):
            if len(lines) + (1 if number else 4) > most:
                yield _TablePage(lines)
                lines = []
            if not lines or not number:
                lines += [((), False), heading] if lines else [heading]
            lines.append((tables.cells(part, row), False))
    if lines:
        yield _TablePage(lines)


def _ink() -> Ink:
    """The light colour scheme. Measuring text needs a Qt application, so this starts one if there is none."""
    if QGuiApplication.instance() is None:
        QGuiApplication([APP_NAME, *qt_without_display()])
    font = QGuiApplication.font()
    font.setPixelSize(13)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return Ink.load("light", font)


def _paint(painter: QPainter, ink: Ink, figure: Figure, size: QSize) -> None:
    box = QRectF(0, 0, size.width(), size.height())
    painter.fillRect(box, ink.ground)
    figure.draw(Canvas(painter, ink), box)
