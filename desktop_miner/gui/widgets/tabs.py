"""A row of buttons of which one is chosen, and the views behind them."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.layout import row

T = TypeVar("T", bound=QWidget)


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


class TabViews(QStackedWidget, Generic[T]):
    """Each view is built when it is first opened: building them all at once would stall the window."""

    def __init__(self, build: Callable[[str], T]) -> None:
        super().__init__()
        self._build = build
        self.built: dict[str, T] = {}

    def open(self, name: str) -> T:
        if name not in self.built:
            self.built[name] = self._build(name)
            self.addWidget(self.built[name])
        self.setCurrentWidget(self.built[name])
        return self.built[name]
