"""New folders for the files that fit nowhere."""

import os
from collections import Counter
from collections.abc import Sequence

from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.actions.api import Report
from desktop_miner.features.clusters.api import Clusters
from desktop_miner.features.filing import choices
from desktop_miner.model import Place

_FEWEST_FILES = 3


def propose(space: Workspace, paths: Sequence[str], report: Report) -> dict[str, str]:
    """`paths` lie in one inbox. Without any other folder to file into, the new ones are made in it."""
    if len(paths) < _FEWEST_FILES:
        return {}
    inbox = os.path.dirname(paths[0])
    clusters = Clusters(space)
    found = clusters.find(paths=map(Place, paths), progress=report).clusters
    pairs, base = clusters.folders(inbox, found), choices.main_folder(space) or inbox
    sizes = Counter(folder for _, folder in pairs)
    return {path: os.path.join(base, os.path.basename(to)) for path, to in pairs if sizes[to] >= _FEWEST_FILES}
