"""The buttons that choose between rows, table and grid."""

import re
from functools import partial

from PySide6.QtCore import Signal

from desktop_miner.gui.context import Context
from desktop_miner.gui.search.results_view import View
from desktop_miner.gui.widgets.buttons import icon_button
from desktop_miner.gui.widgets.focus import ChipRow
from desktop_miner.gui.widgets.layout import row
from desktop_miner.model import Results

_VIEWS: dict[View, str] = {"rows": "Ctrl+Shift+R", "table": "Ctrl+Shift+L", "grid": "Ctrl+Shift+G"}
_PICTURES = re.compile(r"(?<!\S)(?<!NOT )(?:kind:(?:picture|photo|image)s?(?!\S)|place:\S)", re.IGNORECASE)


def _asks_for_pictures(query: str, results: Results) -> bool:
    return any(_PICTURES.search(text) for text in (query, *(one.filter for one in results.understood)))


class ViewSwitch(ChipRow):
    """A search for pictures starts in the grid. A choice made during it lasts only as long as that search."""

    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._preferences = context.preferences
        self.for_pictures = False
        self._query = ""
        self._buttons = {
            view: icon_button(context.theme, f"view-{view}", f"Show as {view}", partial(self.choose, view), keys)
            for view, keys in _VIEWS.items()
        }
        for button in self._buttons.values():
            button.setCheckable(True)
        self.setLayout(row(*self._buttons.values(), spacing=0))
        self._show(self._preferences.choice("view", _VIEWS))

    def follow(self, query: str, results: Results) -> bool:
        """Whether these results begin or end a search for pictures. A mail that says "photo attached" begins none."""
        if query == self._query:
            return False
        self._query, are_pictures = query, [hit.kind == "picture" for hit in results.hits]
        found = (any(are_pictures) or not are_pictures) if self.for_pictures else any(are_pictures[:1])
        if (found and _asks_for_pictures(query, results)) == self.for_pictures:
            return False
        self.for_pictures = not self.for_pictures
        self._show("grid" if self.for_pictures else self._preferences.choice("view", _VIEWS))
        return True

    def choose(self, view: View) -> None:
        if not self.for_pictures:
            self._preferences.set("view", view)
        self._show(view)

    def _show(self, view: View) -> None:
        self.view = view
        for each, button in self._buttons.items():
            button.setChecked(each == view)
        self.changed.emit()
