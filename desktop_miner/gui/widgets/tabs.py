"""A row of buttons of which one is chosen, and the views behind them."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from desktop_miner.gui.widgets.buttons import Button, Menu
from desktop_miner.gui.widgets.layout import row

T = TypeVar("T", bound=QWidget)

_SPACING = 3


class Tabs(QWidget):
    chosen = Signal(str)
    """The user picked a tab."""

    def __init__(self, names: list[str], role: str = "tab") -> None:
        super().__init__()
        self.buttons = {name: Button(name, partial(self.choose, name), role) for name in names}
        for button in self.buttons.values():
            button.setCheckable(True)
        self._line = row(*self.buttons.values(), spacing=_SPACING)
        self.setLayout(self._line)
        self.mark(names[0])

    def choose(self, name: str) -> None:
        self.mark(name)
        self.chosen.emit(name)

    def mark(self, name: str) -> None:
        self.current = name
        for each, button in self.buttons.items():
            button.setChecked(each == name)


class FoldingTabs(Tabs):
    """Takes the spare room of its line. The tabs that do not fit there go into a menu; the chosen one always shows."""

    def __init__(self, names: list[str]) -> None:
        super().__init__(names)
        self._more = Button("More…", self._offer_hidden, "tab")
        self._line.addWidget(self._more)
        self._line.addStretch(1)

    def mark(self, name: str) -> None:
        super().mark(name)
        if self.isVisible():
            self._fit()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        widths = {name: button.sizeHint().width() + _SPACING for name, button in self.buttons.items()}
        crowded = sum(widths.values()) > self.width()
        room = self.width() - widths.pop(self.current) - crowded * self._more.sizeHint().width()
        self.buttons[self.current].show()
        for name, width in widths.items():
            room -= width
            self.buttons[name].setVisible(room >= 0)
        self._more.setVisible(crowded)

    def _offer_hidden(self) -> None:
        menu = Menu(self.window(), "More tabs")
        for name, button in self.buttons.items():
            if button.isHidden():
                menu.add(name, partial(self.choose, name))
        menu.show_below(self._more)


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
