"""Tells the user, on whichever page they are, when the watcher has flagged new matches of a profile."""

from PySide6.QtCore import QObject, QTimer, Signal

from desktop_miner.gui import wording
from desktop_miner.gui.calls import ignore
from desktop_miner.gui.context import Context

# The watcher flags some time after the index changes. Each look waits twice as long, until it gives up.
_FIRST_MS, _LAST_MS = 1000, 300_000


class Alerts(QObject):
    counted = Signal(int)
    """How many matches the user has yet to see."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._told: dict[str, int] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._look)
        context.monitor.index_changed.connect(lambda: self._timer.start(_FIRST_MS))
        context.profiles_changed.connect(self._look)
        self._timer.start(0)

    def _look(self) -> None:
        self._context.workers.quick.call(lambda library: library.profiles.flagged(), self._tell, ignore)

    def _tell(self, flagged: dict[str, int]) -> None:
        news = [
            f"{wording.count(count, 'new match', 'new matches')} for “{name}”"
            for name, count in flagged.items()
            if count > self._told.get(name, 0)
        ]
        self._told = flagged
        self.counted.emit(sum(flagged.values()))
        if news:
            self._context.notify(f"{', '.join(news)}. See Topics › Interests.")
        if flagged and not self._timer.isActive() and self._timer.interval() < _LAST_MS:
            self._timer.start(max(_FIRST_MS, 2 * self._timer.interval()))
