"""A row of buttons of which one is chosen."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.layout import row


class Tabs(QWidget):
    chosen = Signal(str)
    """The user picked a tab."""

    def __init__(self, names: list[str], role: str = "tab") -> None:
        super().__init__()
        self.buttons = {name: Button(name, partial(self.choose, name), role) for name in names}
        for button in self.buttons.values():
            button.setCheckable(True)
        self.setLayout(row(*self.buttons.values(), spacing=3))
        self.mark(names[0])

    def choose(self, name: str) -> None:
        self.mark(name)
        self.chosen.emit(name)

    def mark(self, name: str) -> None:
        self.current = name
        for each, button in self.buttons.items():
            button.setChecked(each == name)
