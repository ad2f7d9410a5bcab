"""From a file's counts to advice: rules first, then the classifier, with periods and parents worked out."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from desktop_miner.engine.settings import Settings
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.vectors.weighting import unit_rows
from desktop_miner.features.actions import api as actions
from desktop_miner.features.filing import periods, series
from desktop_miner.features.filing.cases import Case
from desktop_miner.features.filing.classifying.blend import Verdict
from desktop_miner.features.filing.classifying.classifiers import Dense
from desktop_miner.features.filing.destinations import Destinations
from desktop_miner.features.filing.examples import Examples, counts_of
from desktop_miner.features.filing.learning import Model
from desktop_miner.features.search.api import rule_matches
from desktop_miner.values.filing import YEAR, Advice, Suggestion

_TORN, _TOGETHER = 0.4, 0.8
_YEAR_TEXT = 5000
_MOST_SUGGESTIONS, _MOST_TWINS = 5, 20


class Adviser:
    """Lives for one read transaction."""

    def __init__(self, index: Index, settings: Settings, destinations: Destinations, examples: Examples) -> None:
        self._index, self._settings, self._destinations, self._examples = index, settings, destinations, examples
        self._matrix = index.snapshots.matrix()
        self._exists = cache(os.path.isdir)
        self._month_names = cache(lambda: series.month_names(examples.folders.values()))
        self._corrected = {document for document, _ in examples.corrections}

    def advise(self, cases: Sequence[Case], counts: csr_array, model: Model | None) -> list[Advice]:
        verdicts = self._judge(cases, counts, model) if model else [Verdict([], False, False)] * len(cases)
        rows = {row for verdict in verdicts for choice in verdict.choices for row in choice.neighbours}
        records = self._index.catalog.documents(model.documents[list(rows)].tolist() if model and rows else [])
        paths = {row: record.path for row, record in zip(rows, records, strict=True)}
        subjects = [self._examples.subjects.get(key, "") for key in model.classes.tolist()] if model else []
        twins = self._twins(cases)
        return [
            self._advice(case, verdict, subjects, paths, twins) for case, verdict in zip(cases, verdicts, strict=True)
        ]

    def _judge(self, cases: Sequence[Case], counts: csr_array, model: Model) -> list[Verdict]:
        vectors = model.blend.vectors(counts)
        own = np.array([case.known.document if case.known else -1 for case in cases])
        rows = np.flatnonzero(np.isin(model.documents, own))
        row_of = dict(zip(model.documents[rows].tolist(), rows.tolist(), strict=True))
        skip = np.array([row_of.get(document, -1) for document in own.tolist()])
        return list(model.blend.judge(vectors, self._refused(vectors, model), skip))

    def _refused(self, vectors: csr_array, model: Model) -> Dense | None:
        """A correction counts against its folder, the more the nearer a file is to the corrected one."""
        labels = {key: label for label, key in enumerate(model.classes.tolist())}
        corrections = [(document, labels[key]) for document, key in self._examples.corrections if key in labels]
        if not corrections:
            return None
        documents, against = np.array(corrections).T
        # As long as a learnt document, though the model lacks some of its words.
        corrected = unit_rows(model.blend.vectors(counts_of(self._index, documents)))
        cosines, refused = (vectors @ corrected.T).tocoo(), np.zeros((vectors.shape[0], len(labels)), np.float32)
        np.maximum.at(refused, (cosines.row, against[cosines.col]), cosines.data)
        return refused

    def _advice(
        self, case: Case, verdict: Verdict, subjects: list[str], paths: dict[int, str], twins: dict[int, list[str]]
    ) -> Advice:
        candidate, period = case.candidate, self._periods(case)
        ranked = [
            Suggestion(subjects[choice.label], round(choice.probability, 4), [paths[row] for row in choice.neighbours])
            for choice in verdict.choices
        ]
        if rule := self._rule(case):
            ranked, doubt = [rule, *ranked], None
        elif not ranked:
            doubt = "It resembles nothing that is filed." if subjects else "There are no filed files to learn from yet."
        elif case.known and case.known.document in self._corrected:
            doubt = "You have corrected where this file goes."
        elif not verdict.familiar:
            doubt = "It is not much like the files in any folder."
        else:
            doubt = None if verdict.sure else "It could belong to more than one folder."
        if ranked and YEAR in ranked[0].folder:
            doubt = doubt or period(ranked[0].folder).doubt
        suggestions = self._placed(ranked if rule else self._with_parent(ranked), period)
        if not suggestions or ranked[0].because is not suggestions[0].because:
            doubt = doubt or "Its best folder is not open to filing."
        twin = self._twin(case, twins)
        doubt = f"It is filed already, as {twin}." if twin else candidate.doubt or doubt
        stray = not (rule or twin or verdict.familiar or verdict.likely)
        return Advice(candidate.path, doubt is None, suggestions, doubt, candidate.is_folder, twin, stray=stray)

    def _rule(self, case: Case) -> Suggestion | None:
        for rule in self._settings.rules if case.known else ():
            if case.known and rule_matches(self._index, rule.query)[case.known.document]:
                return Suggestion(rule.to, 1.0, rule=rule.query)
        return None

    def _with_parent(self, ranked: list[Suggestion]) -> list[Suggestion]:
        """Torn between siblings, their parent comes first."""
        if len(ranked) < 2 or ranked[1].confidence < _TORN * ranked[0].confidence:
            return ranked
        parent = os.path.dirname(ranked[0].folder)
        family = [one for one in ranked if parent in (one.folder, os.path.dirname(one.folder))]
        together, root = sum(one.confidence for one in family), self._settings.root_of(parent)
        needed = _TOGETHER * max(sum(one.confidence for one in ranked), _TOGETHER**2)
        if ranked[1] not in family or together < needed or root is None or root.path == parent:
            return ranked
        because = [one.because[0] for one in family]
        return [Suggestion(parent, round(min(together, 1), 4), because), *ranked]

    def _placed(self, ranked: list[Suggestion], period: Callable[[str], periods.Period]) -> list[Suggestion]:
        """With real folders for periods, and each folder once."""
        found: dict[str, Suggestion] = {}
        for one in ranked:
            folder = one.folder
            if YEAR in folder:
                folder = series.folder_for(folder, period(folder), self._month_names())
            new = not self._exists(folder)
            # A rule's folder is the user's own choice, whatever is barred for suggestions.
            if one.rule or self._destinations.allows(_existing(folder) if new else folder):
                found.setdefault(folder, replace(one, folder=folder, new=new))
        return list(found.values())[:_MOST_SUGGESTIONS]

    def _periods(self, case: Case) -> Callable[[str], periods.Period]:
        """Gives the file's period for a subject. Each kind of period is worked out once."""

        @cache
        def told(tell: periods.Teller) -> periods.Period:
            known, candidate = case.known, case.candidate
            text = self._index.texts.text(known.document, 0, 1)[1][:_YEAR_TEXT] if known else ""
            modified = candidate.status.st_mtime if candidate.status else 0
            return tell(os.path.basename(candidate.path), text, known.date if known else None, modified)

        return lambda subject: told(series.teller(subject))

    def _twins(self, cases: Sequence[Case]) -> dict[int, list[str]]:
        """By content hash, the filed files that may have the bytes of one of the cases."""
        content, twins = self._matrix["content"], dict[int, list[str]]()
        wanted = content[[case.known.document for case in cases if case.known]]
        found = np.flatnonzero(np.isin(content, wanted[wanted > 0]))
        found = found[np.isin(self._matrix["folder"][found], list(self._examples.folders))]
        for record in self._index.catalog.documents(found.tolist()):
            twins.setdefault(content.item(record.id), []).append(record.path)
        return twins

    def _twin(self, case: Case, twins: dict[int, list[str]]) -> str | None:
        path = case.candidate.path
        if not case.known or case.candidate.has_sidecars:
            return None
        for twin in twins.get(self._matrix["content"].item(case.known.document), [])[:_MOST_TWINS]:
            if twin != path and actions.is_twin(path, twin):
                return twin
        return None


def _existing(folder: str) -> str:
    while not os.path.isdir(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return folder
