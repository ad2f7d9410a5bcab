"""Every feature through the Python API, as a command and in the window, on a small and a large generated library.

python -m tests.benchmarks.interfaces FOLDER [SIZE...] [--only WORDS]

FOLDER is as for the scale benchmark. A library has SIZE texts, a twentieth as many papers (at least 60) and a 200th as
many photos (at least 20). The API's first call makes what the app keeps on disk, so the command and the window find
that. Each time in the window is that of a first click in a new process.
"""

import argparse
import os
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

from desktop_miner import Library
from desktop_miner.features.actions.api import Actions
from desktop_miner.features.tags.api import Tags
from desktop_miner.values.reports import Selection
from tests.benchmarks import corpus, papers
from tests.benchmarks.clicks import time_clicks
from tests.benchmarks.measure import command, print_table, timed


class Feature(NamedTuple):
    name: str
    call: Callable | None
    command: Sequence = ()
    clicks: Sequence = ()
    before: Callable = lambda: None
    after: Callable = lambda: None


def finding(library, text):
    search, words, plain = library.search, f"{corpus.word(400)} {corpus.word(3000)}", "water invoices from last year"
    photos, similar = [hit.place for hit in search.find("kind:picture").hits], [select(text), ("preview", "Similar")]
    return [
        Feature("`--help`", None, ["--help"]),
        Feature("`index`, nothing changed", library.index, ["index"]),
        Feature("`status`", library.status, ["status"], [("go_to", "Library")]),
        Feature("`search`", lambda: search.find(words), ["search", words], [("search", words)]),
        Feature("`search`, in plain words", lambda: search.find(plain), ["search", plain], [("search", plain)]),
        Feature("Quick search", None, (), [("quick_search", words)]),
        Feature("`similar`", lambda: search.similar(text), ["similar", text], similar),
        Feature(
            "Thumbnails of 20 photos, or of the grid",
            lambda: list(map(library.thumbnails.of, photos)),
            clicks=[("browse", "kind:picture")],
        ),
    ]


def reading(library, text, paper):
    documents, folder = library.documents, paper.parent
    summary, details = [select(text), ("preview", "Summary")], [select(paper), ("preview", "Details")]
    return [
        Feature("`summarize`", lambda: documents.summarize(text), ["summarize", text], summary),
        Feature("`keywords`", lambda: documents.keywords(text), ["keywords", text]),
        Feature("`entities`", lambda: documents.entities(paper), ["entities", paper]),
        Feature(
            "`facts`, one paper; its Details, with a suggested folder",
            lambda: library.facts.of(paper),
            ["facts", paper],
            details,
        ),
        Feature("`facts`, all papers", lambda: library.facts.of(folder.parent), ["facts", folder.parent]),
        Feature("`sensitive`", documents.sensitive.files, ["sensitive"], [("go_to", "Library", "Sensitive")]),
    ]


def filing(library, text, inbox):
    api, rule, organize = library.filing, "type:invoice", ("go_to", "Organize")
    typed = [organize, ("tab", "Auto-filing and rules"), ("type_rule", rule)]
    return [
        Feature("`suggest`, one file", lambda: api.suggest(text), ["suggest", text]),
        Feature("`organize`, 30 papers", lambda: api.organize(inbox), ["organize", inbox], [organize]),
        Feature("`rules --try`", lambda: api.try_rule(rule, inbox), ["rules", "--try", "--add", rule, inbox], typed),
    ]


def mining(library, paper):
    reports, page, query = library.reports, ("go_to", "Reports"), "type:invoice"
    duplicates, near = [page, ("tab", "Duplicates")], ["duplicates", "--near"]
    photos, clusters = paper.parents[2] / "Photos", library.clusters
    return [
        Feature("`stats`", reports.stats, ["stats"], [page]),
        Feature("Spending", reports.spending, ["stats", "--by", "spent"], [page, ("tab", "Spending")]),
        Feature("Due soon", lambda: reports.spending().due, ["stats", "--by", "due"], [page, ("tab", "Due soon")]),
        Feature("`duplicates`", reports.duplicates, ["duplicates"], duplicates),
        Feature(
            "`duplicates --near`, the photos",
            lambda: reports.duplicates(Selection(under=str(photos)), near=True),
            [*near, "--under", photos],
        ),
        Feature(
            "`duplicates --near`",
            lambda: reports.duplicates(near=True),
            near,
            [*duplicates, ("click", "Include versions")],
        ),
        Feature(
            "`clusters --fresh`",
            lambda: clusters.find(fresh=True),
            ["clusters", "--fresh"],
            [("go_to", "Clusters"), ("start_over",)],
        ),
        Feature("`clusters`, as kept", clusters.find, ["clusters"], [("go_to", "Clusters")]),
        Feature("`clusters --query`", lambda: clusters.find(query=query), ["clusters", "--query", query]),
        Feature("`topics`", library.topics.find, ["topics"], [("go_to", "Topics")]),
        Feature("`profile rank`", lambda: library.profiles.rank("Interest"), ["profile", "rank", "Interest"]),
    ]


