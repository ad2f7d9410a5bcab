"""An inbox's files, grouped by where they would go."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTreeWidgetItem

from desktop_miner.features.filing.review import InboxReview, SpecialGroup
from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.selection import FileSelection
from desktop_miner.gui.filing import words
from desktop_miner.gui.filing.tree import MOST_OPEN, Row, Tree
from desktop_miner.model import Place
from desktop_miner.values.filing import Advice

_COMMANDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
FileRow = Row[list[Advice]]


class InboxFiles(Tree):
    decided = Signal()
    typed = Signal(str)
    """The user began to type a folder's name."""

    def __init__(self, context: Context, review: InboxReview) -> None:
        super().__init__("Files to file", ["File", "Confidence"], (0, 130))
        self._context, self._review = context, review
        self._lines: dict[str, FileRow] = {}
        self._places: dict[str, str | SpecialGroup] = {}
        """Each file's group, in the order of the list."""
        self._headings: dict[str | SpecialGroup, FileRow] = {}
        self.selection = FileSelection(self, context, self._places_at)
        self.selection.open_keys = ("Ctrl+O", "")
        self.itemChanged.connect(self._on_ticked)
        self.itemExpanded.connect(self._fill)

    def current_file(self) -> Advice | None:
        """For a heading, its first file."""
        line = self.currentItem()
        return line.value[0] if isinstance(line, Row) else None

    def selected(self) -> list[Advice]:
        lines: Sequence[object] = self.selectedItems() or [*filter(None, [self.currentItem()])]
        return list({one.path: one for line in lines if isinstance(line, Row) for one in line.value}.values())

    def after_selection(self) -> str | None:
        """The next file that is not selected."""
        chosen, paths, current = {one.path for one in self.selected()}, list(self._places), self.current_file()
        return (
            next((path for path in paths[paths.index(current.path) :] if path not in chosen), None) if current else None
        )

    def refill(self, go_to: str | None = None) -> None:
        before, current = self.currentItem(), self.current_file()
        heading = next((key for key, line in self._headings.items() if line is before and not go_to), None)
        was_open = {key: line.isExpanded() for key, line in self._headings.items()}
        selected = [path for path, line in self._lines.items() if line.isSelected() and not go_to]
        groups = self._review.groups()
        self._places = {one.path: place for place, files in groups.items() for one in files}
        few = len(self._places) <= MOST_OPEN or len(groups) == 1
        with QSignalBlocker(self):
            self._lines = {}
            self._headings = {place: self._group(place, files) for place, files in groups.items()}
            opened = [line for place, line in self._headings.items() if was_open.get(place, few)]
            for group in opened:
                self._fill(group)
            self.show_rows(list(self._headings.values()), opened)
        self.show_ticks()
        line = self._headings.get(heading or "") or self._line_of(go_to or (current.path if current else ""))
        if line := line or next(iter(self._headings.values()), None):
            self.setCurrentItem(line)
        for path in selected if len(selected) > 1 else ():
            if path in self._lines:
                self._lines[path].setSelected(True)

    def go_to_top(self) -> None:
        self.setCurrentIndex(self.model().index(0, 0))

    def show_ticks(self) -> None:
        with QSignalBlocker(self):
            for line in (*self._lines.values(), *self._headings.values()):
                self._show_tick(line)
        self.decided.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        text, plain = event.text(), not event.modifiers() & _COMMANDS
        if plain and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            files = self.selected()
            taken = all(one.path in self._review.accepted for one in files)
            self._review.accept(files, event.key() != Qt.Key.Key_Space or not taken)
            self.show_ticks()
            if event.key() != Qt.Key.Key_Space:
                self._advance()
        elif plain and text.strip() and text.isprintable() and self.current_file():
            self.typed.emit(text)
        else:
            super().keyPressEvent(event)

    def startDrag(self, actions: Qt.DropAction) -> None:
        self.selection.drag()

    def _places_at(self, index: QModelIndex) -> list[Place]:
        line = self.itemFromIndex(index)
        return [Place(one.path) for one in line.value] if isinstance(line, Row) else []

    def _advance(self) -> None:
        line = self.currentItem()
        if line and not line.parent():
            following = self.topLevelItem(self.indexOfTopLevelItem(line) + 1)
        else:
            following = self._line_of(self.after_selection() or "")
        if following:
            self.setCurrentItem(following)

    def _on_ticked(self, line: QTreeWidgetItem) -> None:
        if isinstance(line, Row):
            self._review.accept(line.value, line.ticked)
            self.show_ticks()

    def _group(self, place: str | SpecialGroup, files: list[Advice]) -> FileRow:
        name = place.value if isinstance(place, SpecialGroup) else words.trail_of(place, self._context)
        new = any(one.new and one.folder == place for one in files[0].suggestions)
        new |= self._review.survey.proposed.get(files[0].path) == place
        sure = sum(one.sure for one in files)
        note = f"{sure:,} of {len(files):,} sure" if sure else wording.count(len(files), "file")
        group = Row(files, f"{name}  (new folder)" if new else name, note, heading=True)
        group.explain(0, name)
        group.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        return group

    def _fill(self, group: FileRow) -> None:
        """A group gets its lines when it is opened: thousands at once would stall the window."""
        if group.childCount():
            return
        for one in group.value:
            fitting = next((each for each in one.suggestions if each.folder == self._places[one.path]), None)
            note = words.confidence(fitting) if fitting else ""
            if fitting and one.sure and fitting is one.suggestions[0] and not fitting.rule:
                note += "  sure"
            line = self._lines[one.path] = Row([one], wording.file_name(one.path) + "/" * one.is_folder, note)
            self._show_tick(line)
        group.addChildren([self._lines[one.path] for one in group.value])

    def _line_of(self, path: str) -> FileRow | None:
        """For a file in a closed group, its heading."""
        group = self._headings.get(self._places.get(path, ""))
        return self._lines[path] if group and group.isExpanded() else group

    def _show_tick(self, line: FileRow) -> None:
        if self._review.can_accept(line.value[0]):
            line.tick_share(sum(one.path in self._review.accepted for one in line.value), len(line.value))
