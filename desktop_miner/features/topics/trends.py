"""A user's time series, compared with the documents dated just before each of its segments."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import get_args

import numpy as np
from scipy.sparse import csr_array, vstack

from desktop_miner.engine import corpus
from desktop_miner.engine.indexing.pool import read_unindexed
from desktop_miner.engine.store import table, vectors
from desktop_miner.engine.store.clusters import places
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.workspace import Workspace, mining
from desktop_miner.features.documents.api import not_sensitive, safe_words
from desktop_miner.features.topics import forecasting
from desktop_miner.features.topics.segments import segment
from desktop_miner.model import Place, Progress
from desktop_miner.values.trends import Forecast, Segment, Series, Trend, Trends

TRENDS: tuple[Trend, ...] = get_args(Trend)

_WORDS = 12
_MOST_NEW = 200
_CHANCE = 0.05


@mining
def study(
    space: Workspace,
    series: Series,
    under: str | None,
    days: int | None,
    every_step: bool,
    asked: Sequence[str],
    report: Callable[[Progress], None],
) -> Trends:
    corpus.require_index(space)
    times = np.array(series.dates, "datetime64[D]").astype(np.int64)
    pieces = segment(times.astype(float), np.array(series.values), every_step)
    starts = times[[piece.start for piece in pieces]]
    trends = np.array([TRENDS.index(piece.trend) for piece in pieces])
    if days is None:
        days = int(max(np.median(np.diff(times)), np.median(np.diff([*starts, times[-1]])) // 2))
    with space.reading() as index:
        documents, left_out = not_sensitive(space, corpus.within(index, under), report)
        documents, dated = _by_date(documents, corpus.days_of(index, documents), index.snapshots.matrix()["text"])
        following = starts.searchsorted(dated)
        before = (following < len(starts)) & (starts[np.minimum(following, len(starts) - 1)] - dated <= days)
        aligned, segments = documents[before], following[before]
        report(Progress("mining", 1, 3))
        found = corpus.meaningful_table(index, aligned, 2)
        report(Progress("mining", 2, 3))
        words, forecasts, backtest = {}, [], None
        if len(present := np.unique(trends[segments])) > 1 and found.counts.nnz:
            for trend in present:
                columns = forecasting.predictive_terms(found.counts, segments, trends[segments] == trend, _WORDS)
                words[TRENDS[trend]] = list(filter(None, safe_words(index, found.features[columns])))
            with index.released(documents):
                backtest = forecasting.backtest(found.counts, segments, trends)
                model = forecasting.TrendModel().fit(found.counts, trends[segments])
            # The documents whose following segment is not in the series yet.
            new = documents[~before & (dated >= times[-1] - days)][::-1][:_MOST_NEW]
            if asked:
                rows = vstack([_row_of(space, path, found.features) for path in asked], format="csr")
                forecasts = _forecasts(model, rows, list(map(Place, asked)))
            else:
                forecasts = _forecasts(model, table.rows_over(index, new, found.features), places(index, new))
        where, bounds = places(index, aligned), segments.searchsorted(np.arange(len(pieces) + 1))
    parts = [
        Segment(series.dates[start], series.dates[end], first, slope, fit, trend, where[bounds[at] : bounds[at + 1]])
        for at, (start, end, first, slope, fit, trend) in enumerate(pieces)
    ]
    accuracy, baseline, tested = backtest[:3] if backtest else (None, None, 0)
    predictive = bool(backtest and backtest.accuracy > backtest.baseline and backtest.chance <= _CHANCE)
    verdict = _verdict(backtest, predictive) if backtest else _why_untested(parts, len(aligned), series.dates)
    return Trends(series, parts, days, words, accuracy, baseline, tested, predictive, verdict, forecasts, left_out)


def _by_date(documents: Array, days: Array, texts: Array) -> tuple[Array, Array]:
    """The dated documents in order, without later copies of a text, which would leak training data into the test."""
    order = np.argsort(days, kind="stable")[: np.count_nonzero(~np.isnat(days))]
    order = order[np.sort(np.unique(texts[documents[order]], return_index=True)[1])]
    return documents[order], days[order].astype(np.int64)


def _row_of(space: Workspace, path: str, features: Array) -> csr_array:
    """A file's words, with those of its attachments."""
    counts = read_unindexed(space.home, path).counts
    rows = table.over(vectors.from_counts(counts, space.index.vocabulary.known_terms(counts)), features)
    return csr_array(rows.sum(0)[None, :])


def _forecasts(model: forecasting.TrendModel, counts: csr_array, where: list[Place]) -> list[Forecast]:
    return [
        Forecast(place, TRENDS[model.classes_[chances.argmax()]], float(chances.max()))
        for place, chances in zip(where, model.predict_proba(counts), strict=True)
    ]


def _verdict(backtest: forecasting.Backtest, predictive: bool) -> str:
    figures = (
        f"{backtest.accuracy:.0%} of {backtest.tested:,} later documents were classified rightly, "
        f"against {backtest.baseline:.0%} for always naming the commonest trend."
    )
    if predictive:
        return f"The words do better than the baseline: {figures}"
    if backtest.accuracy > backtest.baseline:
        return f"The words do no better than the baseline, beyond what chance explains: {figures}"
    return f"The words do no better than the baseline: {figures}"


def _why_untested(segments: list[Segment], aligned: int, dates: list[date]) -> str:
    if len({each.trend for each in segments}) == 1:
        reason = "the series has one trend throughout. Try taking every step as a segment"
    elif not aligned:
        reason = f"no document is dated just before a segment. The series runs from {dates[0]} to {dates[-1]}"
    else:
        reason = "it takes documents with shared words before four or more segments, of two or more trends"
    return f"Nothing shows that the words do better than the baseline: {reason}."
