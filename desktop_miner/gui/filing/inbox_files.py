"""An inbox's files, grouped by where they would go."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTreeWidgetItem

from desktop_miner.features.filing.review import Group, InboxReview, SpecialGroup
from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.selection import FileSelection
from desktop_miner.gui.filing import words
from desktop_miner.gui.filing.tree import MOST_OPEN, Row, Tree
from desktop_miner.gui.plain import one_line
from desktop_miner.model import Place
from desktop_miner.values import phrases
from desktop_miner.values.filing import Advice

_COMMANDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
_NOTES = {"new": "By subject", "kind": "By kind"}
FileRow = Row[list[Advice]]


class InboxFiles(Tree):
    decided = Signal()
    typed = Signal(str)
    """The user began to type a folder's name."""

    def __init__(self, context: Context, review: InboxReview) -> None:
        super().__init__("Files to file", ["File", "Confidence"], (0, 140))
        self._context, self._review = context, review
        self._lines: dict[str, FileRow] = {}
        self._places: dict[str, Group] = {}
        """Each file's group, in the order of the list."""
        self._headings: dict[Group, FileRow] = {}
        self.selection = FileSelection(self, context, self._places_at)
        self.selection.open_keys = ("Ctrl+O", "")
        self.itemChanged.connect(self._on_ticked)
        self.itemExpanded.connect(self._fill)

    def current_file(self) -> Advice | None:
        """For a heading, its first file."""
        line = self.currentItem()
        return line.value[0] if isinstance(line, Row) else None

    def selected(self) -> list[Advice]:
        return list({one.path: one for line in self._selected_lines() for one in line.value}.values())

    def _selected_lines(self) -> list[FileRow]:
        lines: Sequence[object] = self.selectedItems() or [*filter(None, [self.currentItem()])]
        return [line for line in lines if isinstance(line, Row)]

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
        # After Ctrl+click, the current line may not be among the selected ones.
        selected = [line.value[0].path for line in self._selected_lines() if line.parent() and not go_to]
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
        if lines := [self._lines[path] for path in selected if path in self._lines]:
            self.clearSelection()
            for line in lines:
                line.setSelected(True)

    def go_to_top(self) -> None:
        self.setCurrentIndex(self.model().index(0, 0))

    def show_ticks(self) -> None:
        with QSignalBlocker(self):
            for line in self._lines.values():
                self._show_file(line)
            for line in self._headings.values():
                self._show_heading(line)
        self.decided.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        text, plain = event.text(), not event.modifiers() & _COMMANDS
        if plain and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            taken = all(one.path in self._review.accepted for one in self.selected())
            done = [self._decide(line, event.key() != Qt.Key.Key_Space or not taken) for line in self._selected_lines()]
            self.show_ticks()
            if event.key() != Qt.Key.Key_Space and all(done):
                self._advance()
        elif plain and text.strip() and text.isprintable() and self.current_file():
            self.typed.emit(text)
        else:
            super().keyPressEvent(event)

    def startDrag(self, actions: Qt.DropAction) -> None:
        self.selection.drag()

    def _places_at(self, parent: QModelIndex, row: int) -> list[Place]:
        line = self.itemFromIndex(self.model().index(row, 0, parent))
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
            self._decide(line, line.ticked)
            self.show_ticks()

    def _decide(self, line: FileRow, on: bool) -> bool:
        """False if a closed group was opened instead, to show the files that are not sure."""
        if not on or line.parent():
            self._review.accept(line.value, on)
        elif not self._review.accept_group(line.value, line.isExpanded()):
            line.setExpanded(True)
            return False
        return True

    def _group(self, place: Group, files: list[Advice]) -> FileRow:
        name = place.value if isinstance(place, SpecialGroup) else words.trail_of(place, self._context)
        group = Row(files, f"{name}  (new folder)" if self._review.steps[files[0].path].new else name, heading=True)
        group.explain(0, name)
        group.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        return group

    def _fill(self, group: FileRow) -> None:
        """A group gets its lines when it is opened: thousands at once would stall the window."""
        if group.childCount():
            return
        for one in group.value:
            step = self._review.steps[one.path]
            fitting = next((each for each in one.suggestions if each.folder == step.folder), None)
            note = words.confidence(fitting) if fitting and step.action == "folder" else _NOTES.get(step.action, "")
            if fitting and self._review.is_sure(one) and not fitting.rule:
                note += "  sure"
            line = self._lines[one.path] = Row([one], "", note)
            self._show_file(line)
        group.addChildren([self._lines[one.path] for one in group.value])

    def _line_of(self, path: str) -> FileRow | None:
        """For a file in a closed group, its heading."""
        group = self._headings.get(self._places.get(path, ""))
        return self._lines[path] if group and group.isExpanded() else group

    def _show_file(self, line: FileRow) -> None:
        advice = line.value[0]
        name = self._review.name(advice.path)
        text = wording.file_name(advice.path) + "/" * advice.is_folder + (f"  →  {name}" if name else "")
        line.setText(0, one_line(text))
        line.explain(0, text)
        if self._review.can_accept(advice):
            line.tick(advice.path in self._review.accepted)

    def _show_heading(self, line: FileRow) -> None:
        files, review = line.value, self._review
        accepted, sure = sum(one.path in review.accepted for one in files), sum(map(review.is_sure, files))
        share = f"{accepted or sure:,} of {len(files):,} {'accepted' if accepted else 'sure'}"
        line.setText(1, share if accepted or sure else phrases.count(len(files), "file"))
        if review.can_accept(files[0]):
            line.tick_share(accepted, len(files))
