"""Short ways to put widgets in rows and columns."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLayout, QScrollArea, QWidget

Item = QWidget | QLayout | int | None
"""A number is a gap in pixels; None takes up the spare room."""
Margins = int | tuple[int, int, int, int]


def row(*items: Item, spacing: int = 8, margins: Margins = 0, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.LeftToRight, items, spacing, margins, grow)


def column(*items: Item, spacing: int = 8, margins: Margins = 0, grow: Item = None) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, items, spacing, margins, grow)


def frame(layout: QLayout | None = None, role: str = "") -> QFrame:
    """`role` names a look in resources/theme/style.qss."""
    widget = QFrame()
    widget.setProperty("role", role)
    if layout is not None:
        widget.setLayout(layout)
    return widget


def scrolling(content: QLayout, role: str = "ground") -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(frame(content, role))
    return area


def centred(content: QLayout, width: int) -> QBoxLayout:
    """Keeps lines readable in a wide window."""
    holder = frame(content)
    holder.setMaximumWidth(width)
    layout = row(None, holder, None, spacing=0)
    layout.setStretchFactor(holder, 1000)
    return layout


def clear(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif (inner := item.layout()) is not None:
            clear(inner)


def _box(
    direction: QBoxLayout.Direction, items: tuple[Item, ...], spacing: int, margins: Margins, grow: Item
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(spacing)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grow))
        else:
            layout.addWidget(item, int(item is grow))
    return layout
