"""The order in which Tab visits controls.

Qt's own order is that of creation, which is wrong for pages built on demand and for rows that come and go.
"""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget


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
        return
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
