"""Choosing a folder, or naming a new one, by typing."""

import os
from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from desktop_miner.engine.text.characters import fold, legible
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing.tree import Row, Tree
from desktop_miner.gui.filing.words import trail_of
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.dialogs import pick_folder
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column, row

_MOST_SHOWN = 50


class FolderPicker(QFrame):
    """A new folder is offered inside `base`, or inside the folder typed before a slash.

    It is a popup, which has the keys at once: a dialog would lose those typed while it opens.
    """

    def __init__(self, parent: QWidget, context: Context, base: str, picked: Callable[[str], object]) -> None:
        super().__init__(parent.window(), Qt.WindowType.Popup)
        self._window = parent.window()
        self.setProperty("role", "popup")
        self._context, self._base, self._picked = context, base, picked
        self._known: list[tuple[str, str]] | None = None
        self._entered_early = False
        self.field = QLineEdit(placeholderText="A folder's name, a new name, or Taxes/2025")
        self.field.setAccessibleName("Folder")
        self.choices = Tree("Folders", ["Folder", ""], (0, 100))
        self.choices.setHeaderHidden(True)
        self.choices.setRootIsDecorated(False)
        self.choices.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        choose = Button("Choose", self._choose, "primary")
        footer = row(Button("Browse…", self._browse), None, Button("Cancel", self.close), choose)
        self.setLayout(column(Label("Which folder?", "heading"), self.field, self.choices, footer, margins=20))
        self.setAccessibleName("Which folder?")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(560, 420)
        self.field.textChanged.connect(self._offer)
        self.choices.itemClicked.connect(self._choose)
        self._open = True
        context.workers.slow(lambda library: library.filing.destinations(), self._take)

    def ask(self, typed: str = "") -> None:
        self.field.setText(typed)
        self.move(self._window.mapToGlobal(self._window.rect().center() - self.rect().center()))
        self.show()
        self.field.setFocus()
        self.field.end(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self._open = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.choices.keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose()
        else:
            super().keyPressEvent(event)

    def _browse(self) -> None:
        self.close()
        pick_folder(self._window, "Choose a folder", self._picked)

    def _take(self, folders: Sequence[str]) -> None:
        if self._open:
            self._known = [(folder, fold(legible(trail_of(folder, self._context)))) for folder in folders]
            self._offer()
            if self._entered_early:
                self._choose()

    def _matching(self, typed: str) -> list[str]:
        """Folders whose own name fits come first."""
        words = fold(typed).split()
        found = [folder for folder, trail in self._known or () if all(word in trail for word in words)]

        def rank(folder: str) -> tuple[bool, ...]:
            name, last = fold(legible(os.path.basename(folder))).strip(), words[-1] if words else ""
            return name.split() != words[-len(name.split()) :], f" {last}" not in f" {name}", last not in name

        return sorted(found, key=rank)[:_MOST_SHOWN]

    def _offer(self) -> None:
        typed = os.path.expanduser(self.field.text().strip())
        found = [] if os.path.isabs(typed) else self._matching(typed)
        rows = [Row(folder, trail_of(folder, self._context)) for folder in found]
        above, name = os.path.split(typed.rstrip("/" + os.sep))
        if name not in ("", ".", ".."):
            inside = next(iter(self._matching(above)), None) if above and not os.path.isabs(typed) else None
            new = os.path.normpath(os.path.join(inside, name) if inside else os.path.join(self._base, typed))
            if new not in found:
                rows.append(Row(new, trail_of(new, self._context), "" if os.path.isabs(typed) else "New folder"))
        self.choices.show_rows(rows)
        if rows:
            self.choices.setCurrentItem(rows[0])

    def _choose(self) -> None:
        self._entered_early = self._known is None
        if not self._entered_early and isinstance(current := self.choices.currentItem(), Row):
            self.close()
            self._picked(current.value)
