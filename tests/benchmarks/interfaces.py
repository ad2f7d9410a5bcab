"""Every feature through the Python API and as a command, on a small and a large generated library.

python -m tests.benchmarks.interfaces FOLDER [SIZE...]

FOLDER is as for the scale benchmark. The command runs last, when what the app keeps on disk is there.
"""

import argparse
import shutil
from pathlib import Path

from desktop_miner import Library
from tests.benchmarks.corpus import generate, word
from tests.benchmarks.measure import command, print_table, timed


def features(library, files):
    """Each one's name, call and command."""
    one, other, *_ = sorted(next(files.rglob("*.txt")).parent.iterdir())
    search, documents, query = library.search, library.documents, f"{word(400)} {word(3000)}"
    library.profiles.learn("Interest", [one, other])
    return [
        ("`index`, nothing changed", library.index, ["index"]),
        ("`status`", library.status, ["status"]),
        ("`search`", lambda: search.find(query), ["search", query]),
        ("`similar`", lambda: search.similar(one), ["similar", one]),
        ("`suggest`, one file", lambda: library.filing.suggest(one), ["suggest", one]),
        ("`clusters --fresh`", lambda: library.clusters.find(fresh=True), ["clusters", "--fresh"]),
        ("`stats`", library.reports.stats, ["stats"]),
        ("`duplicates`", library.reports.duplicates, ["duplicates"]),
        ("`duplicates --near`", lambda: library.reports.duplicates(near=True), ["duplicates", "--near"]),
        ("`summarize`", lambda: documents.summarize(one), ["summarize", one]),
        ("`keywords`", lambda: documents.keywords(one), ["keywords", one]),
        ("`entities`", lambda: documents.entities(one), ["entities", one]),
        ("`sensitive`", documents.sensitive.files, ["sensitive"]),
        ("`topics`", library.topics.find, ["topics"]),
        ("`profile rank`", lambda: library.profiles.rank("Interest"), ["profile", "rank", "Interest"]),
    ]


def measure(folder, size):
    files, home, figures = folder / f"files-{size}", folder / f"interfaces-{size}", {}
    generate(files, size)
    shutil.rmtree(home, ignore_errors=True)
    with Library(home) as library:
        library.index(files)
        for name, call, arguments in features(library, files):
            figures[name] = [timed(call), timed(call), timed(lambda: command(home, *arguments, "--json"))]  # noqa: B023
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sizes", type=int, nargs="*", default=[100, 100_000])
    options = parser.parse_args()
    columns = [measure(options.folder, size) for size in options.sizes]
    print_table(
        ["Milliseconds", *(f"{size:,}: {way}" for size in options.sizes for way in ("first call", "again", "command"))],
        [[name, *(f"{1000 * each:,.0f}" for column in columns for each in column[name])] for name in columns[0]],
    )


if __name__ == "__main__":
    main()
