"""The control for a summary's length."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from desktop_miner.gui.context import Context
from desktop_miner.gui.widgets.buttons import Choice
from desktop_miner.gui.widgets.layout import row

_LENGTHS = (1, 2, 3, 5, 8, 12, 20)


class SummaryLength(QWidget):
    """The choice is remembered under `key`."""

    changed = Signal()

    def __init__(self, context: Context, key: str, usual: int) -> None:
        super().__init__()
        options = {str(length): f"{length} sentence{'s' * (length > 1)}" for length in _LENGTHS}
        self._choice = Choice(context.theme, "Length", options, context.preferences.choice(key, [str(usual), *options]))
        self._choice.changed.connect(lambda: context.preferences.set(key, self._choice.value))
        self._choice.changed.connect(self.changed)
        self.setLayout(row(self._choice))

    @property
    def sentences(self) -> int:
        return int(self._choice.value)
