"""A list of documents that can be opened, shown in their folder and dragged out."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QDrag, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QListView

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.delegate import HitDelegate
from desktop_miner.gui.files.hit_model import HitModel, ModelIndex
from desktop_miner.gui.plain import file_data
from desktop_miner.gui.widgets.buttons import Menu, key_names
from desktop_miner.model import Hit


class FileList(QListView):
    current_changed = Signal()
    more_wanted = Signal()
    """The end of the list is near."""

    def __init__(self, context: Context, name: str, snippet_lines: int = 2) -> None:
        super().__init__()
        self._context = context
        self.rows = HitModel()
        self.rows.setParent(self)
        self.extend_menu: Callable[[Menu, Hit], object] | None = None
        """A page may add its own entries to a row's menu."""
        self.setModel(self.rows)
        self._delegate = HitDelegate(
            self, self.rows, context.theme, lambda: context.monitor.indexing.folders, snippet_lines
        )
        self.setItemDelegate(self._delegate)
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragEnabled(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.verticalScrollBar().setSingleStep(24)
        self.verticalScrollBar().valueChanged.connect(self._check_end)
        self.verticalScrollBar().rangeChanged.connect(self._check_end)
        self.doubleClicked.connect(lambda: self.activate(False))

    @property
    def current(self) -> Hit | None:
        index = self.currentIndex()
        return self.rows.hits[index.row()] if index.isValid() else None

    def screenful(self) -> int:
        """Enough rows to fill the window."""
        return self.window().height() // self._delegate.row_height + 1

    def show_hits(self, hits: Sequence[Hit], keep_place: bool = False) -> None:
        """With `keep_place`, the same document stays selected and the list does not scroll."""
        if keep_place and hits == self.rows.hits:
            return
        current = self.current
        row, scrolled = (self.currentIndex().row(), self.verticalScrollBar().value()) if keep_place else (0, 0)
        self.rows.replace(hits)
        if keep_place and current and (found := self.rows.row_of(current.place)) is not None:
            # The top row was selected for the user. It must not be pushed out of sight, where Enter would open it.
            out_of_sight = found >= self.viewport().height() // self._delegate.row_height
            row = 0 if row == 0 and out_of_sight else found
        self.executeDelayedItemsLayout()
        self.select(row)
        self.verticalScrollBar().setValue(scrolled)
        if not hits:
            self.current_changed.emit()

    def select(self, row: int) -> None:
        if self.rows.hits:
            self.setCurrentIndex(self.rows.index(max(0, min(row, len(self.rows.hits) - 1))))

    def step(self, rows: int) -> None:
        self.select(self.currentIndex().row() + rows)

    def activate(self, in_folder: bool) -> None:
        if hit := self.current:
            if in_folder:
                self._context.opener.show_in_folder(hit.path)
            else:
                self._context.opener.open(hit.place)

    def copy_path(self) -> None:
        if hit := self.current:
            self._context.opener.copy_path(hit.path)

    def currentChanged(self, current: ModelIndex, previous: ModelIndex) -> None:
        super().currentChanged(current, previous)
        self.current_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activate(bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy_path()
        elif event.text().isprintable() and event.text():
            event.ignore()  # The window passes it to the search box.
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        hit = self.current
        if hit is None:
            return
        opener = self._context.opener
        menu = Menu(self, "File")
        menu.add("Open", partial(opener.open, hit.place), key_names("Return"))
        menu.add("Show in folder", partial(opener.show_in_folder, hit.path), key_names("Ctrl+Return"))
        menu.add("Copy path", partial(opener.copy_path, hit.path), key_names("Ctrl+C"))
        if self.extend_menu:
            menu.addSeparator()
            self.extend_menu(menu, hit)
        if hit.copies:
            menu.addSeparator()
            menu.add("Show a copy in its folder")
            for path in hit.copies[:8]:
                menu.add(
                    wording.trail(path, self._context.monitor.indexing.folders), partial(opener.show_in_folder, path)
                )
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        centre = self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).center())
        menu.popup(event.globalPos() if by_mouse else centre)

    def startDrag(self, actions: Qt.DropAction) -> None:
        if hit := self.current:
            self._context.opener.fetch(hit.place, self._drag)

    def _drag(self, path: Path) -> None:
        # Copying an attachment out can take longer than the user holds the button.
        if QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:
            drag = QDrag(self)
            drag.setMimeData(file_data(path))
            row = self.viewport().grab(self.visualRect(self.currentIndex()))
            drag.setPixmap(row.scaledToWidth(row.width() * 2 // 3, Qt.TransformationMode.SmoothTransformation))
            # Never a move: a drop must not take the file from its folder.
            drag.exec(Qt.DropAction.CopyAction)

    def _check_end(self) -> None:
        bar = self.verticalScrollBar()
        if self.isVisible() and bar.maximum() - bar.value() < self.viewport().height():
            self.more_wanted.emit()
