"""The fields in which tags and a note are edited, for one document or for many."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypedDict

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QPlainTextEdit, QSizePolicy, QWidget

from desktop_miner.gui.widgets.buttons import Button, Menu
from desktop_miner.gui.widgets.focus import ChipRow
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.values.tags import Annotation, split_tags

if TYPE_CHECKING:
    from desktop_miner.gui.context import Context

_MOST_CHIPS = 3
_LONGEST_CHIP = 13
_NOTE_LINES = 3


class Change(TypedDict):
    """Keyword arguments for `Tags.change`."""

    add: list[str]
    remove: list[str]
    note: str | None


class _LastTagCompleter(QCompleter):
    """Completes what follows the last comma."""

    def __init__(self, field: QLineEdit) -> None:
        super().__init__(field)
        self.names = QStringListModel(self)
        self._before = ""
        self.setModel(self.names)
        self.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setFilterMode(Qt.MatchFlag.MatchContains)
        if popup := self.popup():
            popup.setProperty("role", "popup")
            popup.setAccessibleName("Tags to choose from")

    def splitPath(self, path: str) -> list[str]:
        before, comma, last = path.rpartition(",")
        self._before = f"{before}, " if comma else ""
        return [last.strip()]

    def pathFromIndex(self, index: QModelIndex | QPersistentModelIndex) -> str:
        return f"{self._before}{index.data()}"


class _TagChips(ChipRow):
    """Tags to click, with a menu for those that do not fit. It is hidden while it has none."""

    def __init__(self, context: "Context", title: str, icon: str, verb: str, clicked: Callable[[str], object]) -> None:
        super().__init__()
        self._verb, self._clicked = verb, clicked
        self.tags: list[str] = []
        self._buttons = [
            Button("", partial(self._click_chip, number), "chip").with_icon(context.theme, icon, 13)
            for number in range(_MOST_CHIPS)
        ]
        self._more = Button("", self._offer_more, "quiet")
        self.setLayout(row(Label(title, "muted"), *self._buttons, self._more, None, spacing=6))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hide()

    def offer(self, tags: Sequence[str]) -> None:
        self.tags = list(tags)
        for button, tag in zip(self._buttons, tags, strict=False):
            button.set_label(tag, _LONGEST_CHIP)
            button.setAccessibleName(f"{self._verb} {tag}")
        for number, button in enumerate(self._buttons):
            button.setVisible(number < len(tags))
        self._more.set_label(f"{len(tags) - _MOST_CHIPS:,} more")
        self._more.setVisible(len(tags) > _MOST_CHIPS)
        self.setVisible(bool(tags))

    def _offer_more(self) -> None:
        menu = Menu(self, "More tags")
        for tag in self.tags[_MOST_CHIPS:]:
            menu.add(f"{self._verb} {tag}", partial(self._click, tag))
        menu.show_below(self._more)

    def _click_chip(self, number: int) -> None:
        self._click(self.tags[number])

    def _click(self, tag: str) -> None:
        self.offer([other for other in self.tags if other != tag])
        self._clicked(tag)


class TagEditor(QWidget):
    """It shows the tags that all the documents have, and their note if it is the same."""

    edited = Signal()
    """The user has finished with a field."""

    def __init__(self, context: "Context") -> None:
        super().__init__()
        self._context = context
        self._tags: list[str] = []
        self._taken_off: list[str] = []
        self.field = QLineEdit(placeholderText="Add tags, with commas between them")
        self.field.setAccessibleName("Tags")
        self._completer = _LastTagCompleter(self.field)
        self.field.setCompleter(self._completer)
        self.note = QPlainTextEdit(tabChangesFocus=True)
        self.note.setAccessibleName("Note")
        self.note.setFixedHeight(_NOTE_LINES * self.fontMetrics().lineSpacing() + 20)
        self.suggestions = _TagChips(context, "Suggested", "plus", "Add the tag", self._add)
        self._on_some = _TagChips(context, "On some", "close", "Remove the tag", self._take_off)
        self.setLayout(column(self.field, self.suggestions, self._on_some, self.note, spacing=6))
        self.field.editingFinished.connect(self.edited)
        for widget in (self.field, self.note):
            widget.installEventFilter(self)

    @property
    def is_modified(self) -> bool:
        return self.field.isModified() or self.note.document().isModified()

    def show_annotations(self, annotations: Sequence[Annotation]) -> None:
        """What the user is typing stays."""
        having = [set(one.tags) for one in annotations] or [set()]
        shared, notes = set.intersection(*having), {one.note or "" for one in annotations} or {""}
        if not self.field.isModified():
            self._tags = [tag for one in annotations[:1] for tag in one.tags if tag in shared]
            if (text := ", ".join(self._tags)) != self.field.text():
                self.field.setText(text)
        note = min(notes) if len(notes) == 1 else ""
        if not self.note.document().isModified() and note != self.note.toPlainText():
            self.note.setPlainText(note)
        self.note.setPlaceholderText(
            "Add a note" if len(notes) == 1 else "Their notes differ. Text here replaces them."
        )
        self._on_some.offer(sorted(set.union(*having) - shared))

    def take_change(self) -> Change | None:
        """What the user has changed since the last call."""
        typed, before = split_tags(self.field.text()), self._tags
        note = self.note.toPlainText() if self.note.document().isModified() else None
        add, remove = [tag for tag in typed if tag not in before], [tag for tag in before if tag not in typed]
        remove, self._tags, self._taken_off = remove + self._taken_off, typed, []
        self.field.setModified(False)
        self.note.document().setModified(False)
        return Change(add=add, remove=remove, note=note) if add or remove or note is not None else None

    def enter(self, change: Change) -> None:
        """Fill the fields as if the user had made this change."""
        self.field.setText(", ".join([*(tag for tag in self._tags if tag not in change["remove"]), *change["add"]]))
        self._taken_off = [tag for tag in change["remove"] if tag not in self._tags]
        self._on_some.offer([tag for tag in self._on_some.tags if tag not in self._taken_off])
        if change["note"] is not None:
            self.note.setPlainText(change["note"])
            self.note.document().setModified(True)

    def give_back(self, change: Change) -> None:
        """A change that could not be saved counts as still to be taken."""
        self._tags = [tag for tag in self._tags if tag not in change["add"]] + change["remove"]
        self.field.setModified(True)
        self.note.document().setModified(change["note"] is not None)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent) and event.reason() != Qt.FocusReason.PopupFocusReason:
            if watched is self.field and event.gotFocus():
                self._completer.names.setStringList([one.tag for one in self._context.tags.counts])
            elif watched is self.note and event.lostFocus():
                self.edited.emit()
        return False

    def _add(self, tag: str) -> None:
        self.field.setText(", ".join([*split_tags(self.field.text()), tag]))
        self.edited.emit()

    def _take_off(self, tag: str) -> None:
        self._taken_off.append(tag)
