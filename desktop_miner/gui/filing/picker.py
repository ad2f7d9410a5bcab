"""Choosing a folder, or naming a new one, by typing."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from desktop_miner.features.filing.review import FolderFinder
from desktop_miner.gui.context import Context
from desktop_miner.gui.filing.tree import Row, Tree
from desktop_miner.gui.filing.words import trail_of
from desktop_miner.gui.plain import one_line
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.dialogs import fit_window, pick_folder
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column, row


class FolderPicker(QFrame):
    """A popup, which gets the keyboard at once: a dialog would lose the keys typed while it opens."""

    def __init__(
        self,
        parent: QWidget,
        context: Context,
        base: str,
        picked: Callable[[str], object],
        question: str = "Which folder?",
    ) -> None:
        super().__init__(parent.window(), Qt.WindowType.Popup)
        self._window = parent.window()
        self.setProperty("role", "popup")
        self._context, self._base, self._picked = context, base, picked
        self._finder: FolderFinder | None = None
        self._entered_early = False
        self.field = QLineEdit(placeholderText="A folder's name, a new name, or Taxes/2025")
        self.field.setAccessibleName("Folder")
        self.choices = Tree("Folders", ["Folder", ""], (0, 100))
        self.choices.setHeaderHidden(True)
        self.choices.setRootIsDecorated(False)
        self.choices.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        choose = Button("Choose", self._choose, "primary")
        footer = row(Button("Browse…", self._browse), None, Button("Cancel", self.close), choose)
        self.setLayout(column(Label(question, "heading", wrap=True), self.field, self.choices, footer, margins=20))
        self.setAccessibleName(one_line(question))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fit_window(self, 560, 420)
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
            self._finder = FolderFinder({folder: trail_of(folder, self._context) for folder in folders}, self._base)
            self._offer()
            if self._entered_early:
                self._choose()

    def _offer(self) -> None:
        offers = (self._finder or FolderFinder({}, self._base)).offers(self.field.text())
        rows = [Row(folder, trail_of(folder, self._context), "New folder" * new) for folder, new in offers.items()]
        self.choices.show_rows(rows)
        if rows:
            self.choices.setCurrentItem(rows[0])

    def _choose(self) -> None:
        self._entered_early = self._finder is None
        if not self._entered_early and isinstance(current := self.choices.currentItem(), Row):
            self.close()
            self._picked(current.value)
