"""The tabs of the Reports page that show statistics."""

from collections.abc import Callable
from typing import ClassVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QWidget

from desktop_miner.features.reports import tables
from desktop_miner.gui import wording
from desktop_miner.gui.charts.canvas import Figure
from desktop_miner.gui.charts.chart import Chart
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.file_table import FileTable
from desktop_miner.gui.reports.figures import Figures
from desktop_miner.gui.widgets.labels import Label, Line
from desktop_miner.gui.widgets.layout import Item, column, frame, row, scrolling
from desktop_miner.gui.widgets.sortable_table import Column, SortableTable
from desktop_miner.model import Place
from desktop_miner.values import phrases
from desktop_miner.values.reports import FolderShare, ListedFile, Share, Stats

_NARROW = 700
_LEAST_LINES = 12


class View(QFrame):
    name: ClassVar[str]
    measured: ClassVar[bool] = True
    """Whether the user can switch it between number of files and size."""
    starts_by_size: ClassVar[bool] = False

    zoomed = Signal(object)
    back = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.by_size = self.starts_by_size
        self.setProperty("role", "ground")

    def show_stats(self, stats: Stats) -> None:
        raise NotImplementedError

    def chart(self, name: str, spatial: bool = False) -> Chart:
        chart = Chart(self.context.theme, name, spatial)
        chart.back.connect(self.back)
        return chart


def card(heading: str, *items: Item) -> QFrame:
    return frame(column(Label(heading, "strong"), *items, spacing=6, margins=(14, 10, 14, 10), grow=items[0]), "card")


class Cards(QWidget):
    """Cards side by side, each with its share of the width. In a narrow window they stand one below the other."""

    def __init__(self, *parts: tuple[QWidget, int]) -> None:
        super().__init__()
        self._layout = row(spacing=12)
        for widget, share in parts:
            self._layout.addWidget(widget, share)
            widget.setMinimumHeight(max(widget.minimumSizeHint().height(), _LEAST_LINES * self.fontMetrics().height()))
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def resizeEvent(self, event: QResizeEvent) -> None:
        direction = QBoxLayout.Direction
        self._layout.setDirection(direction.TopToBottom if self.width() < _NARROW else direction.LeftToRight)


class Overview(View):
    name = "Overview"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._charts: list[tuple[Chart, Callable[[Figures], Figure]]] = []

        def part(heading: str, figure: Callable[[Figures], Figure], lines: int) -> tuple[QWidget, int]:
            chart = self.chart(heading)
            chart.setMinimumHeight(lines * self.fontMetrics().height())
            chart.activated.connect(context.search)
            self._charts.append((chart, figure))
            return card(heading, chart), 1

        rows = (
            Cards(part("Kinds", Figures.kinds, 12), part("Formats", Figures.formats, 12)),
            Cards(part("Years", Figures.years, 8)),
            Cards(part("Sizes", Figures.sizes, 10), part(tables.HEADINGS["state"], Figures.states, 10)),
        )
        self.setLayout(column(scrolling(column(*rows, spacing=12, margins=14))))

    def show_stats(self, stats: Stats) -> None:
        for chart, figure in self._charts:
            chart.show_figure(figure(Figures(stats, self.by_size)))


def _share_columns(part: str) -> list[Column[Share]]:
    def cell(number: int) -> Callable[[Share], str]:
        return lambda share: tables.cells(part, share)[number]

    name, files, files_percent, size, size_percent = tables.columns(part)
    return [
        Column(name, cell(0), lambda share: share.name.casefold()),
        Column(files, cell(1), lambda share: share.files, 9),
        Column(files_percent, cell(2), lambda share: share.files, 24, lambda share: share.files_percent),
        Column(size, cell(3), lambda share: share.bytes, 9),
        Column(size_percent, cell(4), lambda share: share.bytes, 24, lambda share: share.bytes_percent),
    ]


class FormatsView(View):
    name = "Formats"
    measured = False

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        columns = _share_columns("format")
        columns.insert(1, Column("Kind", lambda share: tables.kind_name(share.kind), lambda share: share.kind))
        self.table = SortableTable(
            context.theme, "Formats", columns, lambda share: share.kind, lambda share: share.name
        )
        self.table.opened.connect(lambda share: context.search(share.query))
        self.setLayout(column(frame(column(self.table, margins=8), "card"), margins=14))

    def show_stats(self, stats: Stats) -> None:
        self.table.show_items(stats.formats)


class FoldersView(View):
    name = "Folders"
    starts_by_size = True

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._shares: dict[str, FolderShare] = {}
        self.map = self.chart("Map of folders", spatial=True)
        self.map.activated.connect(self._open)
        self.map.toggled.connect(context.search)
        name, files, _, size, _ = _share_columns("folder")
        self.table = SortableTable(context.theme, "Folders", [name, files, size], self._kind, lambda share: share.query)
        self.table.opened.connect(lambda share: self._open(share.query))
        hint = Line(
            "Click a folder to zoom in, Backspace to zoom out. Ctrl+click or Space lists its files.",
            "muted",
            Qt.TextElideMode.ElideRight,
        )
        both = Cards(
            (frame(column(self.map, hint, margins=12), "card"), 2), (frame(column(self.table, margins=8), "card"), 1)
        )
        self.setLayout(column(scrolling(column(both, margins=14))))

    def show_stats(self, stats: Stats) -> None:
        self._shares = {share.query: share for share in stats.folders}
        self.map.show_figure(Figures(stats, self.by_size).folders())
        self.table.show_items(stats.folders if self.by_size else sorted(stats.folders, key=lambda share: -share.files))

    def _kind(self, share: Share) -> str:
        return max(share.kinds, key=lambda kind: share.kinds[kind][self.by_size])

    def _open(self, query: str) -> None:
        share = self._shares[query]
        if share.has_folders:
            self.zoomed.emit(share.path)
        else:
            self.context.search(query)


class FilesView(View):
    name = "Largest and oldest"
    measured = False

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        size = Column[ListedFile]("Size", lambda file: phrases.size(file.size), lambda file: file.size, 8)
        date = Column[ListedFile]("Date", lambda file: wording.day(file.date), lambda file: file.date, 11)
        self.largest, self.oldest = self._table("largest", size), self._table("oldest", date)
        cards = [(card(table.accessibleName(), table), 1) for table in (self.largest, self.oldest)]
        self.setLayout(column(scrolling(column(Cards(*cards), margins=14))))

    def show_stats(self, stats: Stats) -> None:
        self.largest.show_items(stats.largest)
        self.oldest.show_items(stats.oldest)

    def _table(self, part: str, measure: Column[ListedFile]) -> SortableTable[ListedFile]:
        context = self.context

        def name(file: ListedFile) -> str:
            return wording.file_name(file.path)

        def folder(file: ListedFile) -> str:
            return wording.folder_trail(file.path, context.monitor.indexing.folders)

        columns = [Column("File", name, name), Column("Folder", folder, folder), measure]
        table = FileTable(
            context, tables.HEADINGS[part], columns, lambda file: file.kind, lambda file: Place(file.path)
        )
        table.opened.connect(lambda file: context.search(file.query))
        return table
