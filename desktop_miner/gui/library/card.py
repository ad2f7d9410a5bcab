"""The building blocks of the Library page."""

from typing import ClassVar

from PySide6.QtWidgets import QBoxLayout, QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.plain import one_line, tooltip
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import Item, column, row


class Card(QFrame):
    """One section of the Library page. List a subclass in `page.CARDS`."""

    tab: ClassVar[str]

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.setProperty("role", "card")

    def refresh(self) -> None:
        """Called when the card is shown, and while it is, whenever the monitor reports a change."""

    def fill(self, *items: Item) -> None:
        self.setLayout(column(*items, spacing=12, margins=16))


class ReasonTable(QTreeWidget):
    """Files, each with the reason why it is listed."""

    def __init__(self, context: Context, name: str, height: int) -> None:
        super().__init__()
        self._monitor = context.monitor
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAccessibleName(name)
        self.setHeaderLabels(["File", "Why"])
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setFixedHeight(height)

    def add(self, path: str, reason: str) -> None:
        item = QTreeWidgetItem(self, [one_line(wording.trail(path, self._monitor.indexing.folders)), one_line(reason)])
        item.setToolTip(0, tooltip(wording.short_path(path)))
        item.setToolTip(1, tooltip(reason))


def setting(name: str, detail: str | Label, *controls: Item, role: str = "strong") -> QBoxLayout:
    """A name and a line about it, with controls at the right."""
    note = detail if isinstance(detail, Label) else Label(detail, "muted", wrap=True)
    labels = column(Label(name, role, wrap=True), note, spacing=2)
    return row(labels, 16, *controls, grow=labels)
