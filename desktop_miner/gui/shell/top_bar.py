"""The search box, with recent searches and help beside it."""

from functools import partial

from PySide6.QtWidgets import QFrame

from desktop_miner.gui.context import Context
from desktop_miner.gui.shell.help import Help
from desktop_miner.gui.widgets.buttons import Menu, icon_button
from desktop_miner.gui.widgets.layout import row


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
