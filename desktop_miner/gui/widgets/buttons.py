"""Buttons, switches and menus, each with an accessible name."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QPushButton, QSizePolicy, QWidget

from desktop_miner.gui.plain import caption, one_line, tooltip
from desktop_miner.gui.theme import Theme

T = TypeVar("T", bound=str)
Handler = Callable[[], object]

_QUIET_PADDING = 18


class Button(QPushButton):
    def __init__(self, text: str, clicked: Handler | None = None, role: str = "") -> None:
        super().__init__()
        self.setProperty("role", role)
        # A click leaves the focus where it is, so that typing goes on in the search box.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.set_label(text)
        if clicked:
            self.clicked.connect(lambda: clicked())

    def set_label(self, text: str, longest: int = 60) -> None:
        # Qt sets an icon right against the text.
        self.setText(("" if self.icon().isNull() else " ") + caption(text, longest))
        self.setAccessibleName(one_line(text))

    def with_icon(self, theme: Theme, name: str, size: int = 16) -> "Button":
        theme.set_icon(self, name, size)
        self.setText(" " + self.text().lstrip())
        return self

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class NameButton(Button):
    """Its text is shortened to the room that it gets."""

    def __init__(self, text: str, clicked: Handler) -> None:
        super().__init__(text, clicked, "quiet")
        self._name = one_line(text)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self._name) + _QUIET_PADDING, super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(70, 1000))

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.width() - _QUIET_PADDING + 2
        self.setText(caption(self.fontMetrics().elidedText(self._name, Qt.TextElideMode.ElideRight, room), 200))


def icon_button(theme: Theme, icon: str, name: str, clicked: Handler | None = None, keys: str = "") -> Button:
    """`keys` press the button while it is visible."""
    button = Button("", clicked, "icon")
    theme.set_icon(button, icon)
    button.setAccessibleName(one_line(name))
    button.setToolTip(tooltip(f"{name} ({key_names(keys)})" if keys else name))
    if keys:
        # Not setShortcut(), whose animated click would swallow quick presses.
        shortcut(button, keys, button.click)
    return button


def key_names(keys: str) -> str:
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def shortcut(widget: QWidget, keys: str, handler: Handler) -> None:
    """Keys that work anywhere in the window while `widget` is visible."""
    action = QAction(widget)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: handler())
    widget.addAction(action)


class Menu(QMenu):
    """A menu for one use: it is deleted once it closes or, if `lasting`, with its parent."""

    def __init__(self, parent: QWidget, name: str, lasting: bool = False) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        if not lasting:
            self.aboutToHide.connect(self.deleteLater)

    def add(self, text: str, handler: Handler | None = None, hint: str = "", checked: bool | None = None) -> None:
        """Without a handler, the entry is a heading. `hint` stands at the right."""
        action = self.addAction(caption(text) + (f"\t{hint}" if hint else ""))
        action.setEnabled(handler is not None)
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))
        if handler:
            action.triggered.connect(lambda: handler())

    def add_choice(self, choice: "Choice[Any]") -> None:
        """A choice that has no place in a bar, as a submenu."""
        submenu = Menu(self, choice.accessibleName(), lasting=True)
        submenu.setTitle(caption(choice.accessibleName()))
        choice.fill(submenu)
        self.addMenu(submenu)

    def show_below(self, widget: QWidget) -> None:
        self.popup(below(widget, self))


def below(anchor: QWidget, popup: QWidget) -> QPoint:
    """Where a popup goes: under its anchor, and inside the window."""
    window = anchor.window()
    at = anchor.mapTo(window, QPoint(0, anchor.height() + 4))
    at.setX(max(0, min(at.x(), window.width() - max(popup.sizeHint().width(), popup.minimumWidth()) - 8)))
    return window.mapToGlobal(at)


class Choice(Button, Generic[T]):
    """A button that shows one of several values, and offers the others in a menu."""

    changed = Signal()

    def __init__(self, theme: Theme, name: str, options: Mapping[T, str], value: T, role: str = "quiet") -> None:
        super().__init__("", self._offer, role)
        self._name = name
        self._options = options
        self._named = role == "quiet"
        # This puts the arrow after the text.
        self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        theme.set_icon(self, "down", 14)
        self._show(value)

    def choose(self, value: T) -> None:
        if value != self.value:
            self._show(value)
            self.changed.emit()

    def show_name(self, shown: bool) -> None:
        """Where there is no room for it, the name becomes the tooltip."""
        self._named = shown
        self.setToolTip("" if shown else self._name)
        self._show(self.value)

    def _show(self, value: T) -> None:
        self.value: T = value
        prefix = f"{self._name}: " * self._named
        self.setText(f"\u200e{prefix}{self._options[value]} \u200e")
        self.setAccessibleName(f"{self._name}: {self._options[value]}")

    def fill(self, menu: Menu) -> None:
        for value, text in self._options.items():
            menu.add(text, partial(self.choose, value), checked=value == self.value)

    def _offer(self) -> None:
        menu = Menu(self.window(), self._name)
        self.fill(menu)
        menu.show_below(self)


class Advanced(Button):
    """Keeps expert choices out of a bar, one step away."""

    def __init__(self, theme: Theme, *choices: Choice[Any], icon_only: bool = False) -> None:
        super().__init__("Advanced", self._offer, "icon" if icon_only else "quiet")
        self.with_icon(theme, "more")
        if icon_only:
            self.setText("")
            self.setToolTip("Advanced")
        self._choices = choices
        for choice in choices:
            choice.setParent(self)
            choice.hide()

    def _offer(self) -> None:
        menu = Menu(self.window(), "Advanced")
        for choice in self._choices:
            menu.add_choice(choice)
        menu.show_below(self)


class Switch(QCheckBox):
    """A setting that takes effect at once."""

    def __init__(self, theme: Theme, name: str, switched: Callable[[bool], object]) -> None:
        super().__init__()
        self._theme = theme
        self.setAccessibleName(name)
        self.setFixedSize(QSize(42, 26))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: switched(self.isChecked()))

    def hitButton(self, pos: QPoint) -> bool:
        return self.rect().contains(pos)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = self._theme.colors
        track = QRectF(3, 3, 36, 20)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            if self.hasFocus():
                painter.setPen(QPen(colors.accent, 1.5))
                painter.drawRoundedRect(track.adjusted(-2, -2, 2, 2), 12, 12)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colors.fill if self.isChecked() else colors.outline)
            painter.drawRoundedRect(track, 10, 10)
            painter.setBrush(colors.on_fill)
            painter.drawEllipse(QRectF(21 if self.isChecked() else 5, 5, 16, 16))
