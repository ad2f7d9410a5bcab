"""Decides each paper's facts from its clues, the library's other papers and the user's corrections."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from datetime import date, timedelta
from functools import lru_cache

from desktop_miner.engine.facts import senders
from desktop_miner.engine.facts.clues import Clues
from desktop_miner.values.facts import Facts, Money

Corrections = Mapping[str, str]
"""By the names in `FACT_NAMES`. An empty value says that the paper has no such fact."""

_LEAST_SENDERS = 3
"""A name on the papers of so many different senders is the user's own."""
_LEAST_VOTES, _AGREEMENT = 3, 0.9
_ONE_SLIP = 10
"""From this length on, names that differ by one letter are one name, misread."""


class Context:
    """What a library's papers say about each other. `corrected` are in the order in which they were corrected."""

    def __init__(
        self,
        papers: Collection[Clues],
        corrected: Iterable[tuple[Clues, Corrections]] = (),
        is_own: Callable[[str], bool] = lambda name: False,
    ) -> None:
        self._key = lru_cache(maxsize=None)(senders.issuer_key)
        self._is_own = lru_cache(maxsize=None)(is_own)
        self._addressed = self._addressees(papers)
        self._sure = Counter(
            self._key(name) for clues in papers for name, score in clues.issuers[:1] if score >= senders.SURE_SCORE
        )
        self._names = self._usual_spellings(papers)
        self._orders: dict[str, Counter[bool]] = defaultdict(Counter)
        self._currencies: dict[str, Counter[str]] = defaultdict(Counter)
        for clues in papers:
            series = self.series(clues)
            if clues.proven_order is not None:
                for group in (series, f"currency {clues.currency}", "all"):
                    self._orders[group][clues.proven_order] += 1
            if len(clues.currency) == 3:
                self._currencies[series][clues.currency] += 1
        self._lessons: dict[tuple[str, str], str] = {}
        for clues, corrections in corrected:
            self._learn(clues, corrections)
        self.taught_series = {series for series, _ in self._lessons if series}

    def settle(self, clues: Clues, corrections: Corrections | None = None) -> Facts:
        series = self.series(clues)

        def taught(fact: str) -> str | None:
            return self._lessons.get((series, fact)) if series else None

        def under_label(fact: str, readings: list[str]) -> list[str]:
            label = taught(f"{fact} {clues.type}")
            return readings if label is None else clues.labelled_dates.get(label, readings)

        order = self._order(clues, series, taught("order"))
        dates, dues = under_label("date", clues.dates), under_label("due", clues.due)
        own = _own_date(clues, dates, order)
        if len(dates) == 2 and own in dates:
            order = own == dates[0]
        own = (corrections or {}).get("date", own) or None
        amount = clues.labelled_amounts.get(taught(f"total {clues.type}") or "", clues.total)
        currency = taught("currency") or self._currency(clues, series)
        facts = Facts(
            own,
            taught("from") or self._issuer(clues),
            taught(f"type {clues.type}") or clues.type,
            Money(amount, currency) if amount else None,
            _due_date(dues, clues.days_to_pay, own, order),
            clues.reference,
        )
        return _corrected(facts, corrections, currency) if corrections else facts

    def _addressees(self, papers: Iterable[Clues]) -> set[str]:
        writers = defaultdict(set)
        for clues in papers:
            if clues.issuers and clues.issuers[0][1] >= senders.LEAST_SCORE:
                first, *others = (self._key(name) for name, _ in clues.issuers)
                # A runner-up with a high score is a second company, such as a bank or a parent.
                low = [key for key, (_, score) in zip(others, clues.issuers[1:], strict=True) if score < 4.5]
                for key in (*clues.addressees, *low):
                    writers[key].add(first)
        return {key for key, others in writers.items() if len(others) >= _LEAST_SENDERS}

    def _chosen(self, clues: Clues) -> str | None:
        """The issuer as this paper spells it."""
        if clues.sender:
            return None if self._is_own(clues.sender) else clues.sender
        scored: list[tuple[float, str]] = []
        freed = 0.0
        for name, score in clues.issuers:
            key, is_sure = self._key(name), score >= senders.SURE_SCORE
            if self._is_own(name) or (key in self._addressed and not is_sure):
                # The user's name took the place on the page that counts most.
                freed = 0 if scored else 1.2
            else:
                is_sure_elsewhere = self._sure[key] > is_sure
                scored.append((score + freed + 1.5 * is_sure_elsewhere, name))
        score, best = max(scored, key=lambda each: each[0], default=(0.0, ""))
        return best if score >= senders.LEAST_SCORE else None

    def _usual_spellings(self, papers: Iterable[Clues]) -> dict[str, str]:
        """For the key of each issuer, the name under which all its papers go."""
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        for name in filter(None, map(self._chosen, papers)):
            spellings[self._key(name)][name] += 1
        names: dict[str, str] = {}
        by_slip: dict[str, str] = {}
        for key in sorted(spellings, key=lambda key: (-spellings[key].total(), key)):
            counts = spellings[key]
            name = max(counts, key=lambda name: (not name.isupper(), counts[name], len(name), name))
            # Only a spelling seen once can be a slip: Anna Meyer and Anne Meyer both write again.
            slips = [key[:at] + key[at + 1 :] for at in range(len(key) + 1)] if len(key) >= _ONE_SLIP else []
            if counts.total() == 1 and "@" not in name:
                name = next((by_slip[slip] for slip in slips if slip in by_slip), name)
            elif "@" not in name:
                by_slip |= {slip: name for slip in slips if slip not in by_slip}
            names[key] = name
        return names

    def _issuer(self, clues: Clues) -> str | None:
        name = self._chosen(clues)
        return name and self._names.get(self._key(name), name)

    def series(self, clues: Clues) -> str:
        """Equal for the papers of one sender; empty if there is nothing to tell it by."""
        name = self._issuer(clues)
        return f"from {self._key(name)}" if name else clues.letterhead and f"head {clues.letterhead}"

    def _order(self, clues: Clues, series: str, taught: str | None) -> bool | None:
        if clues.proven_order is not None:
            return clues.proven_order
        if taught:
            return taught == "day first"
        if series and len(votes := self._orders.get(series, Counter())) == 1:
            return next(iter(votes))
        if clues.day_first is not None:
            return clues.day_first
        votes = self._orders.get(f"currency {clues.currency}" if clues.currency else "all", Counter())
        return next((one for one, n in votes.items() if n >= max(_LEAST_VOTES, _AGREEMENT * votes.total())), None)

    def _currency(self, clues: Clues, series: str) -> str | None:
        usual = self._currencies.get(series, Counter()) if series else Counter[str]()
        if len(clues.currency) != 3 and len(usual) == 1 and (not clues.currency or next(iter(usual)).endswith("D")):
            return next(iter(usual))
        return clues.currency or None

    def _learn(self, clues: Clues, corrections: Corrections) -> None:
        lessons = {}
        if name := corrections.get("from"):
            lessons["from"] = name
        if type := corrections.get("type"):
            lessons[f"type {clues.type}"] = type
        amount, _, currency = corrections.get("total", "").partition(" ")
        if currency and len(clues.currency) != 3:
            lessons["currency"] = currency
        for label, value in clues.labelled_amounts.items():
            if value == amount != clues.total:
                lessons[f"total {clues.type}"] = label
        for fact, read in (("date", clues.dates), ("due", clues.due)):
            for heading, readings in [(None, read), *clues.labelled_dates.items()]:
                if (day := corrections.get(fact)) in readings:
                    if heading is not None:
                        lessons[f"{fact} {clues.type}"] = heading
                    if len(readings) == 2:
                        lessons["order"] = "day first" if day == readings[0] else "month first"
                    break
        self._lessons |= {(self.series(clues), name): value for name, value in lessons.items()}


