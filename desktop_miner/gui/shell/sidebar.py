"""The pages and the saved searches."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from desktop_miner.gui.context import Context
from desktop_miner.gui.pages import Entry
from desktop_miner.gui.plain import tooltip
from desktop_miner.gui.widgets.buttons import Button, Handler, Menu
from desktop_miner.gui.widgets.labels import Glyph, Label
from desktop_miner.gui.widgets.layout import clear, column, row, scrolling
from desktop_miner.system.desktop import APP_NAME


class Sidebar(QFrame):
    def __init__(self, context: Context, pages: Sequence[Entry]) -> None:
        super().__init__()
        self._context = context
        self.setProperty("role", "sidebar")
        self.setAccessibleName("Pages")
        self.buttons = {
            page.title: self._entry(page.title, page.icon, partial(context.go_to, page.title)) for page in pages
        }
        for button in self.buttons.values():
            button.setCheckable(True)
        self._heading = Label(role="caption")
        self._heading.setContentsMargins(11, 18, 0, 4)
        self._saved = column(spacing=1)
        name = Label(APP_NAME, "strong")
        brand = row(Glyph(context.theme, "app", size=28), name, None, margins=(6, 8, 0, 16))
        saved = scrolling(column(self._saved, None))
        self.setLayout(column(brand, *self.buttons.values(), self._heading, saved, spacing=2, margins=9, grow=saved))
        self.setFixedWidth(max(180, name.sizeHint().width() + 84))
        context.saved_searches_changed.connect(self._show_saved)

    def mark(self, title: str) -> None:
        for each, button in self.buttons.items():
            button.setChecked(each == title)

    def _entry(self, text: str, icon: str, clicked: Handler) -> Button:
        button = Button(text, clicked, "nav").with_icon(self._context.theme, icon, 18)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return button

    def _show_saved(self) -> None:
        searches = self._context.saved_searches
        clear(self._saved)
        self._heading.setText("Saved searches" if searches else "")
        for search in searches:
            button = self._entry(search.name, "bookmark", partial(self._context.search, search.query))
            button.set_label(search.name, longest=17)
            button.setToolTip(tooltip(f"{search.name}\n{search.query}"))
            button.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            button.customContextMenuRequested.connect(partial(self._offer_removal, button, search.name))
            self._saved.addWidget(button)

    def _offer_removal(self, button: Button, name: str, _at: object) -> None:
        menu = Menu(self, "Saved search")
        menu.add("Remove this saved search", partial(self._context.unsave_search, name))
        menu.show_below(button)
