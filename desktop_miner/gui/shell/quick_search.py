"""A small box with the best few hits, for a desktop shortcut."""

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QHideEvent, QKeyEvent
from PySide6.QtWidgets import QFrame, QListView

from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.delegate import HitDelegate
from desktop_miner.gui.files.hit_model import HitModel
from desktop_miner.gui.plain import shortened
from desktop_miner.gui.search.runner import SearchState
from desktop_miner.gui.shell.search_box import SearchBox
from desktop_miner.gui.widgets.buttons import Button, key_names, shortcut
from desktop_miner.gui.widgets.labels import Label
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.model import Results
from desktop_miner.values import phrases

_MOST_HITS = 5
_WIDTH = 620
_ALL_KEYS = "Shift+Return"
_OPENING_MS = 5000
"""For so long after Enter, a notice is taken to be about the file that was opened."""


class QuickSearch(QFrame):
    window_wanted = Signal(str)
    """The user wants all results for this query."""

    def __init__(self, context: Context) -> None:
        super().__init__(None, Qt.WindowType.Dialog | Qt.WindowType.FramelessWindowHint)
        self._context = context
        self._search = Latest(context.workers.search)
        self._enter: bool | None = None
        """Set when Enter was pressed before the results came: True with Ctrl, else False."""
        self._opening = QTimer(self, singleShot=True, interval=_OPENING_MS)
        self.setProperty("role", "popup")
        self.setWindowTitle("Quick search")
        self.setAccessibleName("Quick search")

        self.box = SearchBox(context.theme, context.workers, escape_clears=False)
        self.rows = HitModel()
        self.rows.setParent(self)
        self._list = QListView()
        self._delegate = HitDelegate(self._list, self.rows, context, snippet_lines=1)
        self._list.setModel(self.rows)
        self._list.setItemDelegate(self._delegate)
        self._list.setAccessibleName("Results")
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.note = Label(role="muted", wrap=True)
        self._all = Button("Open the window", self._show_all, "link")
        self._all.setToolTip(key_names(_ALL_KEYS))
        footer = row(self.note, self._all, margins=(8, 0, 0, 0), grow=self.note)
        self.setLayout(column(self.box, self._list, footer, spacing=6, margins=(10, 10, 10, 6)))

        self.box.edited.connect(self._ask)
        self.box.replaced.connect(self._ask)
        self.box.stepped.connect(lambda rows: self._select(self._list.currentIndex().row() + rows))
        self.box.entered.connect(self._activate)
        self._list.clicked.connect(lambda: self._activate(False))
        context.thumbnails.loaded.connect(self._repaint)
        context.notice.connect(self._tell)
        shortcut(self, _ALL_KEYS, self._show_all)

    @property
    def settled(self) -> bool:
        return not self._search.busy

    def toggle(self) -> None:
        if self.isVisible():
            self.hide()
        else:
            self._ask()
            self._pop_up()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.hide()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow():
            self.hide()

    def hideEvent(self, event: QHideEvent) -> None:
        self._enter = None

    def _pop_up(self) -> None:
        """On the screen that has the pointer, high enough to leave room for the hits."""
        screen = (QGuiApplication.screenAt(QCursor.pos()) or self.screen()).availableGeometry()
        self.setFixedWidth(min(_WIDTH, screen.width()))
        top = max(0, min(screen.height() // 5, screen.height() - (_MOST_HITS + 2) * self._delegate.row_height))
        self.move(screen.topLeft() + QPoint((screen.width() - self.width()) // 2, top))
        self.show()
        self.raise_()
        self.activateWindow()
        self.box.take_focus()

    def _ask(self) -> None:
        state, self._enter = SearchState(self.box.text()), None
        if state.text.strip():
            # The box and the last line take up to two rows' height.
            limit = max(1, min(_MOST_HITS, self.screen().availableSize().height() // self._delegate.row_height - 2))
            self._search.call(lambda library: state.find(library, 0, limit), self._show_results, self._say)
        else:
            self._search.cancel()
            self._say("Enter opens a file. Esc closes this box.")

    def _show_results(self, results: Results) -> None:
        if not results.hits:
            self._say(self._why_nothing())
            return
        self.rows.replace(results.hits)
        self._select(0)
        meant = f"Showing results for “{shortened(results.did_you_mean or '', 40)}”"
        self._fit(meant if results.corrected else phrases.count(results.total, "result"))
        if self._enter is not None:
            self._activate(self._enter)

    def _why_nothing(self) -> str:
        indexing = self._context.monitor.indexing
        if not indexing.folders:
            return "No folders yet. Choose some in the window."
        return "Nothing found yet. Your files are still being read." if indexing.reading else "Nothing found."

    def _say(self, text: str) -> None:
        self._enter = None
        self.rows.replace([])
        self._fit(text)

    def _fit(self, note: str) -> None:
        self.note.setText(note)
        self._all.set_label("Show all in the window" if self.rows.hits else "Open the window")
        self._list.setFixedHeight(len(self.rows.hits) * self._delegate.row_height)
        self._list.setVisible(bool(self.rows.hits))
        if (layout := self.layout()) is not None:
            layout.activate()
            self.setFixedHeight(layout.totalHeightForWidth(_WIDTH))

    def _select(self, number: int) -> None:
        self._list.setCurrentIndex(self.rows.index(max(0, min(number, len(self.rows.hits) - 1))))

    def _activate(self, in_folder: bool) -> None:
        if not self.settled:
            self._enter = in_folder
        elif self.rows.hits:
            hit, opener = self.rows.hits[self._list.currentIndex().row()], self._context.opener
            self.hide()
            self._opening.start()
            opener.show_in_folder(hit.path) if in_folder else opener.open(hit.place)

    def _show_all(self) -> None:
        self.hide()
        self.window_wanted.emit(self.box.text())

    def _tell(self, notice: str) -> None:
        """The window may be hidden, so a file that could not be opened brings the box back."""
        if self._opening.isActive():
            self._fit(notice)
            self._pop_up()

    def _repaint(self) -> None:
        self._list.viewport().update()
