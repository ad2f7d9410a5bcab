"""The library's topics: their words, their documents, and their shares over time and of two folders."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine import corpus
from desktop_miner.engine.store import table
from desktop_miner.engine.store.clusters import places
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text.tagging import are_nouns
from desktop_miner.engine.vectors import kmeans
from desktop_miner.engine.vectors.weighting import Weighting
from desktop_miner.engine.workspace import Workspace, mining
from desktop_miner.errors import MinerError
from desktop_miner.features.documents.api import not_sensitive, safe_words
from desktop_miner.features.topics.plsa import Plsa
from desktop_miner.model import Progress
from desktop_miner.system.files import is_inside
from desktop_miner.values.topics import Mentions, Moment, Topic, TopicModel, TopicWord

_MOST_FITTED = 20_000
_LARGE = 50
_BACKGROUND = 0.75
_MOST_CHOSEN = 20
_WORDS, _LABEL_WORDS = 15, 3
_MOST_MONTHS = 36
_LEAST_SHARE = 0.25
# A topic is common to two folders if its smaller share is at least this fraction of both its larger share and 1/k.
_COMMON = 0.25


@mining
def find(space: Workspace, k: int | None, folders: list[str], report: Callable[[Progress], None]) -> TopicModel:
    """The topics of the library, of one folder, or of two folders that are compared."""
    corpus.require_index(space)
    with space.reading() as index:
        folder_masks = _folder_masks(index, folders)
        documents, left_out = not_sensitive(space, np.logical_or.reduce(folder_masks), report)
        nothing = TopicModel([], {}, [], folders, len(documents), left_out)
        fitted = _training_sample(index, [documents[mask[documents]] for mask in folder_masks])
        found = corpus.meaningful_table(index, fitted, 2 if len(fitted) >= _LARGE else 1)
        counts = found.counts[np.flatnonzero(np.diff(found.counts.indptr))]
        if counts.shape[0] < 2:
            return replace(nothing, message="Topics need at least two different documents with words.")
        with index.released(documents):
            model = model_for(counts, k).fit(
                damped(counts), lambda share: report(Progress("mining", int(share * 90), 100))
            )
        documents, mixes = _mixes(index, model, found, documents, report)
        periods, labels = _periods(corpus.days_of(index, documents))
        dated = np.bincount(periods[periods >= 0], minlength=len(labels))
        timelines = kmeans.sums(mixes, periods, len(labels)) / dated[:, None]
        by_folder = np.array([mixes[mask[documents]].sum(0) / max(mask[documents].sum(), 1) for mask in folder_masks])
        common = by_folder.min(0) >= _COMMON * np.maximum(by_folder.max(0), 1 / mixes.shape[1])
        where, strongest = places(index, documents), mixes.argmax(1)
        # A short text may fit a topic by luck, so it ranks lower.
        confidence = 1 - 20 / (20 + index.snapshots.matrix()["length"][documents])
        topics: list[Topic] = []
        for topic in np.argsort(-(by_folder.min(0) + common if len(folder_masks) > 1 else by_folder[0]), kind="stable"):
            shares, (words, label_words) = mixes[:, topic], _words(index, found.features, model, topic)
            rows = np.flatnonzero((strongest == topic) | (shares >= _LEAST_SHARE))
            rows = rows[np.argsort(-shares[rows] * confidence[rows], kind="stable")]
            mentions = Mentions(
                [where[row] for row in rows.tolist()],
                shares[rows].astype(float).round(4).tolist(),
                [labels[period] if period >= 0 else None for period in periods[rows].tolist()],
            )
            timeline = [Moment(label, round(timelines.item(at, topic), 5)) for at, label in enumerate(labels)]
            compared = by_folder[:, topic].tolist() if len(folder_masks) > 1 else []
            label = _label(label_words, {other.label for other in topics})
            share = float(shares.mean())
            topics.append(Topic(label, words, share, timeline, mentions, compared, bool(compared and common[topic])))
    by_period = dict(zip(labels, dated.tolist(), strict=True))
    return TopicModel(topics, by_period, model.log_likelihood_, folders, len(documents), left_out)


def model_for(counts: csr_array, k: int | None) -> Plsa:
    if k is None:
        # Long documents hold more topics than they form clusters.
        by_size = min(round(counts.nnz**0.5 / 25), counts.shape[0] // 4, _MOST_CHOSEN)
        k = by_size if by_size == _MOST_CHOSEN else max(by_size, kmeans.choose_k(Weighting().fit_transform(counts)))
    return Plsa(k, _BACKGROUND if counts.shape[0] >= _LARGE else 0.0, tolerance=2e-5)


def damped(counts: csr_array) -> csr_array:
    """1 + log f: else a table that repeats one word a thousand times takes a topic to itself."""
    return csr_array((1 + np.log(counts.data), counts.indices, counts.indptr), shape=counts.shape)


def _folder_masks(index: Index, folders: list[str]) -> list[Array]:
    folder_masks = [corpus.within(index, folder) for folder in folders] or [corpus.within(index, None)]
    if len(folders) == 2:
        if folders[0] == folders[1]:
            raise MinerError("Name two different folders to compare.")
        outer = 0 if is_inside(folders[1], folders[0]) else 1
        folder_masks[outer] = folder_masks[outer] & ~folder_masks[1 - outer]
        for folder, mask in zip(folders, folder_masks, strict=True):
            if not mask.any():
                raise MinerError(f"{folder} has no indexed text of its own to compare.")
    return folder_masks


def _training_sample(index: Index, folder_masks: list[Array]) -> Array:
    """The documents to fit on: each text once, and only a sample of a large folder, lest it outweigh the other."""
    texts = index.snapshots.matrix()["text"]
    distinct = [mask[np.unique(texts[mask], return_index=True)[1]] for mask in folder_masks]
    most = min(_MOST_FITTED // len(folder_masks), max(_LARGE, 3 * min(map(len, distinct))))
    return np.concatenate([kmeans.sample(mask, most) for mask in distinct])


def _mixes(
    index: Index, model: Plsa, fitted: table.Table, documents: Array, report: Callable[[Progress], None]
) -> tuple[Array, Array]:
    """The documents that have any of the model's words, and their mixes of topics."""
    found, mixes = [fitted.documents[np.diff(fitted.counts.indptr) > 0]], [model.mixes_]
    rest = np.setdiff1d(documents, fitted.documents)
    for start in range(0, len(rest), _MOST_FITTED):
        report(Progress("mining", 90 + 10 * start // len(rest), 100))
        piece = rest[start : start + _MOST_FITTED]
        counts = table.rows_over(index, piece, fitted.features)
        rows = np.flatnonzero(np.diff(counts.indptr))
        found.append(piece[rows])
        mixes.append(model.transform(damped(counts[rows])))
    return np.concatenate(found), np.vstack(mixes)


def _periods(days: Array) -> tuple[Array, list[str]]:
    """Each document's period, or -1, and their names: months where those are few, else years."""
    known = ~np.isnat(days)
    months = days[known].astype("datetime64[M]")
    brief = not len(months) or np.ptp(np.percentile(months.astype(int), [1, 99])) < _MOST_MONTHS
    distinct, which = np.unique(months if brief else months.astype("datetime64[Y]"), return_inverse=True)
    periods = np.full(len(days), -1)
    periods[known] = which
    return periods, list(map(str, distinct))


def _words(index: Index, features: Array, model: Plsa, topic: int) -> tuple[list[TopicWord], list[str]]:
    """A topic's likeliest words, and the same words ordered for a label, nouns first."""
    probabilities = model.words_[:, topic]
    best = np.argsort(-probabilities, kind="stable")[:_WORDS]
    best = best[probabilities[best] >= 0.01 * probabilities[best[0]]]
    spelt = safe_words(index, features[best])
    # Two languages, or two stems, may spell a word alike.
    spelt = ["" if word in spelt[:at] else word for at, word in enumerate(spelt)]
    worth = probabilities[best] * (1 + np.array(are_nouns(spelt)))
    if not model.background:
        # Without a background topic, demote the words that every topic has.
        worth *= probabilities[best] / model.words_[best].sum(1)
    return (
        [TopicWord(word, p) for word, p in zip(spelt, probabilities[best].tolist(), strict=True) if word[1:]],
        [spelt[at] for at in np.argsort(-worth, kind="stable") if spelt[at][1:]],
    )


def _label(words: list[str], taken: set[str]) -> str:
    labels = [", ".join(words[:count]) for count in range(_LABEL_WORDS, _WORDS)]
    return next((label for label in labels if label not in taken), f"{labels[0]} ({len(taken) + 1})")
