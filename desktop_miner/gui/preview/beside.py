"""Puts a list and its preview side by side."""

from PySide6.QtWidgets import QSplitter, QWidget

from desktop_miner.gui.preferences import Preferences


def side_by_side(files: QWidget, preview: QWidget, preferences: Preferences, key: str) -> QSplitter:
    """The divider's place is remembered under `key`."""
    splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
    for widget in (files, preview):
        widget.setMinimumWidth(350)
        splitter.addWidget(widget)
    splitter.setSizes([5100, 4900])
    splitter.restoreState(preferences.layout(key))
    splitter.splitterMoved.connect(lambda: preferences.set(key, splitter.saveState()))
    return splitter
