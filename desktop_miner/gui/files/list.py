"""A list of documents that can be opened, selected and acted on."""

import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListView

from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest, ignore
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.delegate import HitDelegate
from desktop_miner.gui.files.hit_model import HitModel, ModelIndex
from desktop_miner.gui.files.selection import FileSelection
from desktop_miner.gui.widgets.buttons import Menu
from desktop_miner.model import Hit, Place
from desktop_miner.values.filing import Plan
from desktop_miner.values.tags import Annotation

_MOST_RETAGGED = 2000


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
        self._delegate = HitDelegate(self, self.rows, context, snippet_lines)
        self.setItemDelegate(self._delegate)
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selection = FileSelection(
            self, context, lambda _, row: [self.rows.hits[row].place], lambda row: self.rows.hits[row].copies
        )
        self.selection.extend_menu = self._extend_menu
        self.selection.is_loose = lambda row: bool(self.rows.hits[row].missing) or self.rows.hits[row].related
        self.selection.open_keys = ("Return", "Ctrl+Return")
        self._trashed: dict[Place, tuple[int, Hit]] = {}
        """The rows that went to the trash, and where they were, for undo."""
        context.actions.changed.connect(self._follow)
        self._tags_call = Latest(context.workers.extras)
        context.tags.counted.connect(self._ask_for_tags)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.verticalScrollBar().setSingleStep(24)
        self.verticalScrollBar().valueChanged.connect(self._check_end)
        self.verticalScrollBar().rangeChanged.connect(self._check_end)
        context.thumbnails.loaded.connect(self._repaint)
        self.doubleClicked.connect(lambda: self.activate(False))

    @property
    def current(self) -> Hit | None:
        index = self.currentIndex()
        return self.rows.hits[index.row()] if index.isValid() else None

    def screenful(self) -> int:
        """Enough rows to fill the window."""
        return self.window().height() // self._delegate.row_height + 1

    def show_hits(self, hits: Sequence[Hit], keep_place: bool = False) -> None:
        """With `keep_place`, the same documents stay selected and the list does not scroll."""
        if keep_place and hits == self.rows.hits:
            return
        if not keep_place:
            self._trashed.clear()
        with self.selection.kept() if keep_place else nullcontext():
            self._replace(hits, keep_place)

    def _replace(self, hits: Sequence[Hit], keep_place: bool) -> None:
        current = self.current
        row, scrolled = (self.currentIndex().row(), self.verticalScrollBar().value()) if keep_place else (0, 0)
        self.rows.replace(hits)
        if keep_place and current and (found := self.rows.row_of(current.place)) is not None:
            # The top row was selected for the user. It must not be pushed out of sight, where Enter would open it.
            out_of_sight = self.visualRect(self.rows.index(found)).bottom() >= self.viewport().height()
            row = 0 if row == 0 and out_of_sight else found
        self.executeDelayedItemsLayout()
        self.select(row)
        self.verticalScrollBar().setValue(scrolled)
        if not hits:
            self.current_changed.emit()

    def select(self, row: int) -> None:
        if self.rows.hits:
            # setCurrentIndex() would extend the selection while Shift or Ctrl is held for something else.
            index = self.rows.index(max(0, min(row, len(self.rows.hits) - 1)))
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def step(self, rows: int) -> None:
        self.select(self.currentIndex().row() + rows)

    def activate(self, in_folder: bool) -> None:
        if hit := self.current:
            if in_folder:
                self._context.opener.show_in_folder(hit.path)
            else:
                self._context.opener.open(hit.place)

    def copy_path(self) -> None:
        self.selection.copy_paths()

    def currentChanged(self, current: ModelIndex, previous: ModelIndex) -> None:
        super().currentChanged(current, previous)
        self.current_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activate(bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))
        elif event.text().isprintable() and event.text():
            event.ignore()  # The window passes it to the search box.
        else:
            super().keyPressEvent(event)

    def startDrag(self, actions: Qt.DropAction) -> None:
        self.selection.drag()

    def _extend_menu(self, menu: Menu) -> None:
        hit = self.rows.hits[self.selectedIndexes()[0].row()]
        if self.extend_menu and hit is self.current:
            self.extend_menu(menu, hit)
        if hit.copies:
            menu.addSeparator()
            menu.add("Show a copy in its folder")
            roots, opener = self._context.monitor.indexing.folders, self._context.opener
            for path in hit.copies[:8]:
                menu.add(wording.trail(path, roots), partial(opener.show_in_folder, path))

    def _follow(self, done: Plan, undone: bool) -> None:
        """Show an action's outcome at once, also on a page that does not ask for its rows again."""
        moved = {move.source: move.target for move in done.moves if move.kind in ("move", "rename")}
        hits, trashed = [], {move.source for move in done.moves if move.trash and not undone}
        for row, hit in enumerate(self.rows.hits):
            if hit.path in trashed:
                self._trashed[hit.place] = row, hit
            elif path := moved.get(hit.path):
                name = hit.name if hit.member else os.path.basename(path)
                hits.append(replace(hit, path=path, name=name, title=name if hit.title == hit.name else hit.title))
            else:
                hits.append(hit)
        back = {move.target for move in done.moves if move.trash and undone}
        for place in [place for place in self._trashed if place.path in back]:
            row, hit = self._trashed.pop(place)
            if self.rows.row_of(place) is None:
                hits.insert(row, hit)
        self.show_hits(hits, keep_place=True)

    def _ask_for_tags(self) -> None:
        """Not every page asks for its rows again when a tag changes."""
        if places := [hit.place for hit in self.rows.hits[:_MOST_RETAGGED]]:
            self._tags_call.call(lambda library: library.tags.of(*places), self._show_tags, ignore)

    def _show_tags(self, annotations: list[Annotation]) -> None:
        known = {Place(one.path, one.member): one for one in annotations}
        for row, hit in enumerate(self.rows.hits[:_MOST_RETAGGED]):
            if now := known.get(hit.place):
                self.rows.hits[row] = replace(hit, tags=now.tags, note=now.note)
        self._repaint()

    def _repaint(self) -> None:
        self.viewport().update()

    def _check_end(self) -> None:
        bar = self.verticalScrollBar()
        if self.isVisible() and bar.maximum() - bar.value() < self.viewport().height():
            self.more_wanted.emit()
