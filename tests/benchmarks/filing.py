"""How long learning, suggestions, moves and undo take. No file of the library moves.

python -m tests.benchmarks.filing [FOLDER] [--documents N] [--home HOME]

Without FOLDER, it makes N documents, a hundred a folder. HOME is a home that has indexed FOLDER; it is copied.
"""

import argparse
import os
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

from desktop_miner import Library
from tests.benchmarks import corpus
from tests.benchmarks.measure import percentiles, print_table, timed

FILES = 1000


def suggestions(library):
    folders = [folder for folder in library.filing.destinations() if all(map(Path.is_file, Path(folder).iterdir()))]
    inboxes, files = [], []
    while len(files) < FILES and len(inboxes) < len(folders) // 2:
        inboxes.append(folders[len(inboxes)])
        library.filing.set_inbox(inboxes[-1])
        files += Path(inboxes[-1]).iterdir()
    suggest, began = library.filing.suggest, time.process_time()
    learning = timed(partial(suggest, files[0]))
    yield f"Learning {library.status().files:,} files in {len(folders):,} folders", f"{learning:.1f} s", ""
    yield "The same, in processor time", f"{time.process_time() - began:.1f} s", ""
    with Library(library.home) as restarted:
        loading = timed(partial(restarted.filing.suggest, files[0]))
    yield "First suggestion from the saved model", f"{loading:.2f} s", f"{loading / learning:.3f} x learning"
    yield "One suggestion, median / 95th", percentiles([timed(partial(suggest, path)) for path in files[:100]]), ""
    many = timed(partial(suggest, *inboxes))
    yield f"{len(files):,} suggestions", f"{many:.2f} s", f"{many / learning:.3f} x learning"


def moves(library, base):
    (source := base / "from").mkdir()
    (target := base / "to").mkdir()
    paths = [source / f"{number}.txt" for number in range(FILES)]
    for path in paths:
        path.write_text(path.name)
    bare = timed(lambda: [os.rename(path, target / path.name) for path in paths])
    plan = library.filing.plan([(target / path.name, source) for path in paths])
    for name, action in (("Moving", partial(library.filing.apply, plan)), ("Putting back", library.filing.undo)):
        seconds = timed(action)
        yield f"{name} {FILES:,} files, journalled", f"{seconds:.2f} s", f"{seconds / bare:.1f} x bare renames"


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--documents", type=int, default=10_000)
    parser.add_argument("--home")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "home")) as library:
        if options.home:
            shutil.copytree(options.home, library.home, ignore=shutil.ignore_patterns("cache"))
        else:
            if not options.folder:
                corpus.generate(Path(scratch, "files"), options.documents)
            library.index(options.folder or Path(scratch, "files"))
        print_table(["Step", "Time", "Ratio"], [*suggestions(library), *moves(library, Path(scratch))])


if __name__ == "__main__":
    main()
