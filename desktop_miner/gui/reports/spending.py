"""The tabs of the Reports page that show what was spent, and what is due or ends soon."""

from datetime import date
from functools import partial
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QStackedLayout

from desktop_miner.features.reports import tables
from desktop_miner.features.reports.spending import added_up
from desktop_miner.gui import wording
from desktop_miner.gui.calls import Latest
from desktop_miner.gui.context import Context
from desktop_miner.gui.files.file_table import FileTable
from desktop_miner.gui.reports.figures import SPENDING_SHADE, spent_by_year
from desktop_miner.gui.reports.stats_views import Cards, View, card
from desktop_miner.gui.widgets.buttons import Button, Menu
from desktop_miner.gui.widgets.labels import Label, Line
from desktop_miner.gui.widgets.layout import column, frame, row, scrolling
from desktop_miner.gui.widgets.message import Message
from desktop_miner.gui.widgets.sortable_table import Column, SortableTable
from desktop_miner.gui.widgets.tabs import Tabs
from desktop_miner.model import Place
from desktop_miner.values import phrases
from desktop_miner.values.reports import DAYS_AHEAD, Paper, Selection, Spending, Spent, Stats

_GROUPINGS = {"By sender": "from", "By type": "type"}
_TO_PAY = ("invoice", "reminder", "tax", "statement", "order", "booking")
_ELIDE_RIGHT = Qt.TextElideMode.ElideRight


