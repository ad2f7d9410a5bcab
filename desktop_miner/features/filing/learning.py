"""Keeping a model in step with the filed documents. It is learnt again only when enough has changed."""

import io
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import Array
from desktop_miner.features.filing.classifying.blend import Blend, BlendOptions
from desktop_miner.features.filing.folder_names import NameReader
from desktop_miner.features.filing.training_set import FIELD_WEIGHTS, TrainingSet, counts_of, documents_of, key_of
from desktop_miner.model import Progress
from desktop_miner.system.files import write_atomically
from desktop_miner.values.filing import Method

_FORMAT = 3
_DRIFT = 0.02
_QUICK_TO_LEARN = 10_000
_CORRECTED_WEIGHT = 3


@dataclass
class FilingModel:
    blend: Blend
    documents: Array
    """The document of each of the blend's rows."""
    keys: Array
    marks: Array
    classes: Array
    """The subject key of each label."""


class Learner:
    """Models are kept in memory and in the cache folder, as numbers only."""

    def __init__(self, index: Index, method: Method) -> None:
        self._index, self._options = index, BlendOptions(method)
        self._path = index.home.cache / f"filing-{method}.npz"
        self._stamp: list[int] = []
        self.names = NameReader(index, None)
        self._learnt: FilingModel | None = None
        self._current: FilingModel | None = None

    def model(self, examples: TrainingSet, unwanted: list[int], report: Callable[[Progress], None]) -> FilingModel:
        """A model of `examples`, which must not be empty, that was not trained on the `unwanted` subjects."""
        embeddings = examples.embeddings
        stamp = [_FORMAT, self._index.counter("identity"), key_of(embeddings.model.store) if embeddings else 0]
        if stamp != self._stamp:
            self._stamp, self._learnt, self._current = stamp, None, None
            self.names = NameReader(self._index, embeddings)
        if self._current and _same(self._current, examples) and not np.isin(self._current.classes, unwanted).any():
            return self._current
        learnt = self._learnt
        if not (learnt and _is_current_enough(learnt, examples, unwanted)):
            learnt = self._load()
        if not (learnt and _is_current_enough(learnt, examples, unwanted)):
            learnt = self._learn(examples, report)
        self._learnt, self._current = learnt, self._updated(learnt, examples)
        return self._current

    def _learn(self, examples: TrainingSet, report: Callable[[Progress], None]) -> FilingModel:
        # Ids depend on the order of indexing. Sorting by text hash gives the same files the same held-out sample.
        matrix = self._index.snapshots.matrix()
        order = np.argsort(matrix["text"][examples.documents], kind="stable")
        documents, keys, marks = examples.documents[order], examples.keys[order], examples.marks[order]
        classes, labels = np.unique(keys, return_inverse=True)
        counts = counts_of(self._index, documents, lambda: report(Progress("mining")))
        filed = documents_of(self._index, examples.embeddings, documents, counts)
        names = self.names.read([examples.subjects[key] for key in classes.tolist()])
        corrected = np.isin(documents, [document for document, _ in examples.corrections])
        dates = matrix["date"][documents]
        with self._index.released(documents):
            blend = Blend(FIELD_WEIGHTS, self._options).fit(
                filed,
                labels,
                names,
                dates,
                np.where(corrected, _CORRECTED_WEIGHT, 1).astype(np.float32),
                lambda done: report(Progress("mining", int(done * len(documents)), len(documents))),
            )
            model, saved = FilingModel(blend, documents, keys, marks, classes), io.BytesIO()
            own = {name: value for name, value in vars(model).items() if name != "blend"}
            own["names"] = self.names.embedded(classes)
            np.savez(saved, stamp=self._stamp, allow_pickle=False, **own, **blend.arrays())
            with suppress(OSError):
                self._path.parent.mkdir(exist_ok=True)
                write_atomically(self._path, saved.getbuffer(), durable=False)
        return model

    def _load(self) -> FilingModel | None:
        with (
            suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile),
            self._path.open("rb") as file,
            np.load(file) as arrays,
        ):
            if arrays["stamp"].tolist() == self._stamp:
                self.names.remember(arrays["classes"], arrays["names"])
                own = (arrays[name] for name in ("documents", "keys", "marks", "classes"))
                return FilingModel(Blend(FIELD_WEIGHTS, self._options).restore(arrays), *own)
        return None

    def _updated(self, model: FilingModel, examples: TrainingSet) -> FilingModel:
        """The model with its neighbours updated for removed, moved and new files, and with the empty folders."""
        places, kept = _places(model, examples)
        fresh = np.delete(np.arange(len(examples.documents)), places[kept])
        keys = np.concatenate([np.where(kept, examples.keys[places], 0), examples.keys[fresh]])
        classes = np.concatenate([model.classes, np.setdiff1d(np.append(examples.keys, examples.empty), model.classes)])
        order = np.argsort(classes)
        labels = np.where(keys > 0, order[classes[order].searchsorted(keys)], -1)
        new = examples.documents[fresh]
        filed = documents_of(self._index, examples.embeddings, new, counts_of(self._index, new))
        blend = model.blend.updated(labels, filed, len(classes))
        documents = np.concatenate([np.where(kept, model.documents, 0), examples.documents[fresh]])
        return FilingModel(blend, documents, keys, np.concatenate([model.marks, examples.marks[fresh]]), classes)


def _places(model: FilingModel, examples: TrainingSet) -> tuple[Array, Array]:
    """Where each of the model's rows is among the examples, and whether it is there, unchanged."""
    by_document = np.zeros(1 + max(examples.documents[-1], model.documents.max()), np.intp)
    by_document[examples.documents] = np.arange(len(examples.documents))
    places = by_document[model.documents]
    return places, (examples.documents[places] == model.documents) & (examples.marks[places] == model.marks)


def _unchanged(model: FilingModel, examples: TrainingSet) -> int:
    places, kept = _places(model, examples)
    return int(np.count_nonzero(kept & (examples.keys[places] == model.keys)))


def _same(model: FilingModel, examples: TrainingSet) -> bool:
    count = len(examples.documents)
    if not _unchanged(model, examples) == count == np.count_nonzero(model.documents):
        return False
    return bool(np.isin(examples.empty, model.classes).all())


def _is_current_enough(model: FilingModel, examples: TrainingSet, unwanted: list[int]) -> bool:
    size = max(len(model.documents), len(examples.documents))
    if size - _unchanged(model, examples) > _DRIFT * size or np.isin(model.classes, unwanted).any():
        return False
    return size > _QUICK_TO_LEARN or np.array_equal(model.classes, np.unique(examples.keys))
