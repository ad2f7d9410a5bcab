"""From a file's term counts to advice: rules first, then the classifier, then the folder for the file's period."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.kinds import KINDS, format_of, kind_of
from desktop_miner.engine.settings import Settings
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.vectors.weighting import unit_rows
from desktop_miner.features.actions import api as actions
from desktop_miner.features.filing import periods, rules
from desktop_miner.features.filing.classifying.blend import MOST_CONFIDENCE, Prediction
from desktop_miner.features.filing.classifying.classifiers import Dense
from desktop_miner.features.filing.destinations import Destinations
from desktop_miner.features.filing.folder_names import NameReader
from desktop_miner.features.filing.inbox_items import InboxItem, JudgedItem
from desktop_miner.features.filing.learning import FilingModel
from desktop_miner.features.filing.training_set import TrainingSet, counts_of, documents_of
from desktop_miner.values.filing import YEAR, Advice, Suggestion

_TORN, _TOGETHER = 0.4, 0.8
"""To suggest a parent: the second choice's least share of the first's confidence, and the siblings' share of all."""
_MOST_SUGGESTIONS, _MOST_COPIES = 5, 20
_MEDIA = ("picture", "video", "audio")


class Adviser:
    """Lives for one read transaction."""

    def __init__(
        self, index: Index, settings: Settings, destinations: Destinations, examples: TrainingSet, names: NameReader
    ) -> None:
        self._names = names
        self._index, self._settings, self._destinations, self._examples = index, settings, destinations, examples
        self._matrix = index.snapshots.matrix()
        self._exists = cache(os.path.isdir)
        self._month_names = cache(lambda: periods.month_names(examples.folders.values()))
        self._corrected = {document for document, _ in examples.corrections}

    def advise(self, cases: Sequence[JudgedItem], counts: csr_array, model: FilingModel | None) -> list[Advice]:
        subjects = [self._examples.subjects.get(key, "") for key in model.classes.tolist()] if model else []
        nothing = [Prediction([], False, False)] * len(cases)
        predictions = self._predict(cases, counts, model, subjects) if model else nothing
        rows = {row for prediction in predictions for choice in prediction.choices for row in choice.neighbours}
        records = self._index.catalog.documents(model.documents[list(rows)].tolist() if model and rows else [])
        paths = {row: record.path for row, record in zip(rows, records, strict=True)}
        copies = self._possible_copies(cases)
        return [
            self._advice(case, prediction, subjects, paths, copies)
            for case, prediction in zip(cases, predictions, strict=True)
        ]

    def _predict(
        self, cases: Sequence[JudgedItem], counts: csr_array, model: FilingModel, subjects: list[str]
    ) -> list[Prediction]:
        own = np.array([case.known.document if case.known else -1 for case in cases])
        rows = np.flatnonzero(np.isin(model.documents, own))
        row_of = dict(zip(model.documents[rows].tolist(), rows.tolist(), strict=True))
        skip = np.array([row_of.get(document, -1) for document in own.tolist()])
        documents = documents_of(self._index, self._examples.embeddings, np.maximum(own, 0), counts)
        return list(model.blend.predict(documents, self._names.read(subjects), self._refused(counts, model), skip))

    def _refused(self, counts: csr_array, model: FilingModel) -> Dense | None:
        """A correction counts against its folder, the more the nearer a file is to the corrected one."""
        labels = {key: label for label, key in enumerate(model.classes.tolist())}
        corrections = [(document, labels[key]) for document, key in self._examples.corrections if key in labels]
        if not corrections:
            return None
        (documents, against), vectors = np.array(corrections).T, model.blend.vectors(counts)
        # Scaled to unit length like a training document, though the model lacks some of its words.
        corrected = unit_rows(model.blend.vectors(counts_of(self._index, documents)))
        cosines, refused = (vectors @ corrected.T).tocoo(), np.zeros((vectors.shape[0], len(labels)), np.float32)
        np.maximum.at(refused, (cosines.row, against[cosines.col]), cosines.data)
        return refused

    def _advice(
        self,
        case: JudgedItem,
        prediction: Prediction,
        subjects: list[str],
        paths: dict[int, str],
        copies: dict[int, list[str]],
    ) -> Advice:
        candidate, period = case.candidate, self._periods(case)
        ranked = [
            Suggestion(subjects[choice.label], round(choice.probability, 4), [paths[row] for row in choice.neighbours])
            for choice in prediction.choices
            # A report with "pictures" in its name does not belong among the holiday photos.
            if choice.neighbours or subjects[choice.label] not in self._albums or not _is_writing(candidate)
        ]
        rule, doubt = self._rule(case)
        if rule:
            ranked = [rule, *ranked]
        elif not ranked:
            doubt = "It resembles nothing that is filed." if subjects else "There are no filed files to learn from yet."
        elif case.known and case.known.document in self._corrected:
            doubt = "You have corrected where this file goes."
        elif not prediction.familiar:
            doubt = "It is not much like the files in any folder."
        elif not ranked[0].because:
            doubt = "No file in that folder has its words."
        elif len(Advice(candidate.path, suggestions=ranked).plausible) > 1:
            doubt = None if prediction.sure else "It could belong to more than one folder."
        else:
            doubt = None if prediction.sure else "It is not enough like that folder's files to be sure."
        if ranked and YEAR in ranked[0].folder:
            doubt = doubt or period(ranked[0].folder).doubt
        suggestions = self._placed(ranked if rule else self._with_parent(ranked), period)
        if not suggestions or ranked[0].because is not suggestions[0].because:
            doubt = doubt or "Its best folder is not open to filing."
        copy = self._filed_copy(case, copies)
        doubt = f"It is filed already, as {copy}." if copy else candidate.doubt or doubt
        stray = not (rule or copy or (prediction.familiar and ranked))
        return Advice(candidate.path, doubt is None, suggestions, doubt, candidate.is_folder, copy, stray=stray)

    @cached_property
    def _albums(self) -> set[str]:
        """The subjects that hold only photos, videos or music. A photographed paper is none of these."""
        documents, keys = self._examples.documents, self._examples.keys
        media = np.isin(self._matrix["kind"][documents], [KINDS.index(kind) for kind in _MEDIA])
        media &= self._index.facts.columns()["type"][documents] == 0
        return {self._examples.subjects[key] for key in np.setdiff1d(keys[media], keys[~media]).tolist()}

    def _rule(self, case: JudgedItem) -> tuple[Suggestion | None, str | None]:
        """The folder of the first rule that has one, and a doubt if the file lacks a fact for it."""
        if case.known:
            for rule in rules.matching(self._index, self._settings.rules, case.known.document):
                if rule.to:
                    folder, doubt = rules.folder_by(rule, rules.facts_of(self._index, case.known))
                    return Suggestion(folder, 1.0, rule=rule.query), doubt
        return None, None

    def _with_parent(self, ranked: list[Suggestion]) -> list[Suggestion]:
        """If the classifier cannot decide between sibling folders, their parent comes first."""
        if len(ranked) < 2 or ranked[1].confidence < _TORN * ranked[0].confidence:
            return ranked
        parent = os.path.dirname(ranked[0].folder)
        family = [one for one in ranked if parent in (one.folder, os.path.dirname(one.folder))]
        together, root = sum(one.confidence for one in family), self._settings.root_of(parent)
        needed = _TOGETHER * max(sum(one.confidence for one in ranked), _TOGETHER**2)
        if ranked[1] not in family or together < needed or root is None or root.path == parent:
            return ranked
        because = [path for one in family for path in one.because[:1]]
        return [Suggestion(parent, round(min(together, MOST_CONFIDENCE), 4), because), *ranked]

    def _placed(self, ranked: list[Suggestion], period: Callable[[str], periods.Period]) -> list[Suggestion]:
        """Fill in the period of each subject, and drop repeated folders and those closed to filing."""
        found: dict[str, Suggestion] = {}
        for one in ranked:
            folder = one.folder
            if YEAR in folder:
                folder = periods.folder_for(folder, period(folder), self._month_names())
            new = not self._exists(folder)
            # A rule's folder is the user's own choice, whatever is barred for suggestions.
            if one.rule or self._destinations.allows(_existing(folder) if new else folder):
                found.setdefault(folder, replace(one, folder=folder, new=new))
        return list(found.values())[:_MOST_SUGGESTIONS]

    def _periods(self, case: JudgedItem) -> Callable[[str], periods.Period]:
        """Gives the file's period for a subject. Each kind of period is worked out once."""

        @cache
        def read(reader: periods.PeriodReader) -> periods.Period:
            modified = case.candidate.status.st_mtime if case.candidate.status else 0
            return periods.period_of(self._index, case.candidate.path, case.known, modified, reader)

        return lambda subject: read(periods.period_reader(subject))

    def _possible_copies(self, cases: Sequence[JudgedItem]) -> dict[int, list[str]]:
        """By content hash, the filed files that may have the bytes of one of the cases."""
        content, copies = self._matrix["content"], dict[int, list[str]]()
        wanted = content[[case.known.document for case in cases if case.known]]
        found = np.flatnonzero(np.isin(content, wanted[wanted > 0]))
        found = found[np.isin(self._matrix["folder"][found], list(self._examples.folders))]
        for record in self._index.catalog.documents(found.tolist()):
            copies.setdefault(content.item(record.id), []).append(record.path)
        return copies

    def _filed_copy(self, case: JudgedItem, copies: dict[int, list[str]]) -> str | None:
        path = case.candidate.path
        if not case.known or case.candidate.has_sidecars:
            return None
        for copy in copies.get(self._matrix["content"].item(case.known.document), [])[:_MOST_COPIES]:
            if copy != path and actions.is_twin(path, copy):
                return copy
        return None


def _is_writing(item: InboxItem) -> bool:
    return not item.is_folder and kind_of(format_of(os.path.basename(item.path))) not in _MEDIA


def _existing(folder: str) -> str:
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return folder