def _pick(readings: list[str], day_first: bool | None) -> str | None:
    if len(readings) == 2:
        return None if day_first is None else readings[0 if day_first else 1]
    return readings[0] if readings else None


def _own_date(clues: Clues, printed: list[str], day_first: bool | None) -> str | None:
    if len(printed) == 2 and len(named := [day for day in printed if [day] == clues.name_dates]) == 1:
        return named[0]
    readings = printed if printed and (clues.date_is_sure or not clues.name_dates) else clues.name_dates
    if day_first is None and len(readings) == 2 and clues.saved:
        readings = [day for day in readings if day <= clues.saved]
    return _pick(readings, day_first)


def _due_date(readings: list[str], days_to_pay: int | None, own: str | None, day_first: bool | None) -> str | None:
    if not readings:
        return (date.fromisoformat(own) + timedelta(days_to_pay)).isoformat() if own and days_to_pay else None
    if day_first is None:
        readings = [day for day in readings if day >= (own or "")]
    due = _pick(readings, day_first)
    return due if due and due >= (own or "") else None


def _corrected(facts: Facts, corrections: Corrections, usual_currency: str | None) -> Facts:
    for name, value in corrections.items():
        if name == "total":
            amount, _, currency = value.partition(" ")
            total = Money(amount, currency or usual_currency) if value else None
            facts = replace(facts, total=total)
        else:
            facts = replace(facts, **{"issuer" if name == "from" else name: value or None})  # type: ignore[arg-type]
    return facts
