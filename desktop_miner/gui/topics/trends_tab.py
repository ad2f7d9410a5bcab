"""A series that the user gives, and the words and files that came before its rises and falls."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPen, QPolygonF

from desktop_miner.gui import wording
from desktop_miner.gui.charts.axes import label_axis, value_axis
from desktop_miner.gui.charts.canvas import Canvas, Datum, Figure
from desktop_miner.gui.charts.chart import Chart
from desktop_miner.gui.charts.ink import blend
from desktop_miner.gui.charts.legend import WithLegend
from desktop_miner.gui.context import Context
from desktop_miner.gui.topics import topic_jobs
from desktop_miner.gui.topics.tab import FolderChoice, Tab, left_out
from desktop_miner.gui.widgets.buttons import Advanced, Button, Choice, Menu
from desktop_miner.gui.widgets.dialogs import pick_file, pick_files
from desktop_miner.gui.widgets.labels import Banner, Label, Line
from desktop_miner.gui.widgets.layout import column, row
from desktop_miner.gui.widgets.sortable_table import Column, SortableTable
from desktop_miner.model import Place
from desktop_miner.values import phrases
from desktop_miner.values.trends import Reading, Segment, Trend, Trends

SHADES: dict[Trend, str] = {
    "surge": "video",
    "rise": "document",
    "flat": "other",
    "fall": "presentation",
    "plunge": "picture",
}
_LABELS = 6
_OPTIONS = {
    "Dates": {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"},
    "Decimal mark": {"point": "Point", "comma": "Comma"},
    "Values of one day": {"sum": "Sum", "mean": "Mean", "last": "Last"},
    "Segments": {"steps": "Every step"},
    "Days before": {str(days): str(days) for days in (1, 3, 7, 14, 30, 90, 365)},
}


@dataclass(frozen=True)
class SeriesFigure(Figure):
    """A mark's key is a segment's number."""

    trends: Trends
    chosen: frozenset[int] = frozenset()

    def draw(self, canvas: Canvas, box: QRectF) -> None:
        series, segments = self.trends.series, self.trends.segments
        heights = [*series.values, *(value for each in segments for value in (each.first, each.last))]
        plot = value_axis(canvas, box, min(heights), max(heights), lambda value: f"{value:,.10g}")
        first, span = series.dates[0], (series.dates[-1] - series.dates[0]).days

        def point(day: date, value: float) -> QPointF:
            return QPointF(plot.box.left() + (day - first).days / span * plot.box.width(), plot.y(value))

        lines = [(point(each.start, each.first), point(each.end, each.last)) for each in segments]
        for number, (segment, (start, end)) in enumerate(zip(segments, lines, strict=True)):
            stretch = QRectF(start.x(), plot.box.top(), end.x() - start.x(), plot.box.height())
            canvas.mark(stretch, number, describe(segment))
            if number in self.chosen:
                tint = canvas.ink.color(SHADES[segment.trend]).toRgb()
                tint.setAlphaF(0.16)
                canvas.fill(stretch, tint)
        canvas.painter.setPen(QPen(blend(canvas.ink.muted, canvas.ink.ground, 0.3), 1))
        canvas.painter.drawPolyline(QPolygonF(list(map(point, series.dates, series.values))))
        for segment, (start, end) in zip(segments, lines, strict=True):
            canvas.painter.setPen(QPen(canvas.ink.color(SHADES[segment.trend]), 2.5))
            canvas.painter.drawLine(start, end)
        days = [first + timedelta(round(span * (at + 0.5) / _LABELS)) for at in range(_LABELS)]
        label_axis(
            canvas, plot.box, [(point(day, 0).x(), str(day)[: 7 if span > 730 else 10]) for day in sorted(set(days))]
        )


def describe(segment: Segment) -> str:
    return (
        f"{segment.trend.capitalize()}, {segment.start} to {segment.end}\n"
        f"{segment.slope:+.4g} a day, R² {segment.confidence:.2f}\n"
        f"{phrases.count(len(segment.documents), 'document')} just before"
    )


@dataclass(frozen=True)
class TrendGroup:
    """The documents that came before a trend, or the new ones that read like those."""

    name: str
    trend: Trend
    places: list[Place]
    segments: frozenset[int]


class TrendsTab(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "trend")
        theme = context.theme
        self.found: Trends | None = None
        self._path = ""
        self._column: str | None = None
        self._to_classify: list[str] = []
        self._options = [Choice(theme, name, {"": "Auto"} | choices, "") for name, choices in _OPTIONS.items()]
        self._advanced = Advanced(theme, *self._options)
        self._folder = FolderChoice(context, "In", "Whole library", self._analyse)
        self._columns = Button("", self._offer_columns, "quiet").with_icon(theme, "kind-spreadsheet")
        self._classify = Button(
            "Classify files…", lambda: pick_files(self, "Files to classify", self._classify_files), "quiet"
        ).with_icon(theme, "organize")
        self._notes = Label(role="caption", wrap=True)
        columns: list[Column[TrendGroup]] = [
            Column("Documents", lambda group: group.name, lambda group: group.name),
            Column("", lambda group: f"{len(group.places):,}", lambda group: len(group.places), 6),
        ]
        self.table = SortableTable(
            theme, "Trends", columns, lambda group: SHADES[group.trend], lambda group: group.name
        )
        self.chart = Chart(theme, "The series and its segments")
        self._proved, self._unproved = Label(role="muted", wrap=True), Banner(theme)
        self.words = Label(wrap=True, selectable=True)
        self.heading = Line(role="strong")
        buttons = row(Button("Open a series…", self._pick), None, margins=(4, 2, 0, 4))
        choices = (row(each, None) for each in (self._folder, self._columns, self._classify, self._advanced))
        self.arrange(
            column(buttons, *choices, self.table, self._notes, spacing=1, margins=(6, 6, 6, 8), grow=self.table),
            column(self._proved, self._unproved, self.chart, spacing=4, margins=(14, 8, 12, 6), grow=self.chart),
            column(self.heading, self.words, spacing=2, margins=(16, 6, 8, 4)),
        )
        for option in self._options:
            option.changed.connect(self._analyse)
        self.table.moved.connect(self._show_group)
        self.table.opened.connect(self._show_group)
        self.chart.activated.connect(self._show_segment)
        self._clear()
        detail = (
            "Open or drop a CSV file of dates and values, such as spending, a share price or hours worked. "
            "You will see which words and files came before its rises and falls."
        )
        self.say("topics", "Set your documents against a series", detail, ("Choose a CSV file…", self._pick))

    def dropped(self, paths: list[str]) -> None:
        if self.found and not paths[0].lower().endswith((".csv", ".tsv")):
            self._classify_files(paths)
        else:
            self._open(paths[0])

    def _pick(self) -> None:
        pick_file(self, "A CSV file of dates and values", self._open)

    def _open(self, path: str) -> None:
        # What was chosen for one file could misread the next.
        self._path, self._column, self._to_classify = "", None, []
        for option in self._options:
            option.choose("")
        self._path = path
        self._analyse()

    def _classify_files(self, paths: list[str]) -> None:
        self._to_classify = paths
        self._analyse()

    def _offer_columns(self) -> None:
        def choose(name: str) -> None:
            self._column = name
            self._analyse()

        if self.found:
            menu = Menu(self, "Column")
            for name in self.found.series.columns:
                menu.add(name, partial(choose, name), checked=name == self.found.series.name)
            menu.show_below(self._columns)

    def _clear(self) -> None:
        self.found = None
        self.table.show_items([])
        self.table.horizontalHeader().hide()
        self._notes.say(None)
        self._columns.hide()
        self._classify.setEnabled(False)
        self._advanced.setEnabled(bool(self._path))

    def _analyse(self) -> None:
        if not self._path:
            return
        values: list[Any] = [option.value or None for option in self._options]
        *how, steps, days = values
        self._clear()
        self.say_busy(f"Studying {wording.file_name(self._path)}…", self._analyse)
        job = partial(
            topic_jobs.trends,
            self._path,
            self._folder.path,
            Reading(self._column, *how),
            days and int(days),
            bool(steps),
            self._to_classify,
        )
        self.work.start(job, self._take, self._fail)

    def _fail(self, message: str) -> None:
        if self._to_classify:
            self.context.notify(message)
            self._classify_files([])
        else:
            detail = re.sub(r"Give (the [\w ]+): --.*", r"Choose \1 under Advanced.", message)
            self.say("warning", "This series cannot be used yet", detail, ("Read it again", self._analyse))

    def _take(self, found: Trends) -> None:
        self.found = found
        self._columns.set_label(f"Column: {found.series.name}", 34)
        self._columns.show()
        self._classify.setEnabled(bool(found.words))
        window = f"Looking {phrases.count(found.days, 'day')} back from each segment."
        self._notes.say(" ".join([window, *found.series.notes, wording.sentence(left_out(found.left_out) or "")]))
        self._proved.say(found.verdict if found.predictive else None)
        self._unproved.say(None if found.predictive else found.verdict)
        past, new = [], []
        for trend in SHADES:
            stretch = trend.replace("flat", "flat stretch")
            if numbers := [at for at, each in enumerate(found.segments) if each.trend == trend]:
                places = [place for at in reversed(numbers) for place in found.segments[at].documents]
                past.append(TrendGroup(f"Before a {stretch}", trend, places, frozenset(numbers)))
            if places := [each.place for each in found.forecasts if each.trend == trend]:
                new.append(TrendGroup(f"New, pointing to a {stretch}", trend, places, frozenset()))
        self.table.show_items(past + new)
        self.table.horizontalHeader().show()
        self.table.selectRow(len(past) if self._to_classify and new else 0)
        self.show_content()

    def _show_group(self, _opened: object = None) -> None:
        if self.found and (group := self.table.current):
            self._show(self.found, group)

    def _show_segment(self, number: int) -> None:
        if self.found:
            each = self.found.segments[number]
            name = f"Before the {each.trend.replace('flat', 'flat stretch')} from {each.start} to {each.end}"
            self._show(self.found, TrendGroup(name, each.trend, each.documents[::-1], frozenset([number])))

    def _show(self, found: Trends, group: TrendGroup) -> None:
        present = {each.trend for each in found.segments}
        legend = [Datum(trend, trend.capitalize(), 0, shade) for trend, shade in SHADES.items() if trend in present]
        self.chart.show_figure(WithLegend(SeriesFigure(found, group.segments), legend))
        self.heading.setText(phrases.joined(group.name, phrases.count(len(group.places), "document")))
        if group.segments:
            self.words.setText(", ".join(found.words.get(group.trend, [])) or "No word stands out.")
        else:
            odds = {each.place: each.probability for each in found.forecasts}
            self.words.setText(", ".join(f"{wording.file_name(at.path)} {odds[at]:.0%}" for at in group.places[:5]))
        self.show_places(group.places, "No document is dated just before. Try more days.")
