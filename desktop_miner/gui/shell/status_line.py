"""What the watcher is doing, and what is selected, at the foot of the window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.monitor import Monitor
from desktop_miner.gui.shell.selection_line import SelectionLine
from desktop_miner.gui.widgets.buttons import Button
from desktop_miner.gui.widgets.labels import Glyph, Line, ProgressBar
from desktop_miner.gui.widgets.layout import row
from desktop_miner.values import phrases


def summary(monitor: Monitor) -> tuple[str, str, str]:
    """The state of indexing: an icon, its colour, and a line of text."""
    indexing, status = monitor.indexing, monitor.status
    files = phrases.count(status.files, "file") if status else None
    if indexing.error:
        return "warning", "danger", indexing.error
    if not indexing.folders:
        return "info", "muted", "No folders yet" if monitor.ready else "Starting…"
    if indexing.paused:
        return "pause", "warning", phrases.joined("Indexing is paused", files)
    if indexing.stopped:
        return "warning", "warning", "Indexing has stopped, so changes to your files are not seen"
    if indexing.working:
        return "refresh", "accent", wording.progress(indexing.activity.progress)
    if indexing.starting:
        return "refresh", "muted", phrases.joined("Checking for changes…", files)
    offline = sum(not folder.online for folder in status.folders) if status else 0
    away = f"{phrases.count(offline, 'folder')} offline" if offline else None
    unread = f"{monitor.unread:,} could not be read" if monitor.unread else None
    if indexing.activity.awaits_power:
        return "pause", "muted", phrases.joined(files, unread, away)
    return "done", "warning" if unread or away else "good", phrases.joined("Up to date", files, unread, away)


class StatusLine(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._monitor = monitor = context.monitor
        self.setProperty("role", "footer")
        self._glyph = Glyph(context.theme, "info", size=16)
        self.text = Line(role="muted", elide=Qt.TextElideMode.ElideRight)
        self._meter = ProgressBar("Indexing progress")
        self._meter.setFixedWidth(160)
        self._pause = Button("Pause", monitor.toggle_pause, "link")
        self._anyway = Button("Continue on battery", monitor.continue_on_battery, "link")
        self._restart = Button("Start again", monitor.start_watcher, "link")
        self._why = Button("See what was not read", lambda: context.go_to("Library", "Not read"), "link")
        self.selection = SelectionLine(context)
        buttons = (self._pause, self._anyway, self._restart, self._why)
        items = (self._glyph, self.text, self._meter, *buttons, self.selection)
        self.setLayout(row(*items, margins=(14, 1, 10, 0), grow=self.text))
        self.setFixedHeight(self.fontMetrics().height() + 14)
        monitor.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        indexing = self._monitor.indexing
        icon, color, text = summary(self._monitor)
        self._glyph.set("info" if (icon, color) == ("done", "warning") else icon, color)
        self._why.setVisible(icon == "done" and bool(self._monitor.unread))
        self.text.setText(phrases.joined(text, *indexing.activity.notes))
        self._meter.setVisible(indexing.working)
        self._meter.set(indexing.activity.progress.done, indexing.activity.progress.total)
        self._pause.setVisible(indexing.working or indexing.paused)
        self._pause.set_label("Resume" if indexing.paused else "Pause")
        self._anyway.setVisible(indexing.activity.awaits_power and not indexing.paused)
        self._restart.setVisible(indexing.stopped and bool(indexing.folders) and not indexing.paused)
