"""A PDF's real page with the matches marked, or a picture."""

from dataclasses import dataclass, replace
from itertools import chain

from PySide6.QtCore import QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.preview.renderer import PIXELS, Drawing, DrawRequest
from desktop_miner.gui.theme import Theme
from desktop_miner.gui.widgets.buttons import icon_button
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.library import Library
from desktop_miner.model import Place
from desktop_miner.values.scans import Box

_MARGIN = 10


@dataclass(frozen=True)
class _Wanted:
    place: Place
    page: int | None
    words: frozenset[str]


class _Canvas(QWidget):
    double_clicked = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.image = QImage()
        self.marks: tuple[tuple[Box, ...], ...] = ()
        self.current: int | None = None
        self.secrets: tuple[tuple[Box, ...], ...] = ()
        self.withheld = False
        """Hide the whole page: it has a secret whose position is not known, as in a scan."""
        self.revealed = False

    def rect_of(self, box: Box) -> QRectF:
        size = self.image.deviceIndependentSize()
        left, top, width, height = box
        rect = QRectF(left * size.width(), top * size.height(), width * size.width(), height * size.height())
        return rect.translated(_MARGIN, _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        sheet = self.rect_of((0, 0, 1, 1))
        with QPainter(self) as painter:
            if self.image.isNull():
                painter.setPen(self._theme.colors.muted)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Drawing…")
                return
            painter.fillRect(sheet.adjusted(-1, -1, 1, 1), self._theme.colors.border)
            if self.withheld and not self.revealed:
                painter.setPen(self._theme.colors.text)
                note = "This shows a secret that cannot be covered. Choose Reveal to see it, or Text to read the rest."
                flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(sheet.adjusted(30, min(60, sheet.height() / 4), -30, 0), flags, note)
                return
            painter.fillRect(sheet, Qt.GlobalColor.white)
            painter.drawImage(sheet.topLeft(), self.image)
            for box in () if self.revealed else chain(*self.secrets):
                painter.fillRect(self.rect_of(box).adjusted(-2, -2, 2, 2), Qt.GlobalColor.darkGray)
            # Like a highlighter pen: paper is white in either theme.
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            for number, boxes in enumerate(self.marks):
                painter.setOpacity(1 if number == self.current else 0.4)
                for box in boxes:
                    painter.fillRect(self.rect_of(box).adjusted(-1.5, -1.5, 1.5, 1.5), self._theme.colors.mark_current)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()


class PageView(QWidget):
    failed = Signal(object)
    drawn = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._renderer = context.renderer
        self._latest = Latest(context.renderer.worker)
        self._wanted: _Wanted | None = None
        self._place: Place | None = None
        self._revealed: Place | None = None
        self._pages = 0
        self._nth: int | None = None
        self.canvas = _Canvas(context.theme)
        self._area = QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter)
        self._area.setProperty("role", "canvas")
        self._area.setAccessibleName("Page or picture")
        self._area.setWidget(self.canvas)
        self.canvas.setAutoFillBackground(False)
        self._back = icon_button(context.theme, "left", "Previous page", lambda: self.turn(-1), "Alt+PgUp")
        self._forward = icon_button(context.theme, "right", "Next page", lambda: self.turn(1), "Alt+PgDown")
        self._zoom = icon_button(context.theme, "zoom", "Zoom", self._draw, "Ctrl+E")
        self._zoom.setCheckable(True)
        self.canvas.double_clicked.connect(self._zoom.click)
        self.position = Label(role="muted")
        self.controls = frame(row(self._back, self.position, self._forward, self._zoom, spacing=2))
        """For the pane to put in its footer."""
        self.setLayout(column(self._area))
        self._resized = QTimer(self, singleShot=True, interval=80)
        self._resized.timeout.connect(self._draw)

    def show_page(self, place: Place, page: int | None, words: frozenset[str], nth: int | None) -> None:
        """`page` is None for a picture. `nth` says which of the page's matches is the current one."""
        wanted = _Wanted(place, page, words)
        before, self._wanted, self._nth = self._wanted, wanted, nth
        if place != self._place:
            self._place = place
            self.canvas.image, self._pages = QImage(), 0
            self.canvas.secrets, self.canvas.withheld = (), False
            self.canvas.resize(200, 60)
            self.reveal(self._revealed)
        if wanted != before:
            self._draw()
        elif not self._latest.busy:
            self._go_to_mark()

    @property
    def has_secrets(self) -> bool:
        return bool(self.canvas.secrets) or self.canvas.withheld

    def reveal(self, place: Place | None) -> None:
        """Uncover the secrets of this document, and of no other."""
        self._revealed = place
        self.canvas.revealed = place is not None and place == self._place
        self.canvas.update()

    def pause(self) -> None:
        """Cancel the pending drawing. What is shown stays until the next `show_page`."""
        self._latest.cancel()
        self._wanted = None

    def turn(self, pages: int) -> None:
        wanted = self._wanted
        if wanted and wanted.page and 1 <= wanted.page + pages <= self._pages:
            self._wanted, self._nth = replace(wanted, page=wanted.page + pages), None
            self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.oldSize().isValid() and event.size().width() != event.oldSize().width():
            self._resized.start()

    def _draw(self) -> None:
        wanted = self._wanted
        if wanted is None:
            return
        self._show_position()
        ratio = self.devicePixelRatioF()
        room = max(100, self.width() - 2 * _MARGIN - 14)
        width = round(room * ratio * (2 if self._zoom.isChecked() else 1))

        def draw(library: Library) -> tuple[QImage, Drawing, int]:
            scan = library.documents.scanned_page(wanted.place, wanted.page or 1) if wanted.words else None
            request = DrawRequest(
                library.search.file_for(wanted.place), wanted.page, width, wanted.words, library.home, scan
            )
            drawing = self._renderer.draw(request)
            image = QImage(drawing.pixels, drawing.width, drawing.height, PIXELS).copy()
            image.setDevicePixelRatio(ratio)
            return image, drawing, library.documents.sensitive.count_on_page(wanted.place, wanted.page)

        self._latest.call(draw, lambda result: self._take(*result), self._fail)

    def _fail(self, message: str) -> None:
        self._wanted = None
        self.failed.emit(message)

    def _take(self, image: QImage, drawing: Drawing, secrets: int) -> None:
        self.canvas.secrets, self.canvas.withheld = drawing.secrets, secrets > len(drawing.secrets)
        self.canvas.image, self.canvas.marks, self._pages = image, drawing.marks, drawing.pages
        self.canvas.resize(image.deviceIndependentSize().toSize() + QSize(2 * _MARGIN, 2 * _MARGIN))
        self._area.verticalScrollBar().setValue(0)
        self._show_position()
        self._go_to_mark()
        self.drawn.emit()

    def _go_to_mark(self) -> None:
        marks = self.canvas.marks
        self.canvas.current = None if self._nth is None or not marks else min(self._nth, len(marks) - 1)
        if self.canvas.current is not None and marks[self.canvas.current]:
            centre = self.canvas.rect_of(marks[self.canvas.current][0]).center().toPoint()
            self._area.ensureVisible(centre.x(), centre.y(), 120, self._area.height() // 3)
        self.canvas.update()

    def _show_position(self) -> None:
        page = self._wanted.page if self._wanted else None
        self.position.setText(f"Page {page:,} of {self._pages:,}" if page and self._pages > 1 else "")
        for button, possible in ((self._back, page != 1), (self._forward, page != self._pages)):
            button.setVisible(bool(page) and self._pages > 1)
            button.setEnabled(possible)
