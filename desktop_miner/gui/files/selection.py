"""Gives any item view a selection of many files, with their menu, their keys and dragging out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QModelIndex, QObject, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QDrag, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView

from desktop_miner.gui.calls import Job
from desktop_miner.gui.files.actions import TAG_KEYS, TRASH_KEYS, SelectedFiles
from desktop_miner.gui.plain import file_data
from desktop_miner.gui.widgets.buttons import Menu, key_names
from desktop_miner.library import Library
from desktop_miner.model import Place

if TYPE_CHECKING:
    from desktop_miner.gui.context import Context

_Rows = dict[QModelIndex, list[int]]
"""The numbers of rows, by their parent."""
_TOP = QModelIndex()
_SELECT_ROWS = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows


class FileSelection(QObject):
    """Make it after the view has its model. The view's `startDrag` should call `drag`."""

    def __init__(
        self,
        view: QAbstractItemView,
        context: "Context",
        places_at: Callable[[QModelIndex, int], Sequence[Place]],
        copies_at: Callable[[int], Sequence[str]] = lambda _: (),
    ) -> None:
        """`places_at` gives a row's documents, by its parent and number: to make an index for every row is slow.

        `copies_at` gives the identical files that are folded into a row of a flat list.
        """
        super().__init__(view)
        self._view, self._context, self._places_at, self._copies_at = view, context, places_at, copies_at
        self.all_places: Callable[[bool], Job[list[Place]] | None] = lambda _loose: None
        """For a view that loads its rows bit by bit: makes the job that lists them all, or all but the loose ones."""
        self.is_loose: Callable[[int], bool] = lambda _: False
        """Whether a row is a result that lacks some of the query's words."""
        self.extend_menu: Callable[[Menu], object] = lambda _: None
        """Adds the view's own entries to the menu of a single document."""
        self.open_keys = ("", "")
        """The view's keys for "Open" and "Show in folder", which the menu shows."""
        self._all = False
        """Whether the rows that are not loaded yet are selected too."""
        self._with_loose = False
        self._adjusting = False
        view.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        view.setDragEnabled(True)
        view.installEventFilter(self)
        view.viewport().installEventFilter(self)
        view.selectionModel().selectionChanged.connect(self._on_selected)
        view.model().modelReset.connect(self._on_reset)
        view.model().rowsInserted.connect(self._on_inserted)

    def files(self) -> SelectedFiles:
        """What is selected now. A row stands for the file that it shows, never for its identical copies."""
        selected = self._selected_rows()
        places = tuple(dict.fromkeys(self._places_of(selected)))
        count = sum(map(len, selected.values()))
        copies = sum(map(len, map(self._copies_at, selected.get(_TOP, ()))))
        if self._all and (job := self.all_places(self._with_loose)):
            rows = self._rows()
            loaded = places if selected == {_TOP: rows} else self._places_of({_TOP: rows})
            folded = {path for row in rows for path in self._copies_at(row)}
            return SelectedFiles(places, count, copies, partial(_not_loaded, job, loaded, folded))
        return SelectedFiles(places, count, copies)

    def select_all(self) -> None:
        """Loose results are taken only at the second call, or if there are no others: most are about other things."""
        rows = self._rows()
        full = [row for row in rows if not self.is_loose(row)]
        self._with_loose = not full or (self._all and rows != full == self._selected_rows().get(_TOP))
        if self._with_loose or rows == full:
            self._view.selectAll()
        else:
            self._select(self._selection_of(full), _SELECT_ROWS | QItemSelectionModel.SelectionFlag.Clear)
            self._context.notify("Results that lack some of your words are left out. Select all again to add them.")
        self._all = True
        self._announce()

    @contextmanager
    def kept(self) -> Iterator[None]:
        """Around a reload of the same list: the same documents stay selected."""
        was_all, places = self._all, set(self.files().places)
        before = set(self._places_of({_TOP: self._rows()}) if was_all else ())
        # The view keeps its current row by itself. After Ctrl+click, that row may not be the selected one.
        only_current = self._selected_rows() == {_TOP: [self._view.currentIndex().row()]}
        yield
        if only_current and not was_all:
            return
        wanted = []
        for row in self._rows():
            own = self._places_at(_TOP, row)
            if own and (places.issuperset(own) or (was_all and before.isdisjoint(own) and self._is_in_all(row))):
                wanted.append(row)
        if wanted:
            self._select(self._selection_of(wanted), _SELECT_ROWS | QItemSelectionModel.SelectionFlag.Clear)
            self._all = was_all

    def menu(self) -> Menu | None:
        files, opener = self.files(), self._context.opener
        if not files.places:
            return None
        menu = Menu(self._view, "File" if files.single else "Files")
        if place := files.single:
            menu.add("Open", partial(opener.open, place), key_names(self.open_keys[0]))
            menu.add("Show in folder", partial(opener.show_in_folder, place.path), key_names(self.open_keys[1]))
        menu.add("Copy path" if files.single else "Copy paths", self.copy_paths, key_names("Ctrl+C"))
        menu.addSeparator()
        self._context.actions.fill_menu(menu, self._view, files)
        menu.addSeparator()
        menu.add("Select all", self.select_all, key_names("Ctrl+A"))
        if files.single:
            menu.addSeparator()
            self.extend_menu(menu)
        return menu

    def copy_paths(self) -> None:
        def copy(places: list[Place]) -> None:
            self._context.opener.copy_path(*dict.fromkeys(place.path for place in places))

        self._context.actions.resolve(self.files(), copy)

    def drag(self) -> None:
        self._context.actions.resolve(self.files(), lambda places: self._context.opener.fetch(places, self._drag))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            return self.take_key(event)
        if kind == QEvent.Type.ContextMenu and isinstance(event, QContextMenuEvent):
            if menu := self.menu():
                by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
                menu.popup(event.globalPos() if by_mouse else self._centre_of_current())
            return True
        if kind == QEvent.Type.FocusIn:
            self._announce()
        elif kind == QEvent.Type.Hide:
            self._context.actions.withdraw(self)
        elif kind == QEvent.Type.Show and self._context.actions.selection is None:
            self._context.actions.offer(self)
        return False

    def take_key(self, event: QKeyEvent) -> bool:
        actions, keys = self._context.actions, QKeySequence(event.keyCombination())
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_all()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy_paths()
        elif keys == QKeySequence(TAG_KEYS):
            actions.tag(self._view, self.files())
        elif event.key() == Qt.Key.Key_F2:
            actions.rename(self._view, self.files())
        elif event.matches(QKeySequence.StandardKey.Delete) or keys in map(QKeySequence, TRASH_KEYS):
            # A key that is held down must not trash one file after another.
            if not event.isAutoRepeat():
                actions.trash(self._view, self.files())
        else:
            return False
        return True

    def _centre_of_current(self) -> QPoint:
        return self._view.viewport().mapToGlobal(self._view.visualRect(self._view.currentIndex()).center())

    def _rows(self) -> list[int]:
        return list(range(self._view.model().rowCount()))

    def _selected_rows(self) -> _Rows:
        """Qt's own `selectedRows` asks the model about every row."""
        rows: dict[QModelIndex, set[int]] = {}
        for run in self._view.selectionModel().selection().toList():
            rows.setdefault(run.parent(), set()).update(range(run.top(), run.bottom() + 1))
        return {parent: sorted(rows[parent]) for parent in sorted(rows, key=QModelIndex.row)}

    def _places_of(self, rows: _Rows) -> list[Place]:
        return [place for parent, some in rows.items() for row in some for place in self._places_at(parent, row)]

    def _selection_of(self, rows: Iterable[int], parent: QModelIndex = _TOP) -> QItemSelection:
        """With one range for each run of rows, since Qt is slow with many ranges."""
        model, selection = self._view.model(), QItemSelection()
        for _, numbered in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            run = [row for _, row in numbered]
            selection.select(model.index(run[0], 0, parent), model.index(run[-1], 0, parent))
        return selection

    def _is_in_all(self, row: int) -> bool:
        return self._with_loose or not self.is_loose(row)

    def _select(self, rows: QItemSelection, command: QItemSelectionModel.SelectionFlag) -> None:
        self._adjusting = True
        self._view.selectionModel().select(rows, command)
        self._adjusting = False

    def _on_selected(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        if self._all and not self._adjusting:
            # Taking one row out of "all", or putting it back, leaves the rest selected.
            runs = (*selected.toList(), *deselected.toList())
            changed = {end for run in runs for end in (run.top(), run.bottom())}
            self._all = len(changed) == 1 and sum(map(len, self._selected_rows().values())) > 1
        self._announce()

    def _on_reset(self) -> None:
        # A tree also resets its model while it is being deleted, so the view must not be touched here.
        self._all = False
        if self._context.actions.selection is self:
            self._context.actions.offer(self)

    def _on_inserted(self, parent: QModelIndex, first: int, last: int) -> None:
        if self._all:
            self._select(self._selection_of(filter(self._is_in_all, range(first, last + 1)), parent), _SELECT_ROWS)

    def _announce(self) -> None:
        actions = self._context.actions
        if self._view.isVisible() and (self._view.hasFocus() or actions.selection in (None, self)):
            actions.offer(self)

    def _drag(self, paths: list[Path]) -> None:
        # Copying attachments out can take longer than the user holds the button.
        if QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:
            drag = QDrag(self._view)
            drag.setMimeData(file_data(*paths))
            row = self._view.viewport().grab(self._view.visualRect(self._view.currentIndex()))
            drag.setPixmap(row.scaledToWidth(row.width() * 2 // 3, Qt.TransformationMode.SmoothTransformation))
            # Never a move: a drop must not take the files from their folders.
            drag.exec(Qt.DropAction.CopyAction)


def places_among(waiting: Sequence[Place]) -> Job[list[Place]] | None:
    """`FileSelection.all_places` for a view that has yet to load these documents."""
    return (lambda library: library.search.places("", among=waiting)) if waiting else None


def _not_loaded(job: Job[list[Place]], loaded: Sequence[Place], folded: set[str], library: Library) -> list[Place]:
    known = set(loaded)
    return [place for place in job(library) if place not in known and (place.member or place.path not in folded)]
