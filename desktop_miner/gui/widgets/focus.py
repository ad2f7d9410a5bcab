"""The order in which Tab visits controls.

Qt's own order is that of creation, which is wrong for pages built on demand and for rows that come and go.
"""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLayout, QWidget

_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class ChipRow(QFrame):
    """Tab passes its buttons in one step. Left and Right move among them."""

    def setLayout(self, layout: QLayout) -> None:
        super().setLayout(layout)
        for widget in _laid_out(layout):
            widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _STEPS:
            stops = list(_stops_within(self))
            if isinstance(watched, QWidget) and watched in stops:
                target = stops[(stops.index(watched) + _STEPS[event.key()]) % len(stops)]
                target.setFocus(Qt.FocusReason.TabFocusReason)
                return True
        return False


def next_in_reading_order(root: QWidget, current: QWidget | None, forward: bool) -> QWidget | None:
    stops = list(_stops(root))
    if not stops:
        return None
    if current not in stops:
        return stops[0]
    return stops[(stops.index(current) + (1 if forward else -1)) % len(stops)]


def _stops(widget: QWidget) -> Iterator[QWidget]:
    if not widget.isVisible() or not widget.isEnabled():
        return
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield widget
    elif isinstance(widget, ChipRow):
        chips = list(_stops_within(widget))
        yield from [chip for chip in chips if chip is widget.window().focusWidget()] or chips[:1]
    else:
        yield from _stops_within(widget)


def _stops_within(widget: QWidget) -> Iterator[QWidget]:
    layout = widget.layout()
    if layout is not None:
        children = list(_laid_out(layout))
    else:
        children = [child for child in widget.children() if isinstance(child, QWidget) and not child.isWindow()]
        children.sort(key=lambda child: (child.y(), child.x()))
    for child in children:
        yield from _stops(child)


def _laid_out(layout: QLayout) -> Iterator[QWidget]:
    for number in range(layout.count()):
        item = layout.itemAt(number)
        if item is None:
            continue
        if (widget := item.widget()) is not None:
            yield widget
        elif (inner := item.layout()) is not None:
            yield from _laid_out(inner)
