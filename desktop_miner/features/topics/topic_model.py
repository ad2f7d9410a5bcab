"""The library's topics: their words, their documents, and their shares over time and of two folders."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, hstack

from desktop_miner.engine import corpus
from desktop_miner.engine.meaning.embedding_index import embeddings_of
from desktop_miner.engine.store import table
from desktop_miner.engine.store.clusters import places
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.subjects.everyday import Subjects, main_subjects, no_fits, subjects_present
from desktop_miner.engine.subjects.mixing import mixed
from desktop_miner.engine.subjects.series import series_of, thinned
from desktop_miner.engine.subjects.wording import LabelWords, are_photos
from desktop_miner.engine.text.tagging import are_nouns, lexicon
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
_MOST_CHOSEN = 9
"""As many as the chart has colours."""
_SUBJECT_SHARE = 1.0
"""A document's everyday subject counts as one more term, this many times as heavy as all its words."""
_NO_SUBJECT = 0.25
"""Below this chance of its likeliest everyday subject, a document that is no bill or letter has none."""
_WORDS, _LABEL_WORDS = 15, 3
_MOST_MONTHS = 36
_LEAST_SHARE = 0.25
# A topic is common to two folders if its smaller share is at least this fraction of both its larger share and 1/k.
_COMMON = 0.25


@mining
def find(space: Workspace, k: int | None, folders: list[str], report: Callable[[Progress], None]) -> TopicModel:
    """The topics of the library, of one folder, or of two folders that are compared."""
    corpus.require_index(space)
    embeddings = embeddings_of(space)
    with space.reading() as index:
        folder_masks = _folder_masks(index, folders)
        documents, left_out = not_sensitive(space, np.logical_or.reduce(folder_masks), report)
        # Beside papers, photos would only make a topic of the camera's name.
        if np.count_nonzero(papers := ~are_photos(index, documents)) >= _LARGE:
            documents = documents[papers]
        nothing = TopicModel([], {}, [], folders, len(documents), left_out)
        fitted = _training_sample(index, [documents[mask[documents]] for mask in folder_masks])
        found = corpus.meaningful_table(index, fitted, 2 if len(fitted) >= _LARGE else 1)
        rows = np.flatnonzero(np.diff(found.counts.indptr))
        if len(rows) < 2:
            return replace(nothing, message="Topics need at least two different documents with words.")
        found, subjects = _series_thinned(index, found, rows), Subjects(index, embeddings)
        fits_of = subjects.of_documents if subjects.apply_to(found.documents) else lambda some: no_fits(len(some))
        fits = fits_of(found.documents)
        with index.released(documents):
            model = model_for(found.counts, k, subjects_present(fits)).fit(
                _with_subjects(_evened(damped(found.counts)), fits),
                lambda share: report(Progress("mining", int(share * 90), 100)),
                mixed(Weighting().fit_transform(found.counts), fits),
            )
        documents, mixes, everyday = _mixes(index, fits_of, model, found, fits, documents, report)
        named = [main_subjects(fits[model.mixes_.argmax(1) == topic]) for topic in range(mixes.shape[1])]
        foreign = (everyday < _NO_SUBJECT) & (index.facts.columns()["type"][documents] == 0)
        mixes = _kept_out(mixes, foreign, np.array(list(map(bool, named))))
        allowed = LabelWords(index)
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
            shares, (words, label_words) = mixes[:, topic], _words(index, found, model, topic, allowed)
            rows = np.flatnonzero((strongest == topic) | (shares >= _LEAST_SHARE))
            rows = rows[np.argsort(-shares[rows] * confidence[rows], kind="stable")]
            mentions = Mentions(
                [where[row] for row in rows.tolist()],
                shares[rows].astype(float).round(4).tolist(),
                [labels[period] if period >= 0 else None for period in periods[rows].tolist()],
            )
            timeline = [Moment(label, round(timelines.item(at, topic), 5)) for at, label in enumerate(labels)]
            compared = by_folder[:, topic].tolist() if len(folder_masks) > 1 else []
            subjects_named = named[topic] or ["Other subjects"] * (any(named) and _is_mixed(found, model, topic))
            label = _label(subjects_named, label_words or [each.word for each in words], {t.label for t in topics})
            share = float(shares.mean())
            topics.append(Topic(label, words, share, timeline, mentions, compared, bool(compared and common[topic])))
    by_period = dict(zip(labels, dated.tolist(), strict=True))
    return TopicModel(topics, by_period, model.log_likelihood_, folders, len(documents), left_out)


