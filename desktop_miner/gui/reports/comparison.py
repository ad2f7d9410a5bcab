"""The files of one group of duplicates, side by side."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QSizePolicy, QStackedWidget, QWidget

from desktop_miner.errors import MinerError
from desktop_miner.features.reports import tables
from desktop_miner.features.reports.differences import MarkedText, compare
from desktop_miner.features.reports.spreadsheet import moment
from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest, ignore
from desktop_miner.gui.context import Context
from desktop_miner.gui.plain import one_line, tooltip
from desktop_miner.gui.preview.renderer import PIXELS, DrawRequest
from desktop_miner.gui.preview.text_view import TextView, reflowed
from desktop_miner.gui.widgets.buttons import icon_button
from desktop_miner.gui.widgets.labels import Label, Line
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.library import Library
from desktop_miner.model import Place, Span
from desktop_miner.values import phrases
from desktop_miner.values.reports import Copy, Duplicates

_BESIDE = 2
"""How many copies are shown beside the first. Buttons page through the rest."""
_PICTURE_WIDTH = 700


class _Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.image.size().scaled(self.size().boundedTo(self.image.size()), Qt.AspectRatioMode.KeepAspectRatio)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(QRectF((self.width() - size.width()) / 2, 0, size.width(), size.height()), self.image)


class CopyCard(QFrame):
    def __init__(self, context: Context, ticked: Callable[[Copy, bool], object]) -> None:
        super().__init__()
        self._context = context
        self.copy: Copy
        self._name, self._folder, self._facts = Line(role="strong"), Line(role="muted"), Line(role="muted")
        self._remark = Label(role="warning", wrap=True)
        self.tick = QCheckBox("Trash")
        self.tick.clicked.connect(lambda on: ticked(self.copy, on))
        self.text, self._picture = TextView(context.theme), _Picture()
        self._nothing = Label(role="muted", wrap=True)
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._content = QStackedWidget()
        for widget in (self.text, self._picture, self._nothing):
            self._content.addWidget(widget)
        opener = context.opener
        actions = row(
            *(self.tick, None),
            icon_button(context.theme, "zoom", "Open", lambda: opener.open(Place(self.copy.path))),
            icon_button(context.theme, "folder", "Show in folder", lambda: opener.show_in_folder(self.copy.path)),
            spacing=2,
        )
        head = column(self._name, self._folder, self._facts, self._remark, actions, spacing=2, margins=(12, 10, 8, 0))
        self.setLayout(column(head, self._content, spacing=4, margins=(1, 0, 1, 6), grow=self._content))
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def show_copy(self, copy: Copy, group: Duplicates) -> None:
        self.copy = copy
        self._name.setText(wording.file_name(copy.path))
        self._folder.setText(wording.folder_trail(copy.path, self._context.monitor.indexing.folders))
        self._folder.setToolTip(tooltip(copy.path))
        self._facts.setText(phrases.joined(phrases.size(copy.size), moment(copy.modified)[:16]))
        remark = tables.remark(copy, group)
        self._remark.setText(remark[:1].upper() + remark[1:] or " ")
        self.tick.setEnabled(copy.standing == "here")
        self.tick.setAccessibleName(one_line(f"Trash {copy.path}"))
        self._nothing.setText("Its content cannot be shown here.")
        self.text.show_text("", [], None)
        self._content.setCurrentWidget(self.text)

    def show_text(self, text: str, marks: list[Span]) -> None:
        self.text.show_text(text, marks, 0 if marks else None)
        if self._content.currentWidget() is self.text and not text.strip():
            self._content.setCurrentWidget(self._nothing)

    def withhold_picture(self) -> None:
        self._nothing.setText("This picture is sensitive. Open it to see it.")
        self._content.setCurrentWidget(self._nothing)

    def show_picture(self, image: QImage) -> None:
        self._picture.image = image
        self._content.setCurrentWidget(self._picture)
        self._picture.update()


class Comparison(QWidget):
    def __init__(
        self, context: Context, is_ticked: Callable[[Copy], bool], ticked: Callable[[Copy, bool], object]
    ) -> None:
        super().__init__()
        self._context, self._is_ticked = context, is_ticked
        self._texts, self._pictures = Latest(context.workers.preview), Latest(context.renderer.worker)
        self.group: Duplicates | None = None
        self._start = 1
        self.cards = [CopyCard(context, ticked) for _ in range(1 + _BESIDE)]
        self._note, self._place = Line(role="muted", elide=Qt.TextElideMode.ElideRight), Label(role="muted")
        self._earlier = icon_button(context.theme, "left", "Previous copies", partial(self._turn, -_BESIDE))
        self._later = icon_button(context.theme, "right", "Next copies", partial(self._turn, _BESIDE))
        cards = row(*self.cards, spacing=10)
        self.setLayout(
            column(cards, row(self._note, self._place, self._earlier, self._later, grow=self._note), grow=cards)
        )

    def show_group(self, group: Duplicates | None) -> None:
        if group != self.group:
            self.group, self._start = group, 1
            self._turn(0)
        self.show_ticks()

    def show_ticks(self) -> None:
        for card in self.cards[: len(self._shown())]:
            card.tick.setChecked(self._is_ticked(card.copy))

    def _shown(self) -> list[Copy]:
        return [self.group.copies[0], *self.group.copies[self._start : self._start + _BESIDE]] if self.group else []

    def _turn(self, step: int) -> None:
        self._start += step
        group, shown = self.group, self._shown()
        self._texts.cancel()
        self._pictures.cancel()
        if group is None:
            return
        for number, card in enumerate(self.cards):
            card.setVisible(number < len(shown))
        for card, copy in zip(self.cards, shown, strict=False):
            card.show_copy(copy, group)
        self.show_ticks()
        for widget in (self._place, self._earlier, self._later):
            widget.setVisible(len(group.copies) > len(self.cards))
        self._earlier.setEnabled(self._start > 1)
        self._later.setEnabled(self._start + _BESIDE < len(group.copies))
        self._place.setText(f"{self._start + len(shown) - 1:,} of {len(group.copies):,}")
        self._note.setText("These files are the same, byte for byte." if group.identical else "Comparing…")
        if group.of_one_picture:
            self._note.setText("One picture, resized, recompressed or turned. The best copy comes first.")
        else:
            self._texts.call(
                lambda library: compare(shown, group.identical, library.search.preview),
                self._take_texts,
                self._note.setText,
            )
        if any(copy.kind == "picture" for copy in shown):
            self._pictures.call(partial(self._draw, shown), self._take_pictures, ignore)

    def _take_texts(self, found: tuple[list[MarkedText], bool]) -> None:
        texts, whole = found
        for card, (text, marks) in zip(self.cards, texts, strict=False):
            card.show_text(reflowed(text, card.copy.path), marks)
        if self.group and not self.group.identical:
            marked = any(marks for _, marks in texts)
            note = "Words that differ are marked." if marked else "No words differ. Layout, order and pictures may."
            self._note.setText(note if whole else f"Only the start of each is compared. {note}")

    def _draw(self, copies: Sequence[Copy], library: Library) -> dict[int, QImage | None]:
        """The pictures by card. If one is sensitive, all are None, since they show the same thing."""
        pictures = {number: copy for number, copy in enumerate(copies) if copy.kind == "picture"}
        if any(library.thumbnails.of(copy.path).withheld for copy in pictures.values()):
            return dict.fromkeys(pictures)
        images: dict[int, QImage | None] = {}
        for number, copy in pictures.items():
            if copy.standing in ("here", "backup"):
                with suppress(MinerError):
                    drawing = self._context.renderer.draw(DrawRequest(Path(copy.path), None, _PICTURE_WIDTH))
                    images[number] = QImage(drawing.pixels, drawing.width, drawing.height, PIXELS).copy()
        return images

    def _take_pictures(self, images: dict[int, QImage | None]) -> None:
        for number, image in images.items():
            if image is None:
                self.cards[number].withhold_picture()
            else:
                self.cards[number].show_picture(image)