class MoneyView(View):
    measured = False
    nothing: ClassVar[tuple[str, str]]
    """The heading and the advice for a report without rows."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.spending = Spending()
        self._latest = Latest(context.workers.extras)
        self._message = Message(context.theme)
        self._message.say("reports", "Reading the papers…")
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._message)

    def show_stats(self, stats: Stats) -> None:
        """The figures come from `look_at`."""

    def look_at(self, selection: Selection) -> None:
        self._latest.call(lambda library: library.reports.spending(selection, wait=False), self._take, self._failed)

    def set_content(self, content: QLayout) -> None:
        self._stack.addWidget(scrolling(content))

    def fill(self) -> bool:
        """Show `spending`. Returns whether it has any rows for this tab."""
        raise NotImplementedError

    def paper_table(self, name: str, columns: list[Column[Paper]]) -> SortableTable[Paper]:
        total = Column[Paper]("Total", lambda paper: phrases.money(paper.total), _amount, 11)
        table = FileTable(
            self.context, name, [*columns, total], lambda paper: paper.kind, lambda one: Place(one.path, one.member)
        )
        table.opened.connect(lambda paper: self.context.search(paper.query))
        return table

    def _take(self, spending: Spending) -> None:
        self.spending = spending
        self._message.say("reports", *self.nothing)
        self._stack.setCurrentIndex(self.fill())

    def _failed(self, message: str) -> None:
        self._message.say("warning", "No report", message)
        self._stack.setCurrentIndex(0)


class SpendingView(MoneyView):
    name = "Spending"
    nothing = (
        "No spending found",
        "Invoices, receipts and bookings count here once their totals are read. "
        "You can set a paper's type and total under Details in its preview.",
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._currency: str | None = ""
        self._year: str | None = None
        self._group: Spent | None = None
        self.total, self._scope = Label(role="title"), Line(role="muted", elide=_ELIDE_RIGHT)
        self._all_years = Button("All years", lambda: self._choose_year(None), "link")
        self._currencies = Button("Other currencies", self._offer_currencies)
        self._left_out = Label(role="muted", wrap=True)
        self.years = self.chart("Spent by year")
        self.years.setFixedHeight(7 * self.fontMetrics().height())
        self._grouping = Tabs(list(_GROUPINGS))
        columns = [
            Column[Spent]("Name", self._group_name, lambda one: self._group_name(one).casefold()),
            Column[Spent]("Count", lambda one: f"{one.purchases:,}", lambda one: one.purchases, 6),
            Column[Spent]("Total", lambda one: phrases.money(one.total), _amount, 11),
        ]
        self.groups = SortableTable(context.theme, "Sums", columns, lambda _: SPENDING_SHADE, lambda one: one.name)
        day = Column[Paper]("Date", lambda paper: wording.written_day(paper.date), lambda paper: paper.date or "", 11)
        self.papers = self.paper_table("Purchases", [_FILE, _FROM, day])
        self._heading = Line(role="strong", elide=_ELIDE_RIGHT)
        self._all_papers = Button("Show all", lambda: self._choose_group(None), "link")
        for table in (self.groups, self.papers):
            table.setMinimumHeight(8 * self.fontMetrics().height())
        self._heading.setFixedHeight(self._grouping.sizeHint().height())
        top = row(self.total, 4, self._scope, self._all_years, self._currencies, grow=self._scope)
        sums = column(row(self._grouping, None), self.groups, spacing=2, margins=8)
        papers = column(row(7, self._heading, self._all_papers, grow=self._heading), self.papers, spacing=2, margins=8)
        both = Cards((frame(sums, "card"), 2), (frame(papers, "card"), 3))
        overview = frame(column(top, self.years, spacing=4, margins=(14, 10, 14, 8)), "card")
        self.set_content(column(overview, both, self._left_out, spacing=12, margins=14, grow=both))
        self.years.activated.connect(self._choose_year)
        self.groups.opened.connect(self._choose_group)
        self._grouping.chosen.connect(lambda: self._choose_group(None))

    def fill(self) -> bool:
        totals = self.spending.totals
        if not totals:
            return False
        whole = next((one for one in totals if one.total.currency == self._currency), totals[0])
        years = [one for one in self.spending.years if one.total.currency == whole.total.currency]
        year = next((one for one in years if tables.spent_name("spent", one) == self._year), None)
        shown = added_up((year or whole).papers, Spending())
        self.total.setText(phrases.money(shown.totals[0].total))
        when = "" if year is None else f" in {year.name}" if year.name else " with no date"
        self._scope.setText(f"spent{when}, in {phrases.count(shown.totals[0].purchases, 'purchase')}")
        self._all_years.setVisible(year is not None)
        self._currencies.setVisible(len(totals) > 1)
        self._currencies.set_label(f"{phrases.count(len(totals) - 1, 'other currency', 'other currencies')}…")
        self.years.show_figure(spent_by_year(years, year))
        groups = shown.senders if self._part == "from" else shown.types
        group = next((one for one in groups if self._group and one.name == self._group.name), None)
        self.groups.show_items(groups)
        if group is None:
            self.groups.selectionModel().clear()
        self.papers.show_items((group or shown).papers)
        self._heading.setText(self._group_name(group) if group else "All purchases")
        self._all_papers.setVisible(group is not None)
        self._left_out.say(tables.not_counted(self.spending))
        return True

    @property
    def _part(self) -> str:
        return _GROUPINGS[self._grouping.current]

    def _group_name(self, group: Spent) -> str:
        return tables.spent_name(self._part, group)

    def _choose_year(self, year: str | None) -> None:
        self._year = None if year == self._year else year
        self.fill()

    def _choose_group(self, group: Spent | None) -> None:
        self._group = group
        self.fill()

    def _choose_currency(self, currency: str | None) -> None:
        self._currency, self._year, self._group = currency, None, None
        self.fill()

    def _offer_currencies(self) -> None:
        menu = Menu(self.window(), "Currencies")
        for one in self.spending.totals:
            currency = one.total.currency
            menu.add(currency or "Not stated", partial(self._choose_currency, currency), phrases.money(one.total))
        menu.show_below(self._currencies)


class DueView(MoneyView):
    name = "Due soon"
    nothing = (
        f"Nothing is due or ends in the next {DAYS_AHEAD} days",
        "Bills to pay, and policies, contracts and offers that end, are listed here. "
        "To look back, search for due:<today.",
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        kind = Column[Paper]("Type", lambda paper: phrases.type_name(paper.type), lambda paper: paper.type or "")
        day = Column[Paper]("Date", lambda paper: wording.written_day(paper.due), lambda paper: paper.due, 11)
        self.table = self.paper_table("Due soon", [Column("When", _when, lambda one: one.due), _FROM, kind, _FILE, day])
        note = Label(
            "A bill leaves this list when its receipt is in the library, or its day has passed.", "muted", True
        )
        self.set_content(column(card(f"Due or ending in the next {DAYS_AHEAD} days", self.table, note), margins=14))

    def fill(self) -> bool:
        self.table.show_items(self.spending.due)
        return bool(self.spending.due)


def _amount(row: Paper | Spent) -> float:
    return float(row.total.amount) if row.total else 0


def _when(paper: Paper) -> str:
    days = (date.fromisoformat(paper.due or "") - date.today()).days
    when = {0: "today", 1: "tomorrow"}.get(days, f"in {days} days")
    return f"{'Due' if paper.type in _TO_PAY or not paper.type else 'Ends'} {when}"


_FILE = Column[Paper]("File", lambda paper: paper.name, lambda paper: paper.name.casefold())
_FROM = Column[Paper]("From", lambda paper: paper.issuer or "", lambda paper: (paper.issuer or "").casefold())
