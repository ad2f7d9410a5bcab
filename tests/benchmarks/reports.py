"""The Reports page on large libraries, and the search for identical files beside jdupes.

python -m tests.benchmarks.reports [--files N...] [--folder FOLDER]

The page is timed on indexes of N made-up files, which are on no disk, from the click until its charts are painted.
Duplicates are timed on FOLDER, or on a generated one of small texts and large media, with the disk's cache warm.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from desktop_miner import Library
from desktop_miner.engine.indexing.analysis import Analyser
from desktop_miner.engine.indexing.worker import name_only
from desktop_miner.engine.store.records import FileResult, Stamp
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import State
from tests.benchmarks.measure import command, median_time, print_table, timed

_FORMATS = ["jpg", "pdf", "txt", "docx", "mp3", "py", "eml", "xlsx", "mp4", "zip", *(f"x{n}y" for n in range(190))]
_BATCH = 20_000


def make_index(home, root, start, end):
    """Ten files a folder, three folders deep, in 200 formats and 30 years."""
    chance, space, analyser = random.Random(start), Workspace(home), Analyser()
    weights = [1 / rank**1.5 for rank in range(1, len(_FORMATS) + 1)]
    for first in range(start, end, _BATCH):
        numbers = range(first, min(first + _BATCH, end))
        for number, format in zip(numbers, chance.choices(_FORMATS, weights, k=len(numbers)), strict=True):
            folder = number // 10
            path = os.path.join(root, f"a{folder % 40}", f"b{folder % 1000}", f"c{folder}", f"f{number % 10}.{format}")
            stamp = Stamp(int(chance.lognormvariate(11, 2.5)), int((time.time() - chance.random() * 1e9) * 1e6), number)
            name_only(analyser, FileResult(path, stamp), State.NAME_ONLY if number % 2 else State.INDEXED, "")
        with space.index.writing() as writer:
            writer.store(analyser.take(), lambda reading, known: True)
    space.index.snapshots.save()
    space.close()


def time_page(home):
    from PySide6.QtCore import QEvent

    from desktop_miner.gui.app import application
    from desktop_miner.gui.session import Session

    app = application()
    session = Session(app, home)
    window = session.window
    window.resize(1280, 720)
    window.show()

    def until(condition):
        while not condition():
            time.sleep(0.001)
            app.processEvents()

    def painted(action):
        def run():
            before = getattr(window.page, "stats", None)
            action()
            until(lambda: window.page.stats is not before)
            app.processEvents()

        return timed(run)

    until(lambda: session.context.monitor.status and window.page and window.page.searcher.settled)
    first = painted(lambda: window.go_to("Reports"))
    page = window.page
    again = statistics.median(painted(page._count) for _ in range(5))
    page.tabs.choose("Folders")
    zoom = painted(lambda: page.view.zoomed.emit(page.stats.folders[0].path))
    session.close(10)
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return [f"{1000 * seconds:.0f} ms" for seconds in (first, again, zoom)]


def make_files(folder):
    """20,000 texts and 200 media files. One text in twenty and one media file in five is a copy."""
    chance = random.Random(0)
    words = [chance.randbytes(3).hex() for _ in range(20_000)]
    for count, every, ending, content in (
        (20_000, 20, "txt", lambda: " ".join(chance.choices(words, k=3 + int(chance.lognormvariate(4.9, 1)))).encode()),
        (200, 5, "mp4", lambda: chance.randbytes(100_000 + int(chance.lognormvariate(14.5, 1)))),
    ):
        data = b""
        for number in range(count):
            data = data if number % every == 1 else content()
            path = folder / f"folder {number % 200}" / f"{number}.{ending}"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)


def time_duplicates(home, folder):
    with Library(home) as library:
        library.index(folder)

    def forget():
        for path in (home / "cache").glob("digests.db*"):
            path.unlink()

    def ours():
        with Library(home) as library:
            return library.reports.duplicates()

    def theirs():
        return subprocess.run(["jdupes", "-rq", folder], stdout=subprocess.PIPE, check=False).stdout

    found = {frozenset(group.paths) for group in ours()}
    peer = None
    if shutil.which("jdupes"):
        listed = {frozenset(group.splitlines()) for group in os.fsdecode(theirs()).split("\n\n") if group.strip()}
        print(f"{len(found):,} groups; jdupes finds {len(listed):,}, of which {len(found & listed):,} are the same.\n")
        peer = median_time(theirs, 3)
    rows = [("jdupes", peer)] if peer else []
    for name, action in (
        ("Library", ours),
        ("Command, with Python's start", lambda: command(home, "duplicates", "--json")),
    ):
        rows.append((f"{name}, first time", statistics.median(forget() or timed(action) for _ in range(3))))
        rows.append((f"{name}, again", median_time(action, 3)))
    with Library(home) as library:
        versions = [timed(lambda: library.reports.duplicates(near=True)) for _ in range(2)]
    print_table(
        ["Identical files", "Seconds", "Speed against jdupes"],
        [(name, f"{seconds:.3f}", f"{peer / seconds:.1f}x" if peer else "") for name, seconds in rows],
    )
    print(f"\nWith versions: {versions[0]:.1f} s the first time, {versions[1]:.1f} s again.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--files", type=int, nargs="*", default=[100_000])
    parser.add_argument("--folder", type=Path)
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as temporary:
        base = Path(temporary).resolve()
        (base / "Files").mkdir()
        with Library(base / "large") as library:
            library.folders.add(base / "Files")
        rows, made = [], 0
        for files in sorted(options.files):
            make_index(base / "large", str(base / "Files"), made, files)
            rows.append((f"{files:,}", *time_page(base / "large")))
            made = files
        print_table(["Files", "Opening the page", "An update", "Zooming into a folder"], rows)
        print()
        if not options.folder:
            make_files(base / "Copies")
        time_duplicates(base / "copies-home", (options.folder or base / "Copies").resolve())


if __name__ == "__main__":
    main()
