"""Interest profiles on the other pages: keeping one from a search, and alerts of new matches."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from desktop_miner.gui.calls import ignore
from desktop_miner.gui.context import Context
from desktop_miner.gui.topics import topic_jobs
from desktop_miner.gui.widgets.dialogs import ask_text
from desktop_miner.model import Place
from desktop_miner.values import phrases

# The watcher flags some time after the index changes. Polling backs off by doubling, then stops.
_FIRST_MS, _LAST_MS = 1000, 300_000


class Alerts(QObject):
    counted = Signal(int)
    """How many matches the user has yet to see."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._notified: dict[str, int] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._poll)
        context.monitor.index_changed.connect(lambda: self._timer.start(_FIRST_MS))
        context.profiles_changed.connect(self._poll)
        self._timer.start(0)

    def _poll(self) -> None:
        self._context.workers.quick.call(lambda library: library.profiles.flagged(), self._notify, ignore)

    def _notify(self, flagged: dict[str, int]) -> None:
        news = [
            f"{phrases.count(count, 'new match', 'new matches')} for “{name}”"
            for name, count in flagged.items()
            if count > self._notified.get(name, 0)
        ]
        self._notified = flagged
        self.counted.emit(sum(flagged.values()))
        if news:
            self._context.notify(f"{', '.join(news)}. See Topics › Interests.")
        if flagged and not self._timer.isActive() and self._timer.interval() < _LAST_MS:
            self._timer.start(max(_FIRST_MS, 2 * self._timer.interval()))


def keep_as_profile(
    parent: QWidget, context: Context, proposal: str, like: Sequence[Place], unlike: Sequence[Place]
) -> None:
    """Asks for a name. If a profile has that name already, the examples are added to it."""

    def ask(name: str, complaint: str = "") -> None:
        ask_text(parent, "Name this interest", name, "Keep", keep, complaint)

    def keep(name: str) -> None:
        job = partial(topic_jobs.learn, name, like, unlike, True)
        context.actions.run("Learning", job, lambda _: tell(name), partial(ask, name))

    def tell(name: str) -> None:
        context.actions.ended.emit("", False)
        context.notify(f"Kept as “{name}”. Its new matches will be under Topics › Interests.")

    ask(proposal or "My interest")
