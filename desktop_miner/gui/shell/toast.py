"""A passing message over the foot of the window."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from desktop_miner.gui.widgets.labels import Label


class Toast(Label):
    def __init__(self, window: QWidget) -> None:
        super().__init__(role="toast", wrap=True)
        self.setParent(window)
        self.hide()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)

    def tell(self, message: str) -> None:
        window = self.window()
        self.setText(message)
        self.ensurePolished()
        width = min(self.fontMetrics().horizontalAdvance(self.text()) + 48, 620, window.width() - 40)
        self.resize(width, self.heightForWidth(width))
        self.move((window.width() - width) // 2, window.height() - self.height() - 52)
        self.show()
        self.raise_()
        # Long enough to read it.
        self._timer.start(2000 + 60 * len(message))
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.text()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()
