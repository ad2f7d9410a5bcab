"""Cross-validation on the user's own folders."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import Array
from desktop_miner.errors import MinerError
from desktop_miner.features.filing.classifying.blend import Blend, BlendOptions
from desktop_miner.features.filing.classifying.evidence import ClassNames, Documents
from desktop_miner.features.filing.folder_names import NameReader
from desktop_miner.features.filing.training_set import FIELD_WEIGHTS, TrainingSet, counts_of, documents_of
from desktop_miner.model import Progress
from desktop_miner.values.filing import Confusion, Evaluation, FolderScore

_MOST_FILES, _MOST_CONFUSIONS = 20_000, 20


class Sample(NamedTuple):
    folders: list[str]
    labels: Array
    documents: Documents
    names: ClassNames
    times: Array


def sample(index: Index, examples: TrainingSet, report: Callable[[Progress], None]) -> Sample:
    matrix = index.snapshots.matrix()
    chosen = _testable(examples, matrix["text"][examples.documents])
    documents, (classes, labels) = examples.documents[chosen], np.unique(examples.keys[chosen], return_inverse=True)
    if len(classes) < 2:
        raise MinerError("Measuring needs at least two folders with two or more different files each.")
    counts = counts_of(index, documents, lambda: report(Progress("mining")))
    folders, filed = (
        [examples.subjects[key] for key in classes.tolist()],
        documents_of(index, examples.embeddings, documents, counts),
    )
    return Sample(
        folders, labels, filed, NameReader(index, examples.embeddings).read(folders), matrix["date"][documents]
    )


def evaluate(sample: Sample, options: BlendOptions, folds: int, report: Callable[[Progress], None]) -> Evaluation:
    """Folds are stratified and seeded. An abstention counts as wrong."""
    folders, labels, documents, names, times = sample
    folds = min(folds, len(labels))
    fold_of = np.empty(len(labels), np.intp)
    fold_of[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % folds
    guesses, sure = np.full(len(labels), -1), np.zeros(len(labels), bool)
    for fold in range(folds):

        def tick(done: float, fold: int = fold) -> None:
            report(Progress("mining", int((fold + done) / folds * len(labels)), len(labels)))

        test, rest = np.flatnonzero(fold_of == fold), np.flatnonzero(fold_of != fold)
        blend = Blend(FIELD_WEIGHTS, options).fit(
            documents.rows(rest), labels[rest], names, times[rest], np.ones(len(rest), np.float32), tick
        )
        for row, prediction in zip(test, blend.predict(documents.rows(test), names), strict=True):
            if prediction.choices:
                guesses[row], sure[row] = prediction.choices[0].label, prediction.sure
    return _scored(folders, labels, guesses, sure, options, folds)


def _testable(examples: TrainingSet, texts: Array) -> Array:
    """A shuffled sample. A text counts once, or its copy would give the answer away. A folder needs two files."""
    order = np.random.default_rng(0).permutation(len(texts))
    _, firsts = np.unique(np.where(texts != 0, texts, -examples.documents)[order], return_index=True)
    chosen = order[np.sort(firsts)][:_MOST_FILES]
    _, labels, sizes = np.unique(examples.keys[chosen], return_inverse=True, return_counts=True)
    return np.asarray(chosen[sizes[labels] > 1])


def _scored(
    folders: list[str], labels: Array, guesses: Array, sure: Array, options: BlendOptions, folds: int
) -> Evaluation:
    from sklearn.metrics import precision_recall_fscore_support

    right = guesses == labels
    precision, recall, f1, sizes = precision_recall_fscore_support(
        labels, guesses, labels=np.arange(len(folders)), average=None, zero_division=0
    )
    scores = map(FolderScore, folders, sizes.astype(int).tolist(), precision.tolist(), recall.tolist(), f1.tolist())
    mistaken = ~right & (guesses >= 0)
    mistakes = Counter(zip(labels[mistaken].tolist(), guesses[mistaken].tolist(), strict=True))
    return Evaluation(
        method=options.method,
        folds=folds,
        files=len(labels),
        accuracy=float(right.mean()),
        macro_precision=float(precision.mean()),
        macro_recall=float(recall.mean()),
        macro_f1=float(f1.mean()),
        share_sure=float(sure.mean()),
        right_when_sure=float(right[sure].mean()) if sure.any() else None,
        folders=sorted(scores, key=lambda score: score.folder),
        confused=[Confusion(folders[a], folders[b], n) for (a, b), n in mistakes.most_common(_MOST_CONFUSIONS)],
    )
