"""A report's charts, by count or by size. A mark's key is the search for its files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from desktop_miner.engine.kinds import KINDS
from desktop_miner.features.reports import tables
from desktop_miner.gui.charts.bars import Bars, Columns
from desktop_miner.gui.charts.canvas import Datum, Figure
from desktop_miner.gui.charts.doughnut import Doughnut
from desktop_miner.gui.charts.legend import WithLegend
from desktop_miner.gui.charts.treemap import Treemap
from desktop_miner.values import phrases
from desktop_miner.values.reports import Amount, Share, Spending, Spent, Stats

MOST_BARS = 10
SPENDING_SHADE = "document"


@dataclass(frozen=True)
class Figures:
    stats: Stats
    by_size: bool

    def kinds(self) -> Figure:
        data = [self._datum("kind", share) for share in self._ranked(self.stats.kinds)]
        if self.by_size:
            return Doughnut(data, phrases.size(self.stats.bytes))
        return Doughnut(data, f"{self.stats.files:,}", "file" if self.stats.files == 1 else "files")

    def formats(self) -> Figure:
        shares = self._ranked(self.stats.formats)
        if len(shares) > MOST_BARS:
            shown, rest = shares[: MOST_BARS - 1], shares[MOST_BARS - 1 :]
            without = " ".join("-ext:" + (share.name or '""') for share in shown)
            shares = [*shown, _merged(rest, f"{len(rest):,} others", f"{without} {self.stats.query}")]
        return Bars([self._datum("format", share) for share in shares])

    def years(self) -> Figure:
        data: list[Datum] = []
        for share in self.stats.years:
            if data and share.name.isdigit() and data[-1].label.isdigit():
                data += [Datum(None, str(year), 0) for year in range(int(data[-1].label) + 1, int(share.name))]
            data.append(
                replace(self._datum("year", share), label=share.name.replace("Before ", "<").replace("After ", ">"))
            )
        return Columns(data, lambda value: self._amount(round(value)))

    def sizes(self) -> Figure:
        return Bars([self._datum("size", share) for share in self.stats.sizes])

    def states(self) -> Figure:
        return Bars([self._datum("state", share) for share in self._ranked(self.stats.states)])

    def folders(self) -> Figure:
        data = [
            replace(
                self._datum("folder", share),
                note=_tile_note(share),
            )
            for share in self.stats.folders
        ]
        shades = dict.fromkeys(str(datum.shade) for datum in data if datum.value)
        return WithLegend(
            Treemap(data), [Datum(None, f"Main kind: {tables.kind_name(kind).lower()}", 0, kind) for kind in shades]
        )

    def _ranked(self, shares: Sequence[Share]) -> list[Share]:
        return sorted(shares, key=lambda share: -(share.bytes if self.by_size else share.files))

    def _amount(self, value: int) -> str:
        return phrases.size(value) if self.by_size and value else f"{value:,}"

    def _datum(self, part: str, share: Share) -> Datum:
        parts = [(kind, amount.bytes if self.by_size else amount.files) for kind, amount in share.kinds.items()]
        value, percent = (share.bytes, share.bytes_percent) if self.by_size else (share.files, share.files_percent)
        name, ranked = tables.name(part, share), sorted(parts, key=lambda each: -each[1])
        lines = [
            name,
            f"{phrases.count(share.files, 'file')} ({tables.percent(share.files_percent)})",
            f"{phrases.size(share.bytes)} ({tables.percent(share.bytes_percent)})",
        ]
        if part != "kind":
            lines += ["", *(f"{tables.kind_name(kind)}: {self._amount(amount)}" for kind, amount in ranked)]
        note = phrases.joined(self._amount(value), tables.percent(percent))
        return Datum(share.query, name, value, ranked[0][0], note, "\n".join(lines), parts=parts)


def spent_by_year(years: Sequence[Spent], chosen: Spent | None = None) -> Figure:
    """Of one currency. A mark's key is its label. Beside a chosen year, the others are grey."""
    data: list[Datum] = []
    for year in years:
        if data and year.name and int(year.name) - int(data[-1].label) <= MOST_BARS:
            data += [Datum(None, str(gap), 0) for gap in range(int(data[-1].label) + 1, int(year.name))]
        datum = _spent_datum("spent", year)
        data.append(datum if chosen in (None, year) else replace(datum, shade="other"))
    return Columns(data, lambda value: phrases.money(replace(years[0].total, amount=f"{value:.0f}")))


def spending_charts(spending: Spending) -> list[list[tuple[str, Figure]]]:
    """Rows of charts for the two commonest currencies."""
    charts: list[list[tuple[str, Figure]]] = []
    for whole in spending.totals[:2]:
        years, senders, types = (
            [row for row in rows if row.total.currency == whole.total.currency]
            for rows in (spending.years, spending.senders, spending.types)
        )
        unit = f", in {whole.total.currency}" if whole.total.currency else ""
        charts.append([(tables.HEADINGS["spent"] + unit, spent_by_year(years))])
        charts.append(
            [
                (tables.HEADINGS[part] + unit, Bars([_spent_datum(part, row) for row in rows[:MOST_BARS]]))
                for part, rows in (("from", senders), ("type", types))
            ]
        )
    return charts


def _spent_datum(part: str, row: Spent) -> Datum:
    name, total = tables.spent_name(part, row), phrases.money(row.total)
    tip = f"{name}\n{total} in {phrases.count(row.purchases, 'purchase')}"
    return Datum(name, name, max(float(row.total.amount), 0), SPENDING_SHADE, total, tip)


def _tile_note(share: Share) -> str:
    # A line may break between the two, but not between a number and its unit.
    return ", ".join(
        part.replace(" ", "\u00a0") for part in (phrases.size(share.bytes), phrases.count(share.files, "file"))
    )


def _merged(shares: Sequence[Share], name: str, query: str) -> Share:
    amounts = {kind: [share.kinds[kind] for share in shares if kind in share.kinds] for kind in KINDS}
    return Share(
        name,
        files=sum(share.files for share in shares),
        bytes=sum(share.bytes for share in shares),
        files_percent=sum(share.files_percent for share in shares),
        bytes_percent=sum(share.bytes_percent for share in shares),
        query=query,
        kinds={kind: Amount(*map(sum, zip(*each, strict=True))) for kind, each in amounts.items() if each},
    )
