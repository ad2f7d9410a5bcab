"""The tray icon. It appears when the desktop has a tray, even one that starts after us."""

from PySide6.QtWidgets import QMenu, QSystemTrayIcon

from desktop_miner.gui.shell.status_line import summary
from desktop_miner.gui.theme import app_icon
from desktop_miner.gui.widgets.buttons import Handler
from desktop_miner.gui.window import Window
from desktop_miner.system.desktop import APP_NAME


class Tray(QSystemTrayIcon):
    def __init__(self, window: Window, quick_search: Handler) -> None:
        super().__init__(app_icon(), window)
        self._window = window
        self._monitor = window.context.monitor
        menu = QMenu(window)
        menu.setAccessibleName(APP_NAME)
        menu.addAction(f"Open {APP_NAME}", window.bring_up)
        menu.addAction("Quick search", quick_search)
        self._pause = menu.addAction("Pause indexing", self._monitor.toggle_pause)
        menu.addSeparator()
        menu.addAction("Quit", window.quit_requested.emit)
        menu.aboutToShow.connect(self._monitor.refresh)
        self.setContextMenu(menu)
        self.activated.connect(self._on_activated)
        self._monitor.changed.connect(self._show_state)

    def _on_activated(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self._window.toggle()

    def _show_state(self) -> None:
        indexing = self._monitor.indexing
        self._pause.setText("Resume indexing" if indexing.paused else "Pause indexing")
        # An error may quote a file name, and some trays read markup.
        state = "Indexing is held up; open the window to see why" if indexing.error else summary(self._monitor)[2]
        self.setToolTip(f"{APP_NAME}\n{state}")
