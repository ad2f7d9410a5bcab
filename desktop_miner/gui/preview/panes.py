"""A list beside its preview. Where there is no room for both, one of them folds away."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from desktop_miner.gui.preferences import Preferences
from desktop_miner.gui.widgets.buttons import Button, Handler, key_names, shortcut
from desktop_miner.gui.widgets.layout import row

_NARROWEST = 350
_KEYS = "F9"


class Panes(QWidget):
    flipped = Signal(bool)
    """Whether the preview stands in the list's place."""

    def __init__(self, files: QWidget, preview: QWidget, preferences: Preferences, key: str, share: int = 51) -> None:
        """The list starts with `share` percent of the width. The divider is saved under the preference `key`."""
        super().__init__()
        self._files, self._preview = files, preview
        self._folded = self._previewing = False
        self._splitter = splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for widget in (files, preview):
            widget.setMinimumWidth(_NARROWEST)
            splitter.addWidget(widget)
        splitter.setSizes([100 * share, 100 * (100 - share)])
        splitter.restoreState(preferences.layout(key))
        splitter.splitterMoved.connect(lambda: preferences.set(key, splitter.saveState()))
        self._edge = _EdgeButton(self.flip)
        self.setLayout(row(splitter, self._edge, spacing=0, grow=splitter))
        self._edge.hide()
        shortcut(self._edge, _KEYS, self.flip)

    def flip(self) -> None:
        self.show_preview(not self._previewing)

    def show_preview(self, previewing: bool) -> None:
        """Choose which side is shown while the other is folded away."""
        if previewing != self._previewing:
            self._previewing = previewing and self._folded
            self._arrange()

    def minimumSizeHint(self) -> QSize:
        return QSize(self._files.minimumWidth() + self._edge.width(), self._files.minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        folded = self.width() <= self._files.minimumWidth() + _NARROWEST
        if folded != self._folded:
            self._folded, self._previewing = folded, False
            self._arrange()

    def _arrange(self) -> None:
        self._edge.show_name("Back to the list" if self._previewing else "Preview")
        self._edge.setVisible(self._folded)
        leaving = self._files if self._previewing else self._preview
        if self._folded and (focused := self.window().focusWidget()) and leaving.isAncestorOf(focused):
            self._edge.setFocus()
        self._preview.setMinimumWidth(1 if self._folded else _NARROWEST)
        self._preview.setVisible(self._previewing or not self._folded)
        self._files.setVisible(not self._previewing)
        self.flipped.emit(self._previewing)


class _EdgeButton(Button):
    """A tall, narrow button whose name runs downward."""

    def __init__(self, clicked: Handler) -> None:
        super().__init__("", clicked, "edge")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.setFixedWidth(self.fontMetrics().height() + 8)
        self.show_name("Preview")

    def show_name(self, name: str) -> None:
        self.setAccessibleName(name)
        self.setToolTip(f"{name} ({key_names(_KEYS)})")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.setPen(self.palette().link().color())
            painter.rotate(90)
            box = QRect(0, -self.width(), self.height(), self.width())
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.accessibleName())
