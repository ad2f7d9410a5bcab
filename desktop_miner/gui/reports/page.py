"""The Reports page: what the files are, where the space went, what was spent, and what is there twice."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QStackedWidget

from desktop_miner.features.reports import tables
from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.page import Page
from desktop_miner.gui.plain import one_line, shortened
from desktop_miner.gui.reports import export
from desktop_miner.gui.reports.duplicates import DuplicatesView
from desktop_miner.gui.reports.spending import DueView, MoneyView, SpendingView
from desktop_miner.gui.reports.stats_views import FilesView, FoldersView, FormatsView, Overview, View
from desktop_miner.gui.widgets.buttons import Button, Handler, Menu
from desktop_miner.gui.widgets.dialogs import pick_folder, pick_new_file
from desktop_miner.gui.widgets.labels import Label, Line
from desktop_miner.gui.widgets.layout import clear, column, frame, row
from desktop_miner.gui.widgets.message import Message
from desktop_miner.gui.widgets.tabs import FoldingTabs, Tabs
from desktop_miner.values.reports import SPENDING_PARTS, Selection, Stats

_VIEWS: dict[str, type[View]] = {
    view.name: view for view in (Overview, FormatsView, FoldersView, FilesView, SpendingView, DueView)
}
_BY_NUMBER, _BY_SIZE = "By number", "By size"
_LISTED = 100
_MOST_STEPS = 4


class ReportsPage(Page):
    title = "Reports"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.stats: Stats | None = None
        self._trail = [Selection()]
        self._views: dict[str, View | DuplicatesView] = {}
        self._counting, self._outdated = Latest(context.workers.extras), False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._count)

        self.tabs = FoldingTabs([*_VIEWS, DuplicatesView.name])
        self._measure = Tabs([_BY_NUMBER, _BY_SIZE])
        self._export = Button("Export", self._offer_exports)
        self._steps, self._summary = row(spacing=0), Line(role="muted", elide=Qt.TextElideMode.ElideRight)
        self._list = Button("List these files", self._list_files, "link")
        choose = Button("One folder…", self._pick_folder, "link")
        self._message, self._stack = Message(context.theme), QStackedWidget()
        self._stack.addWidget(self._message)
        tools = row(self.tabs, self._measure, 8, self._export, grow=self.tabs)
        scope = row(self._steps, 4, self._summary, self._list, choose, grow=self._summary)
        self.setLayout(
            column(frame(column(tools, scope, spacing=4, margins=(14, 7, 14, 6)), "bar"), self._stack, spacing=0)
        )
        self.setAcceptDrops(True)
        self.tabs.chosen.connect(self._show)
        self._measure.chosen.connect(self._set_measure)
        self._go(self._trail)

    @property
    def view(self) -> View | DuplicatesView:
        name = self.tabs.current
        if name not in self._views:
            view = self._views[name] = _VIEWS.get(name, DuplicatesView)(self.context)
            self._stack.addWidget(view)
            if isinstance(view, View):
                view.zoomed.connect(self._zoom)
                view.back.connect(self._zoom_out)
        return self._views[name]

    def report_on(self, selection: Selection) -> None:
        self._go([Selection()] if selection == Selection() else [Selection(), selection])

    def dropped(self, paths: list[str]) -> None:
        self.report_on(Selection(under=paths[0]))

    def index_changed(self) -> None:
        self._outdated = True
        if not (self._counting.busy or self._timer.isActive()):
            self._timer.start(round(1000 * self._counting.rest_left))
        if isinstance(duplicates := self._views.get(DuplicatesView.name), DuplicatesView):
            duplicates.index_changed()

    def _zoom(self, folder: str) -> None:
        if folder != self._trail[-1].under:
            self._go([*self._trail, replace(self._trail[-1], under=folder)])

    def _zoom_out(self) -> None:
        self._go(self._trail[:-1] or self._trail)

    def _list_files(self) -> None:
        if self.stats:
            self.context.search(self.stats.query)

    def _pick_folder(self) -> None:
        pick_folder(self, "Report on one folder", lambda path: self.report_on(Selection(under=path)))

    def _go(self, trail: list[Selection]) -> None:
        self._trail = trail
        clear(self._steps)
        for number, step in enumerate(trail[:-1]):
            if number == 0 or number >= len(trail) - _MOST_STEPS:
                button = Button("", partial(self._go, trail[: number + 1]), "link")
                button.set_label(_step_name(step), 24)
                self._steps.addWidget(button)
                self._steps.addWidget(Label("›", "muted"))
        self._steps.addSpacing(8 if trail[1:] else 11)
        self._steps.addWidget(Label(one_line(shortened(_step_name(trail[-1]), 32)), "strong"))
        # The old charts stay until the new ones come, so that zooming does not flicker or lose the focus.
        if self.stats is None:
            self._say("reports", "Counting the files…")
        self._count()

    def _count(self) -> None:
        self._outdated, selection = False, self._trail[-1]
        self._counting.call(lambda library: library.reports.stats(selection, limit=_LISTED), self._take, self._failed)

    def _take(self, stats: Stats) -> None:
        self.stats = stats
        self._show()
        if self._outdated:
            self._timer.start(round(1000 * self._counting.rest_left))

    def _failed(self, message: str) -> None:
        self.stats = None
        self._say("warning", "No report", message, self._way_back() or ("Try again", self._count))

    def _way_back(self) -> tuple[str, Handler] | None:
        return ("Report on the whole library", partial(self.report_on, Selection())) if self._trail[1:] else None

    def _say(self, icon: str, heading: str, detail: str = "", action: tuple[str, Handler] | None = None) -> None:
        self._message.say(icon, heading, detail, action)
        self._stack.setCurrentWidget(self._message)
        self._summary.setText("")
        self._show_tools(False)

    def _show_tools(self, shown: bool) -> None:
        for button in (self._export, self._list):
            button.setVisible(shown)
        self._measure.setVisible(shown and isinstance(self.view, View) and self.view.measured)

    def _show(self) -> None:
        if self.stats is None:
            return
        if not self.stats.files:
            self._say_why_empty()
            return
        view = self.view
        if isinstance(view, View):
            view.show_stats(self.stats)
            if isinstance(view, MoneyView):
                view.look_at(self._trail[-1])
            self._measure.mark(_BY_SIZE if view.by_size else _BY_NUMBER)
        else:
            view.look_at(self._trail[-1])
        self._summary.setText(tables.summary(self.stats))
        self._stack.setCurrentWidget(view)
        self._show_tools(True)

    def _say_why_empty(self) -> None:
        if back := self._way_back():
            self._say("reports", "No files here", "None of these are in the library.", back)
        elif self.context.monitor.indexing.folders:
            detail = "The charts appear as soon as files are found in your folders."
            self._say("reports", "No files yet", detail, ("See the folders", partial(self.context.go_to, "Library")))
        else:
            add = partial(pick_folder, self, "Add a folder", lambda path: self.context.add_folders([path]))
            detail = "Add a folder to see what its files are and where the space went."
            self._say("reports", "Nothing to report yet", detail, ("Add a folder…", add))

    def _set_measure(self, name: str) -> None:
        if isinstance(self.view, View):
            self.view.by_size = name == _BY_SIZE
            self._show()

    def _offer_exports(self) -> None:
        menu, view = Menu(self, "Export"), self.view
        if isinstance(view, DuplicatesView) and view.groups:
            write = partial(export.export_duplicates, view.groups)
            menu.add("These duplicates", partial(self._save, "duplicates.csv", write), ".csv")
            menu.addSeparator()
        assert self.stats is not None
        # Only a report that is exported from their own tabs tells of the user's money.
        about_money = isinstance(view, MoneyView)
        stats = replace(self.stats, spending=view.spending) if isinstance(view, MoneyView) else self.stats
        report = partial(export.export, stats, parts=list(SPENDING_PARTS) if about_money else ())
        for ending, name in export.FORMATS.items():
            menu.add(
                name, partial(self._save, f"{'spending' if about_money else 'report'}.{ending}", report), f".{ending}"
            )
        menu.show_below(self._export)

    def _save(self, name: str, write: Callable[..., object]) -> None:
        # The dialog asks before it names a file that exists.
        pick_new_file(self, "Export", name, partial(self._write, partial(write, overwrite=True)))

    def _write(self, write: Callable[[str], object], path: str) -> None:
        done = f"Saved {wording.short_path(path)}"
        self.context.workers.slow(lambda _library: write(path), lambda _: self.context.notify(done))


def _step_name(step: Selection) -> str:
    return wording.file_name(step.under) if step.under else step.name
