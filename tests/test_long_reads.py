"""Long arithmetic holds no view of the index, so a purge need not wait for it."""

from contextlib import closing

import apsw
import pytest

from desktop_miner import Library
from desktop_miner.engine.vectors.kmeans import KMeans
from desktop_miner.features.filing.classifying.blend import Blend
from desktop_miner.features.topics.plsa import Plsa

SUBJECTS = {"Garden": "tulip compost seedling hedge", "Car": "clutch garage tyre engine", "Gone": "okapi zebra lion"}
WORK = {
    "filing": (Blend, lambda shelf: shelf.library.filing.suggest(shelf.root / "Inbox")),
    "clusters": (KMeans, lambda shelf: shelf.library.clusters.find()),
    "topics": (Plsa, lambda shelf: shelf.library.topics.find()),
}


@pytest.mark.parametrize("name", WORK)
def test_a_folder_forgotten_meanwhile_leaves_the_disk_and_the_result(shelf, monkeypatch, name):
    files = {f"{folder}/{n}.txt": f"{words} " * (n + 1) for folder, words in SUBJECTS.items() for n in range(6)}
    shelf.fill({**files, "Inbox/new.txt": "tulip hedge"})
    (model, work), blocked = WORK[name], []
    fit = model.fit

    def forget_and_fit(*arguments, **options):
        if not blocked:
            with Library(shelf.home) as other:
                other.folders.forget(shelf.root / "Gone")
            with closing(apsw.Connection(str(shelf.home / "index.db"))) as connection:
                blocked.append(connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0])
        return fit(*arguments, **options)

    monkeypatch.setattr(model, "fit", forget_and_fit)
    result = repr(work(shelf))
    assert (
        blocked == [0] and ("Garden" in result or "tulip" in result) and "Gone" not in result and "okapi" not in result
    )
