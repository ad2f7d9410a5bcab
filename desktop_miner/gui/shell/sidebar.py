"""The pages, the saved searches and the tags."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from desktop_miner.gui.context import Context
from desktop_miner.gui.page import PageEntry
from desktop_miner.gui.plain import shortened, tooltip
from desktop_miner.gui.widgets.buttons import Button, Handler, Menu
from desktop_miner.gui.widgets.labels import Glyph, Label
from desktop_miner.gui.widgets.layout import clear, column, row, scrolling
from desktop_miner.system.desktop import APP_NAME
from desktop_miner.values.tags import TagCount, tag_filter

_COMPACT_WIDTH = 60
_FIRST_TAGS = 12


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
        self._saved = column(spacing=1)
        self._name = Label(APP_NAME, "strong")
        brand = row(Glyph(context.theme, "app", size=28), self._name, None, margins=(6, 8, 0, 16))
        self._tags = column(spacing=1)
        self._all_tags = False
        saved = scrolling(column(self._saved, self._tags, None, spacing=0))
        self.setLayout(column(brand, *self.buttons.values(), saved, spacing=2, margins=9, grow=saved))
        self._full_width = max(180, self._name.sizeHint().width() + 84)
        self.setFixedWidth(self._full_width)
        context.saved_searches_changed.connect(self._show_saved)
        context.tags.counted.connect(self._show_tags)

    def set_compact(self, compact: bool) -> None:
        """Icons only, which leaves a small window's room to the page."""
        if compact != self._compact:
            self._compact = compact
            self.setFixedWidth(_COMPACT_WIDTH if compact else self._full_width)
            self._name.setVisible(not compact)
            self._show_titles()
            self._show_saved()
            self._show_tags()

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
        if searches:
            self._saved.addWidget(self._heading("Saved searches"))
        for search in searches:
            button = self._entry(search.name, "bookmark", partial(self._context.search, search.query))
            self._label(button, search.name)
            button.setToolTip(tooltip(f"{search.name}\n{search.query}"))
            button.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            button.customContextMenuRequested.connect(partial(self._offer_removal, button, search.name))
            self._saved.addWidget(button)

    def _heading(self, text: str) -> Label:
        heading = Label("" if self._compact else text, "caption")
        heading.setContentsMargins(11, 18, 0, 4)
        return heading

    def _show_tags(self) -> None:
        counts = self._context.tags.counts
        clear(self._tags)
        if counts:
            self._tags.addWidget(self._heading("Tags"))
        commonest = sorted(counts, key=lambda one: -one.files)[:_FIRST_TAGS]
        for one in (one for one in counts if self._all_tags or one in commonest):
            button = self._entry(one.tag, "tag", partial(self._context.search, tag_filter(one.tag)))
            number = f" ({one.files:,})"
            self._label(button, shortened(one.tag, 17 - len(number)) + number)
            button.setAccessibleName(f"Tag {one.tag}{number}")
            button.setToolTip(tooltip(f"{one.tag}{number}\nRight-click to rename, delete or export"))
            button.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            button.customContextMenuRequested.connect(partial(self._offer_tag_menu, button, one))
            self._tags.addWidget(button)
        if len(counts) > _FIRST_TAGS:
            text, icon = ("Fewer tags", "up") if self._all_tags else (f"All {len(counts):,} tags", "down")
            self._label(button := self._entry(text, icon, self._toggle_all_tags), text)
            self._tags.addWidget(button)

    def _toggle_all_tags(self) -> None:
        self._all_tags = not self._all_tags
        self._show_tags()

    def _offer_tag_menu(self, button: Button, one: TagCount, _at: object) -> None:
        menu = Menu(self, "Tag")
        self._context.tags.fill_menu(menu, self, one)
        menu.show_below(button)

    def _offer_removal(self, button: Button, name: str, _at: object) -> None:
        menu = Menu(self, "Saved search")
        menu.add("Remove this saved search", partial(self._context.unsave_search, name))
        menu.show_below(button)
