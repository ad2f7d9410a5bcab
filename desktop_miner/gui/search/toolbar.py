"""The line above the results: how many there are, and their order."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_miner.gui.widgets.buttons import Button, Choice
from desktop_miner.gui.widgets.labels import Line
from desktop_miner.gui.widgets.layout import row

_FULL_WIDTH = 68
"""In average characters. In less room, the menus drop their names so that the count stays whole."""


class Toolbar(QWidget):
    def __init__(self, summary: Line, *buttons: Button) -> None:
        super().__init__()
        self._choices = [button for button in buttons if isinstance(button, Choice)]
        self.setLayout(row(summary, *buttons, spacing=2, margins=(16, 6, 8, 4), grow=summary))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for choice in self._choices:
            choice.show_name(self.width() >= _FULL_WIDTH * self.fontMetrics().averageCharWidth())
