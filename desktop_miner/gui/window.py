"""The one window: sidebar, search box, the current page, status line."""

from functools import partial

from PySide6.QtCore import QMargins, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QHideEvent, QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QSystemTrayIcon

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.actions import TAG_KEYS
from desktop_miner.gui.filing.notice import FiledNotice
from desktop_miner.gui.page import PAGES, REPORTS, SEARCH, TOPICS, WELCOME, Page, PageEntry, entry_titled
from desktop_miner.gui.shell.sidebar import Sidebar
from desktop_miner.gui.shell.status_line import StatusLine
from desktop_miner.gui.shell.toast import Toast
from desktop_miner.gui.shell.top_bar import TopBar
from desktop_miner.gui.theme import app_icon
from desktop_miner.gui.topics.interests import Alerts
from desktop_miner.gui.widgets.buttons import shortcut
from desktop_miner.gui.widgets.dialogs import confirm, inform
from desktop_miner.gui.widgets.focus import next_in_reading_order
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.system.desktop import APP_NAME
from desktop_miner.system.files import is_inside
from desktop_miner.values.folders import folder_filter
from desktop_miner.values.reports import Selection

_ROOMY_WIDTH = 1060
_PREPARE_MS = 500


class Window(QMainWindow):
    quit_requested = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self._pages: dict[str, Page] = {}
        self._stack = QStackedWidget()
        self._sidebar = Sidebar(context, (WELCOME, *PAGES))
        self.status_line = StatusLine(context)
        notice = FiledNotice(context, self.bring_up)
        main = column(TopBar(context), notice, self._stack, self.status_line, spacing=0, grow=self._stack)
        self._content = frame(row(self._sidebar, main, spacing=0))
        self.setCentralWidget(self._content)
        self.toast = Toast(self)
        context.setParent(self)
        Alerts(context).counted.connect(partial(self._sidebar.show_news, TOPICS.title))
        self.setWindowTitle(APP_NAME)
        self.setWindowIcon(app_icon())
        self.setMinimumSize(640, 420)
        if not self.restoreGeometry(context.preferences.layout("geometry")):
            self.resize(self.screen().availableSize().shrunkBy(QMargins(0, 20, 0, 20)).boundedTo(QSize(1280, 800)))

        SEARCH.load()
        box = context.search_box
        for number, page in enumerate(PAGES, 1):
            shortcut(self, f"Ctrl+{number}", partial(self.go_to, page.title))
        for keys in ("Ctrl+F", "Ctrl+L", "Ctrl+K"):
            shortcut(self, keys, box.take_focus)
        shortcut(self, "Ctrl+W", self.close)
        shortcut(self, "Ctrl+Q", self.quit_requested.emit)
        for signal in (box.edited, box.replaced):
            signal.connect(self._show_search)
        # Queued, so that Enter on another page shows the results and does not open one unseen.
        box.entered.connect(self._show_search, Qt.ConnectionType.QueuedConnection)
        context.page_requested.connect(self.go_to)
        context.report_requested.connect(self._show_report)
        context.notice.connect(self.toast.tell)
        context.monitor.noticed.connect(partial(inform, self, "Desktop Miner repaired its own data"))
        context.monitor.changed.connect(self._follow_library)
        self._sidebar.buttons[WELCOME.title].hide()
        box.setFocus()

    @property
    def page(self) -> Page | None:
        """None until it is known whether the library has folders."""
        page = self._stack.currentWidget()
        return page if isinstance(page, Page) else None

    def go_to(self, title: str, tab: str = "") -> None:
        self._build(title)
        if self.page is not self._pages[title] and self._stack.isAncestorOf(self.focusWidget()):
            # Else Qt hands the focus to the new page's first button.
            self.context.search_box.setFocus()
        self._stack.setCurrentWidget(self._pages[title])
        if tab:
            self._pages[title].open_tab(tab)
        self._sidebar.mark(title)
        self._offer_welcome()

    def bring_up(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        self.context.search_box.take_focus()

    def search(self, query: str) -> None:
        self.bring_up()
        self.context.search(query)

    def search_folder(self, folder: str, query: str) -> None:
        """A folder that is not indexed is added only if the user agrees."""
        search = partial(self.search, f"{folder_filter(folder)} {query}")

        def add() -> None:
            self.context.add_folders([folder])
            search()

        def decide(roots: list[str]) -> None:
            if any(is_inside(folder, root) or is_inside(root, folder) for root in roots):
                search()
            else:
                detail = f"{wording.short_path(folder)} is not searchable yet. Its files are read where they are."
                confirm(self, f"Add “{wording.file_name(folder)}” to the library?", detail, "Add the folder", add)

        self.bring_up()
        self.context.workers.quick.call(lambda library: library.folders.paths(), decide)

    def toggle(self) -> None:
        """Hide the window if it is in front; else bring it there."""
        if self.isVisible() and self.isActiveWindow() and not self.isMinimized():
            self.hide()
        else:
            self.bring_up()

    def showEvent(self, event: QShowEvent) -> None:
        self.context.monitor.set_visible(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self.context.monitor.set_visible(False)
        self.context.preferences.set("geometry", self.saveGeometry())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._sidebar.set_compact(self.width() < _ROOMY_WIDTH)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not QSystemTrayIcon.isSystemTrayAvailable():
            self.quit_requested.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Typing that no control wanted goes to the search box."""
        box, keys = self.context.search_box, QKeySequence(event.keyCombination())
        text, selection = event.text(), self.context.actions.selection
        if event.key() == Qt.Key.Key_Escape:
            box.take_focus()
        elif event.matches(QKeySequence.StandardKey.Undo) and not event.isAutoRepeat():
            self.context.actions.undo()
        elif selection and (event.key() == Qt.Key.Key_F2 or keys == QKeySequence(TAG_KEYS)):
            # The arrows move through the results from the search box, so these keys act from there too.
            selection.take_key(event)
        elif text.strip() and text.isprintable() and not box.hasFocus():
            box.setFocus()
            box.keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        target = next_in_reading_order(self._content, self.focusWidget(), forward)
        if target:
            target.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
        return target is not None

    def _build(self, title: str) -> None:
        if title not in self._pages:
            self._pages[title] = entry_titled(title).load()(self.context)
            self._stack.addWidget(self._pages[title])

    def _shows(self, entry: PageEntry) -> bool:
        return self.page is not None and self.page.title == entry.title

    def _show_search(self) -> None:
        if not self._shows(SEARCH):
            self.go_to(SEARCH.title)

    def _show_report(self, selection: Selection) -> None:
        from desktop_miner.gui.reports.page import ReportsPage

        self.go_to(REPORTS.title)
        assert isinstance(self.page, ReportsPage)
        self.page.report_on(selection)

    def _follow_library(self) -> None:
        indexing = self.context.monitor.indexing
        if self.page is None:
            self.go_to(SEARCH.title if indexing.folders or indexing.error else WELCOME.title)
            # While Welcome is being read, so that the first keystroke does not wait for it.
            QTimer.singleShot(_PREPARE_MS, self, partial(self._build, SEARCH.title))
        self._offer_welcome()

    def _offer_welcome(self) -> None:
        indexing = self.context.monitor.indexing
        wanted = self._shows(WELCOME) or not (indexing.folders or indexing.error)
        self._sidebar.buttons[WELCOME.title].setVisible(wanted)
