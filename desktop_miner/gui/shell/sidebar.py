"""The pages and the saved searches."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from desktop_miner.gui.context import Context
from desktop_miner.gui.page import PageEntry
from desktop_miner.gui.plain import tooltip
from desktop_miner.gui.widgets.buttons import Button, Handler, Menu
from desktop_miner.gui.widgets.labels import Glyph, Label
from desktop_miner.gui.widgets.layout import clear, column, row, scrolling
from desktop_miner.system.desktop import APP_NAME

_COMPACT_WIDTH = 60


class Sidebar(QFrame):
    def __init__(self, context: Context, pages: Sequence[PageEntry]) -> None:
        super().__init__()
        self._context = context
        self.setProperty("role", "sidebar")
        self.setAccessibleName("Pages")
        self.buttons = {
            page.title: self._entry(page.title, page.icon, partial(context.go_to, page.title)) for page in pages
        }
        for button in self.buttons.values():
            button.setCheckable(True)
        self._compact = False
        self._news: dict[str, int] = {}
        self._heading = Label(role="caption")
        self._heading.setContentsMargins(11, 18, 0, 4)
        self._saved = column(spacing=1)
        self._name = Label(APP_NAME, "strong")
        brand = row(Glyph(context.theme, "app", size=28), self._name, None, margins=(6, 8, 0, 16))
        saved = scrolling(column(self._saved, None))
        self.setLayout(column(brand, *self.buttons.values(), self._heading, saved, spacing=2, margins=9, grow=saved))
        self._full_width = max(180, self._name.sizeHint().width() + 84)
        self.setFixedWidth(self._full_width)
        context.saved_searches_changed.connect(self._show_saved)

    def set_compact(self, compact: bool) -> None:
        """Icons only, which leaves a small window's room to the page."""
        if compact != self._compact:
            self._compact = compact
            self.setFixedWidth(_COMPACT_WIDTH if compact else self._full_width)
            self._name.setVisible(not compact)
            self._show_titles()
            self._show_saved()

    def show_news(self, title: str, count: int) -> None:
        self._news[title] = count
        self._show_titles()

    def _show_titles(self) -> None:
        for title, button in self.buttons.items():
            text = f"{title} ({news:,} new)" if (news := self._news.get(title)) else title
            self._label(button, text)
            button.setToolTip(text if self._compact else "")

    def mark(self, title: str) -> None:
        for each, button in self.buttons.items():
            button.setChecked(each == title)

    def _entry(self, text: str, icon: str, clicked: Handler) -> Button:
        button = Button(text, clicked, "nav").with_icon(self._context.theme, icon, 18)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return button

    def _label(self, button: Button, text: str) -> None:
        button.set_label(text, longest=17)
        if self._compact:
            button.setText("")

    def _show_saved(self) -> None:
        searches = self._context.saved_searches
        clear(self._saved)
        self._heading.setText("Saved searches" if searches and not self._compact else "")
        for search in searches:
            button = self._entry(search.name, "bookmark", partial(self._context.search, search.query))
            self._label(button, search.name)
            button.setToolTip(tooltip(f"{search.name}\n{search.query}"))
            button.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            button.customContextMenuRequested.connect(partial(self._offer_removal, button, search.name))
            self._saved.addWidget(button)

    def _offer_removal(self, button: Button, name: str, _at: object) -> None:
        menu = Menu(self, "Saved search")
        menu.add("Remove this saved search", partial(self._context.unsave_search, name))
        menu.show_below(button)
