"""The search box, with recent searches and help beside it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from desktop_miner.gui.context import Context
from desktop_miner.gui.widgets.buttons import Button, Menu, below, icon_button, key_names
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column, row, scrolling

EXAMPLES = {
    "boiler invoice": "Any form of the words, in text or name",
    '"boiler service"': "Exactly these words, in this order",
    '"boiler invoice"~5': "At most five words apart",
    "boiler -draft": "Without a word",
    "+boiler invoice": "One word is required",
    "(gas OR oil) AND bill": "AND, OR and NOT, in capitals",
    "inv*": "Words that start like this",
    "recieve~": "Near spellings",
    "name:budget": "Also title: and author:",
    "from:anna": "Who a bill or mail is from; also to:",
    "type:invoice": "Or receipt, statement, policy, contract…",
    "total:>100": "By amount; also total:[10 to 50eur]",
    'due:"next 30 days"': "To be paid, or ending, by then",
    "ext:pdf": "By file ending",
    "kind:spreadsheet": "Or document, mail, picture, code…",
    "folder:Taxes": "A folder’s name or whole path",
    "tag:tax": "Has that tag",
    "place:Lisbon": "Where a photo was taken",
    "is:file": "Not attachments or what is in archives",
    "size:>10mb": "By size",
    'modified:"last month"': "Or a year, a day, yesterday",
    "date:[2020 to 2021]": "The document’s own date",
}
_KEYS = {
    "Ctrl+F": "Go to the search box",
    "Down": "Next result",
    "Return": "Open",
    "Ctrl+Return": "Show in folder",
    "Ctrl+Shift+C": "Copy path",
    "Tab": "Take the completion",
    "Ctrl+Space": "All completions",
    "F3": "Next match",
    "Shift+F3": "Previous match",
    "Ctrl+M": "More like this",
    "Ctrl+Shift+M": "Not this",
    "Ctrl+Shift+R": "Show as rows",
    "Ctrl+Shift+L": "Show as table",
    "Ctrl+Shift+G": "Show as grid",
    "Ctrl+T": "Tag the selected files",
    "F9": "Preview, in a narrow window",
    "Ctrl+D": "Save this search",
    "Alt+Down": "Recent searches",
    "Esc": "Clear the search",
    "Ctrl+1": "First page, and so on",
    "Ctrl+Q": "Quit",
}
_SIDE_BY_SIDE = 125
"""The width, in average characters, that the examples and the keys need together."""


class Help(QFrame):
    """The query language and the keys, on one card."""

    def __init__(self, parent: QWidget, search: Callable[[str], object]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._search = search
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "popup")
        self.setAccessibleName("Search syntax and keys")
        examples = [(Button(query, partial(self._try, query), "link"), text) for query, text in EXAMPLES.items()]
        keys = [(Label(key_names(keys)), text) for keys, text in _KEYS.items()]
        left = column(Label("Click an example to try it", "strong"), _table(examples))
        right = column(Label("Keys", "strong"), _table(keys), None)
        # In a small window the keys go below the examples, and the card scrolls.
        room = parent.window().size() - QSize(16, parent.height() + 8)
        wide = room.width() >= _SIDE_BY_SIDE * self.fontMetrics().averageCharWidth()
        content = (row if wide else column)(left, right, spacing=36, margins=18)
        area = scrolling(content, "sheet")
        self.setLayout(column(area, margins=1))
        self.setFixedSize((content.sizeHint() + QSize(20, 4)).boundedTo(room))

    def show_below(self, widget: QWidget) -> None:
        self.move(below(widget, self))
        self.show()

    def _try(self, query: str) -> None:
        self.close()
        self._search(query)


def _table(rows: list[tuple[Button, str]] | list[tuple[Label, str]]) -> QGridLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(14)
    grid.setVerticalSpacing(0)
    for number, (first, text) in enumerate(rows):
        grid.addWidget(first, number, 0)
        grid.addWidget(Label(text, "muted"), number, 1)
        grid.setRowMinimumHeight(number, 28)
    return grid


class TopBar(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.setProperty("role", "bar")
        self._recent = icon_button(context.theme, "clock", "Recent searches", self._ask_recent, "Alt+Down")
        self._help = icon_button(context.theme, "help", "Search syntax and keys", self._show_help, "F1")
        self.setLayout(row(context.search_box, 4, self._recent, self._help, spacing=4, margins=(14, 10, 12, 10)))

    def _ask_recent(self) -> None:
        self._context.workers.quick.call(lambda library: library.history.recent(), self._offer_recent)

    def _offer_recent(self, queries: list[str]) -> None:
        menu = Menu(self, "Recent searches")
        menu.add("Recent searches" if queries else "Searches that led you to a file will be listed here")
        for query in queries:
            menu.add(query, partial(self._context.search, query))
        menu.show_below(self._recent)

    def _show_help(self) -> None:
        Help(self, self._context.search).show_below(self._help)
