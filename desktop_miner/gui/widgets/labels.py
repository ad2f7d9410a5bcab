"""Widgets that only show something. Their text is never read as markup."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QProgressBar, QSizePolicy, QWidget

from desktop_miner.gui.plain import one_line, shown, tooltip
from desktop_miner.gui.theme import Theme
from desktop_miner.gui.widgets.layout import row


class Label(QLabel):
    def __init__(self, text: str = "", role: str = "", wrap: bool = False, selectable: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setWordWrap(wrap)
        if wrap:
            # Else one long path would widen the window.
            self.setMinimumWidth(40)
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(shown(text))

    def say(self, text: str | None) -> None:
        """Show the text, or take no room if there is none."""
        self.setText(text or "")
        self.setVisible(bool(text))


class Line(Label):
    """One line that is shortened to fit. Its tooltip has all of it."""

    def __init__(self, text: str = "", role: str = "", elide: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle) -> None:
        super().__init__(text, role)
        self._elide = elide
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        super().setText(one_line(text))
        self.setToolTip(tooltip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), self._elide, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Glyph(QWidget):
    """An icon in one of the theme's colours, which is named as in `Colors`."""

    def __init__(self, theme: Theme, name: str, color: str = "muted", size: int = 18) -> None:
        super().__init__()
        self._theme = theme
        self.setFixedSize(QSize(size, size))
        self.set(name, color)

    def set(self, name: str, color: str = "muted") -> None:
        self._name, self._color = name, color
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._theme.draw_icon(painter, self._name, getattr(self._theme.colors, self._color), QRectF(self.rect()))


class Banner(QFrame):
    """A warning that stays while it is true."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.label = Label(role="warning", wrap=True, selectable=True)
        self.setLayout(row(Glyph(theme, "info", "warning"), self.label, margins=(10, 7, 10, 7), grow=self.label))
        self.hide()

    def say(self, text: str | None) -> None:
        self.label.setText(text or "")
        self.setVisible(bool(text))


class ProgressBar(QProgressBar):
    def __init__(self, name: str) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName(name)

    def set(self, done: float, total: float) -> None:
        """A total of 0 means that it is not known."""
        # Qt's range is 32 bits, too little for a count of bytes.
        self.setRange(0, 1000 if total else 0)
        if total:
            self.setValue(round(1000 * min(done / total, 1)))
