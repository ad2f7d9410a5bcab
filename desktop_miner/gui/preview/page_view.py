"""A PDF's real page with the matches marked, or a picture."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.preview.page_canvas import MARGIN, PageCanvas
from desktop_miner.gui.preview.renderer import PIXELS, Drawing, DrawRequest
from desktop_miner.gui.widgets.buttons import icon_button
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.library import Library
from desktop_miner.model import Place


@dataclass(frozen=True)
class _Wanted:
    place: Place
    page: int
    is_pdf: bool
    words: frozenset[str]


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
        self._pages = self._drawn_width = 0
        self._nth: int | None = None
        self.canvas = PageCanvas(context.theme)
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

    def show_page(self, place: Place, page: int, is_pdf: bool, words: frozenset[str], nth: int | None) -> None:
        """`nth` says which of the page's matches is the current one."""
        wanted = _Wanted(place, page, is_pdf, words)
        before, self._wanted, self._nth = self._wanted, wanted, nth
        if place != self._place:
            self._place = place
            self.canvas.image, self._pages = QImage(), 0
            self.canvas.secrets, self.canvas.withheld = (), False
            self.canvas.set_words(())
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
        if wanted and 1 <= wanted.page + pages <= self._pages:
            self._wanted, self._nth = replace(wanted, page=wanted.page + pages), None
            self._draw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._wanted and self.width() != self._drawn_width:
            self._resized.start()

    def _draw(self) -> None:
        wanted = self._wanted
        if wanted is None:
            return
        self._show_position()
        ratio, self._drawn_width = self.devicePixelRatioF(), self.width()
        room = max(100, self.width() - 2 * MARGIN - 14)
        width = round(room * ratio * (2 if self._zoom.isChecked() else 1))

        def draw(library: Library) -> tuple[QImage, Drawing, int]:
            scan = library.documents.scanned_page(wanted.place, wanted.page)
            path, page = library.search.file_for(wanted.place), wanted.page if wanted.is_pdf else None
            request = DrawRequest(path, page, width, wanted.words, library.home, scan, wanted.page)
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
        self.canvas.set_words(drawing.words)
        self.canvas.resize(image.deviceIndependentSize().toSize() + QSize(2 * MARGIN, 2 * MARGIN))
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