def acting(library, folder, out):
    """Each is undone, so all find the same library."""
    actions, files, query = library.actions, sorted(folder.iterdir()), "type:invoice"
    moved, invoices = folder.with_name("Moved"), library.search.places(query)

    def action(name, feature, method, arguments, typed, **options):
        def call():
            method(getattr(library, feature), *arguments, **options)

        return Feature(name, call, typed, [("act", feature, method, arguments, options)], after=actions.undo)

    def export(name, to):
        return action(name, "actions", Actions.export, (invoices, to), ["export", query, "--to", to])

    move = action("`move`, 100 files", "actions", Actions.move, (files, moved), ["move", *files, "--to", moved])
    tag = ["tag", *files, "--add", "tax", "--note", "Paid"]
    return [
        action("`tag`, 100 files, with a note", "tags", Tags.change, (files,), tag, add=["tax"], note="Paid"),
        action("`copy`, 100 files", "actions", Actions.copy, (files, moved), ["copy", *files, "--to", moved]),
        move,
        Feature("`undo` of that", actions.undo, ["undo"], before=move.call),
        export("`export`, the invoices as a table", out / "invoices.csv"),
        export("`export`, as a zip that is then indexed", out / "invoices.zip"),
    ]


def select(path):
    return "search", f'name:"{path.stem}" in:"{path.parent}"'


def in_window(home, steps):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(time_clicks, home, steps).result()


def times(feature, home):
    json = ["--json"] * bool(feature.call)
    by_command = feature.command and (lambda: timed(lambda: command(home, *feature.command, *json)))
    by_call = feature.call and (lambda: timed(feature.call))
    for way in (by_call, by_call, by_command, feature.clicks and (lambda: in_window(home, feature.clicks))):
        if way:
            feature.before()
            seconds = way()
            feature.after()
        yield f"{1000 * seconds:,.0f}" if way else "–"


def measure(folder, size, only):
    texts, filed, home = (folder / f"{name}-{size}" for name in ("files", "papers", "interfaces"))
    corpus.generate(texts, size)
    if not filed.exists():
        papers.generate(filed, max(60, size // 20), max(20, size // 200), 30)
    shutil.rmtree(home, ignore_errors=True)
    own = filed / "Notes"
    shutil.rmtree(own, ignore_errors=True)
    text, paper = min(min(min(texts.iterdir()).iterdir()).iterdir()), min(filed.glob("Papers/*/*.pdf"))
    shutil.copytree(text.parent, own / "Old")
    with Library(home) as library:
        library.background.set_ocr(False)
        library.index(texts, filed)
        library.filing.set_inbox(filed / "Inbox")
        library.profiles.learn("Interest", sorted(text.parent.iterdir())[:2])
        features = [
            *finding(library, text),
            # First, because the preview's Details also suggest a folder, and would learn the folders untimed.
            *filing(library, text, filed / "Inbox"),
            *reading(library, text, paper),
            *mining(library, paper),
            *acting(library, own / "Old", own),
        ]
        return {one.name: " / ".join(times(one, home)) for one in features if only in one.name}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("sizes", type=int, nargs="*", default=[100, 100_000])
    parser.add_argument("--only", default="", help="the features with this in their name")
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.setdefault("QT_LOGGING_RULES", "*.warning=false")
    # Undo may use the trash, which on Linux is then not the user's.
    os.environ["XDG_DATA_HOME"] = str(options.folder / "data")
    columns = [measure(options.folder, size, options.only) for size in options.sizes]
    print_table(
        ["Milliseconds: first call / second / command / window", *(f"{size:,} texts" for size in options.sizes)],
        [[name, *(column[name] for column in columns)] for name in columns[0]],
    )


if __name__ == "__main__":
    main()
