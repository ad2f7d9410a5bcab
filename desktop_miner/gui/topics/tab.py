"""What the page's tabs share: a side panel with a folder choice, a chart, and files with their preview."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QSplitter, QStackedWidget, QWidget

from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.list import FileList
from desktop_miner.gui.files.selection import places_among
from desktop_miner.gui.long_work import LongWork
from desktop_miner.gui.preview.pane import PreviewPane
from desktop_miner.gui.preview.panes import Panes
from desktop_miner.gui.preview.section import Subject
from desktop_miner.gui.widgets.buttons import Button, Handler, Menu
from desktop_miner.gui.widgets.dialogs import pick_folder
from desktop_miner.gui.widgets.labels import Label, ProgressBar
from desktop_miner.gui.widgets.layout import column, frame, row
from desktop_miner.gui.widgets.message import Message
from desktop_miner.model import Hit, Place, Progress
from desktop_miner.values import phrases

_BATCH = 40
_SIDE_WIDTHS = 200, 300
_NARROWEST = 180


class Tab(QWidget):
    def __init__(self, context: Context, name: str, gentle: bool = False) -> None:
        super().__init__()
        self.context = context
        self.work = LongWork(context.workers, self.show_progress, gentle)
        self.message = Message(context.theme)
        self.files = FileList(context, f"Files of the {name}", snippet_lines=1)
        self.preview = PreviewPane(context)
        self._name = name
        self._meter = ProgressBar("Progress")
        self._meter.hide()
        self._no_files = Label(role="muted", wrap=True)
        self._no_files.setContentsMargins(16, 10, 16, 10)
        self._stack, self._panel = QStackedWidget(), frame()
        self._latest = Latest(context.workers.search)
        self._waiting: Sequence[Place] = ()
        self.files.selection.all_places = lambda _loose: places_among(self._waiting)
        self.files.more_wanted.connect(self._fetch)
        self.files.current_changed.connect(
            lambda: self.preview.show_subject(Subject(hit) if (hit := self.files.current) else None)
        )

    def arrange(self, side: QLayout, top: QLayout, above_files: QLayout) -> None:
        listing = frame(column(above_files, self._no_files, self.files, spacing=0, grow=self.files), "sheet")
        panes = self.panes = Panes(listing, self.preview, self.context.preferences, f"{self._name}_panes")
        listing.setMinimumWidth(_NARROWEST)
        content = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        chart = frame(top, "sheet")
        panes.flipped.connect(chart.setHidden)
        for part in (chart, panes):
            part.setMinimumHeight(120)
            content.addWidget(part)
        content.setSizes([5000, 5000])
        self._stack.addWidget(self.message)
        self._stack.addWidget(content)
        self._panel.setLayout(side)
        rule = frame(role="rule")
        rule.setFixedWidth(1)
        self.setLayout(row(self._panel, rule, column(self._meter, self._stack, spacing=0), spacing=0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        narrowest, widest = _SIDE_WIDTHS
        self._panel.setFixedWidth(max(narrowest, min(self.width() * 3 // 8, widest)))

    def index_changed(self) -> None:
        self.preview.reload()

    def dropped(self, paths: list[str]) -> None:
        raise NotImplementedError

    def say(self, icon: str, heading: str, detail: str = "", action: tuple[str, Handler] | None = None) -> None:
        self._meter.hide()
        self.message.say(icon, heading, detail, action)
        self._stack.setCurrentWidget(self.message)

    def say_busy(self, heading: str, again: Handler) -> None:
        def cancel() -> None:
            self.work.cancel()
            self.say("pause", "Stopped", action=("Start again", again))

        self.say("clock", heading, "You can use the other pages meanwhile.", ("Cancel", cancel))
        self.show_progress()

    def show_content(self) -> None:
        self._meter.hide()
        self._stack.setCurrentIndex(1)

    def show_places(self, places: Sequence[Place], if_none: str) -> None:
        self.show_hits([], "" if places else if_none)
        self._waiting = places
        self._fetch()

    def show_hits(self, hits: Sequence[Hit], if_none: str, keep_place: bool = False) -> None:
        self._latest.cancel()
        self._waiting = ()
        self._no_files.say(None if hits else if_none)
        self.files.show_hits(hits, keep_place)

    def _fetch(self) -> None:
        if (places := self._waiting[:_BATCH]) and not self._latest.busy:
            self._latest.call(lambda library: library.clusters.hits(places), self._add_hits, self.context.notify)

    def _add_hits(self, hits: list[Hit]) -> None:
        self._waiting = self._waiting[_BATCH:]
        if self.files.rows.hits:
            self.files.rows.extend(hits)
        else:
            self.files.show_hits(hits)
        if not hits:
            self._no_files.say(None if self._waiting or self.files.rows.hits else "These files are not in the library.")
            self._fetch()

    def show_progress(self, progress: Progress | None = None) -> None:
        self._meter.set(*((progress.done, progress.total) if progress else (0, 0)))
        self._meter.show()


def left_out(count: int) -> str | None:
    return f"{phrases.count(count, 'sensitive document')} left out" if count else None


class FolderChoice(Button):
    def __init__(self, context: Context, name: str, none: str, changed: Handler) -> None:
        """`none` is the label for no folder."""
        super().__init__("", self._offer, "quiet")
        self._context, self._name, self._none, self._changed = context, name, none, changed
        self.with_icon(context.theme, "folder")
        self.take(None)

    def take(self, path: str | None) -> None:
        self.path = path
        self.set_label(f"{self._name}: {wording.file_name(path) if path else self._none}", 34)

    def _choose(self, path: str | None) -> None:
        self.take(path)
        self._changed()

    def _offer(self) -> None:
        menu = Menu(self.window(), self._name)
        menu.add(self._none, partial(self._choose, None))
        for folder in self._context.monitor.indexing.folders:
            menu.add(wording.short_path(folder), partial(self._choose, folder))
        menu.add("Another folder…", lambda: pick_folder(self, "Choose a folder", self._choose))
        menu.show_below(self)
