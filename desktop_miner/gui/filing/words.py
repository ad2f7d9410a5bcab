"""Labels and messages that several parts of the Organize page use."""

import os
from collections.abc import Sequence

from desktop_miner.gui import wording
from desktop_miner.gui.context import Context
from desktop_miner.values.filing import Method, Plan, Suggestion
from desktop_miner.values.step_phrases import what_was_undone

METHODS: dict[Method, str] = {
    "auto": "Best blend",
    "knn": "Nearest neighbours (kNN)",
    "centroid": "Centroid",
    "bayes": "Naive Bayes",
    "svm": "Linear SVM",
}


def trail_of(folder: str, context: Context) -> str:
    return wording.folder_trail(os.path.join(folder, "file"), context.monitor.indexing.folders)


def under_one_parent(folders: Sequence[str], context: Context) -> tuple[str, dict[str, str]]:
    """The start of the path that all the folders share, and the rest of each one's path, as they are shown."""
    trails = {folder: trail_of(folder, context).split(wording.STEP) for folder in folders}
    shared = os.path.commonprefix([steps[:-1] for steps in trails.values()]) if len(trails) > 1 else []
    return wording.STEP.join(shared), {
        folder: wording.STEP.join(steps[len(shared) :]) for folder, steps in trails.items()
    }


def confidence(suggestion: Suggestion) -> str:
    """Nothing learnt is certain, so it never rounds to 100%."""
    return "Rule" if suggestion.rule else f"{min(suggestion.confidence, 0.99):.0%}"


def undone(done: Plan) -> str:
    told = what_was_undone(done.moves)
    if done.left:
        first = done.left[0]
        told += f" {len(done.left):,} had to be left. {wording.file_name(first.path)}: {first.reason}"
    return told
