"""Words to click on, in as many rows as they need."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from desktop_miner.gui.context import Context
from desktop_miner.gui.plain import tooltip
from desktop_miner.gui.widgets.buttons import Button

_GAP = 5
_AT_FIRST = 8
_MORE = 40
_LONGEST = 64


class Chip(NamedTuple):
    text: str
    query: str
    note: str = ""


class Chips(QWidget):
    """A click searches. Of a long list, the rest comes on request."""

    def __init__(self, context: Context, chips: Iterable[Chip], at_first: int = _AT_FIRST) -> None:
        super().__init__()
        self._context, self._waiting = context, list(chips)
        self._buttons: list[Button] = []
        self._more = Button("", self._show_more, "quiet")
        self._more.setParent(self)
        self._add(at_first)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for _, box in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(self.width()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _show_more(self) -> None:
        first, focused = len(self._buttons), self._more.hasFocus()
        self._add(_MORE)
        if focused:
            self._buttons[first].setFocus()

    def _add(self, count: int) -> None:
        some, self._waiting = self._waiting[:count], self._waiting[count:]
        for chip in some:
            button = Button("", partial(self._context.search, chip.query), "chip")
            button.set_label(chip.text, _LONGEST)
            button.setAccessibleName(f"Search for {button.accessibleName()}")
            button.setToolTip(tooltip("\n".join(filter(None, (f"Search for {chip.query}", chip.note)))))
            button.setParent(self)
            button.show()
            if self._buttons:
                QWidget.setTabOrder(self._buttons[-1], button)
            QWidget.setTabOrder(button, self._more)
            self._buttons.append(button)
        self._more.set_label(f"{len(self._waiting):,} more")
        self._more.setVisible(bool(self._waiting))
        self.updateGeometry()
        self._arrange()

    def _arrange(self) -> None:
        for button, box in self._places(self.width()):
            button.setGeometry(box)

    def _places(self, room: int) -> Iterator[tuple[Button, QRect]]:
        left = top = 0
        height = max((button.sizeHint().height() for button in self._buttons), default=0)
        for button in [*self._buttons, self._more] if self._waiting else self._buttons:
            width = min(button.sizeHint().width(), room)
            if left and left + width > room:
                left, top = 0, top + height + _GAP
            yield button, QRect(left, top, width, height)
            left += width + _GAP