def model_for(counts: csr_array, k: int | None, subjects: int = 0) -> Plsa:
    """`subjects` is the number of everyday subjects that the documents have."""
    if k is None:
        # Long documents hold more topics than they form clusters.
        by_size = min(round(counts.nnz**0.5 / 25), counts.shape[0] // 4)
        k = min(max(by_size, subjects), _MOST_CHOSEN)
        if k < _MOST_CHOSEN:
            k = max(k, kmeans.choose_k(Weighting().fit_transform(counts), most=_MOST_CHOSEN))
    return Plsa(k, _BACKGROUND if counts.shape[0] >= _LARGE else 0.0, tolerance=2e-5)


def damped(counts: csr_array) -> csr_array:
    """1 + log f: else a table that repeats one word a thousand times takes a topic to itself."""
    return csr_array((1 + np.log(counts.data), counts.indices, counts.indptr), shape=counts.shape)


def _evened(counts: csr_array) -> csr_array:
    """Scales long documents down to three times a short one. Otherwise a few books take all the topics."""
    sizes = counts.sum(1)
    return csr_array(counts * np.minimum(3 * np.quantile(sizes, 0.25) / sizes, 1).astype(np.float32)[:, None])


def _with_subjects(counts: csr_array, fits: Array) -> csr_array:
    """A column more for each everyday subject. These join a subject's senders and languages in one topic."""
    extra = csr_array(_SUBJECT_SHARE * counts.sum(1)[:, None] * fits * (fits >= 0.1))
    return csr_array(hstack([counts, extra], format="csr", dtype=np.float32))


def _series_thinned(index: Index, found: table.Table, rows: Array) -> table.Table:
    """These rows of the table, with only a few papers of each series."""
    issuers = index.facts.columns()["issuer"][found.documents]
    few = thinned(rows, series_of(Weighting().fit_transform(found.counts), issuers))
    rows = few if len(few) >= _LARGE else rows
    return table.Table(found.documents[rows], found.features, found.counts[rows])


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
    index: Index,
    fits_of: Callable[[Array], Array],
    model: Plsa,
    fitted: table.Table,
    fits: Array,
    documents: Array,
    report: Callable[[Progress], None],
) -> tuple[Array, Array, Array]:
    """The documents that have any of the model's words, their mixes, and their best fit to an everyday subject."""
    found, mixes, everyday = [fitted.documents], [model.mixes_], [fits.max(1)]
    rest = np.setdiff1d(documents, fitted.documents)
    for start in range(0, len(rest), _MOST_FITTED):
        report(Progress("mining", 90 + 10 * start // len(rest), 100))
        piece = rest[start : start + _MOST_FITTED]
        counts = table.rows_over(index, piece, fitted.features)
        rows = np.flatnonzero(np.diff(counts.indptr))
        found.append(piece[rows])
        fits = fits_of(piece[rows])
        mixes.append(model.transform(_with_subjects(damped(counts[rows]), fits)))
        everyday.append(fits.max(1))
    return np.concatenate(found), np.vstack(mixes), np.concatenate(everyday)


def _kept_out(mixes: Array, foreign: Array, everyday: Array) -> Array:
    """Moves the `foreign` documents out of the `everyday` topics, if there are others: a thesis is not "School"."""
    if everyday.all() or not everyday.any():
        return mixes
    moved = (mixes + 1e-6) * ~everyday
    return np.where(foreign[:, None], moved / moved.sum(1, keepdims=True), mixes)


def _is_mixed(found: table.Table, model: Plsa, topic: int) -> bool:
    """Whether it only gathers what is left over: few of its documents share any of its likeliest words."""
    best = np.argsort(-model.words_[: len(found.features), topic], kind="stable")[:_WORDS]
    holding = found.counts[model.mixes_.argmax(1) == topic][:, best] > 0
    return bool(holding.sum(0).max() < _LEAST_SHARE * holding.shape[0])


def _periods(days: Array) -> tuple[Array, list[str]]:
    """Each document's period, or -1, and their names: months where those are few, else years."""
    known = ~np.isnat(days)
    months = days[known].astype("datetime64[M]")
    brief = not len(months) or np.ptp(np.percentile(months.astype(int), [1, 99])) < _MOST_MONTHS
    distinct, which = np.unique(months if brief else months.astype("datetime64[Y]"), return_inverse=True)
    periods = np.full(len(days), -1)
    periods[known] = which
    return periods, list(map(str, distinct))


def _words(
    index: Index, found: table.Table, model: Plsa, topic: int, allowed: LabelWords
) -> tuple[list[TopicWord], list[str]]:
    """A topic's likeliest words, and those of them that suit a label, nouns first."""
    features, mainly = found.features, model.mixes_.argmax(1) == topic
    probabilities = model.words_[: len(features), topic]
    probabilities = probabilities / probabilities.sum()
    best = np.argsort(-probabilities, kind="stable")[:_WORDS]
    best = best[probabilities[best] >= 0.01 * probabilities[best[0]]]
    spelt = safe_words(index, features[best])
    # Two languages, or two stems, may spell a word alike.
    spelt = ["" if word in spelt[:at] else word for at, word in enumerate(spelt)]
    worth = probabilities[best] * (1 + np.array(are_nouns(spelt)) * [1 + (word in lexicon()) for word in spelt])
    # A word that few of the topic's documents have is a poor name for it, however often they use it.
    worth *= (found.counts[mainly][:, best] > 0).sum(0) + 0.5
    if not model.background:
        # Without a background topic, demote the words that every topic has.
        worth *= model.words_[best, topic] / model.words_[best].sum(1)
    return (
        [TopicWord(word, p) for word, p in zip(spelt, probabilities[best].tolist(), strict=True) if word[1:]],
        allowed.among(spelt[at] for at in np.argsort(-worth, kind="stable") if spelt[at][1:]),
    )


def _label(subjects: list[str], words: list[str], taken: set[str]) -> str:
    """The topic's everyday subjects, else its best words; with more words where that label is taken."""
    listed = subjects + [word for word in words if word.capitalize() not in subjects]
    labels = [", ".join(listed[:count]) for count in range(len(subjects) or _LABEL_WORDS, _WORDS)]
    labels = [label[:1].upper() + label[1:] for label in labels]
    return next((label for label in labels if label not in taken), f"{labels[0]} ({len(taken) + 1})")
