"""Desktop Miner beside Recoll on any folder: indexing, disk space, and queries with snippets.

python -m tests.benchmarks.recoll FOLDER [--whoosh] [--tantivy]

Needs Debian's recollcmd, python3-recoll, python3-lxml, poppler-utils and antiword. For tantivy,
pip install ".[benchmarks]".
"""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import psutil

from desktop_miner import Library
from tests.benchmarks.measure import command, command_with_memory, median_time, megabytes, print_table, timed

QUERIES = 300
_ASK_RECOLL = """
import sys
from recoll import recoll
database = recoll.connect(confdir=sys.argv[1])
for line in open(sys.argv[2]):
    query = database.query()
    count = query.execute(line.strip())
    abstracts = [query.makedocabstract(query.fetchone()) for _ in range(min(count, 20))]
"""


def sample_queries(library):
    """One to three words from each of some documents."""
    chance, queries = random.Random(7), []
    places = [hit.place for hit in library.search.find("", limit=3000, sort="name").hits]
    for place in chance.choices(places, k=20 * QUERIES):
        words = re.findall(r"\b[a-z]{4,}\b", library.search.preview(place, part=0).text)
        if len(words) > 20:
            queries.append(" ".join(chance.sample(words, chance.randint(1, 3))))
        if len(queries) == QUERIES:
            break
    return queries


def run_recoll(folder, scratch, listing):
    """Seconds to index, megabytes, and seconds for the queries."""
    config, system = scratch / "recoll", {**os.environ, "PATH": "/usr/bin:/bin"}
    config.mkdir()
    (config / "recoll.conf").write_text(f'topdirs="{folder}"\nnoaspell=1\n')

    def run(*arguments):
        return timed(lambda: subprocess.run(arguments, env=system, check=True, capture_output=True))

    return run("recollindex", "-c", config), megabytes(config), run("python3", "-c", _ASK_RECOLL, config, listing)


def extracted_texts(library):
    """Whoosh and tantivy are handed these, so their times leave out the scan and the readers."""
    texts = []
    for hit in library.search.find("", limit=10**9).hits:
        parts = library.search.preview(hit.place, part=0).parts
        texts.append("".join(library.search.preview(hit.place, part=part).text for part in range(parts)))
    return texts


def run_tantivy(texts, scratch, queries):
    """Compiled code on all cores, with stems, positions and stored text: the limit to approach."""
    import tantivy

    (scratch / "tantivy").mkdir()
    schema = tantivy.SchemaBuilder().add_text_field("text", stored=True, tokenizer_name="en_stem").build()
    made = tantivy.Index(schema, str(scratch / "tantivy"))

    def fill():
        writer = made.writer()
        for text in texts:
            writer.add_document(tantivy.Document(text=text))
        writer.commit()
        writer.wait_merging_threads()

    def ask():
        made.reload()
        searcher, snippets = made.searcher(), []
        for query in (made.parse_query(typed, ["text"]) for typed in queries):
            snippet_of = tantivy.SnippetGenerator.create(searcher, query, schema, "text").snippet_from_doc
            snippets += [snippet_of(searcher.doc(address)) for _, address in searcher.search(query, 20).hits]
        return snippets

    return timed(fill), megabytes(scratch / "tantivy"), timed(ask)


def run_whoosh(texts, scratch, queries):
    from whoosh import analysis, fields, index, qparser

    (scratch / "whoosh").mkdir()
    schema = fields.Schema(text=fields.TEXT(analysis.StemmingAnalyzer(), stored=True))
    made = index.create_in(scratch / "whoosh", schema)

    def fill():
        with made.writer(limitmb=256) as writer:
            for text in texts:
                writer.add_document(text=text)

    def ask():
        parser = qparser.QueryParser("text", schema, group=qparser.OrGroup)
        with made.searcher() as searcher:
            return [
                hit.highlights("text") for query in queries for hit in searcher.search(parser.parse(query), limit=20)
            ]

    return timed(fill), megabytes(scratch / "whoosh"), timed(ask)


def on_one_core(action):
    cores = psutil.Process().cpu_affinity()
    psutil.Process().cpu_affinity(cores[:1])
    try:
        return timed(action)
    finally:
        psutil.Process().cpu_affinity(cores)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=lambda path: Path(path).resolve())
    parser.add_argument("--whoosh", action="store_true", help="add Whoosh's own index as a column")
    parser.add_argument("--tantivy", action="store_true", help="add tantivy as a column")
    options = parser.parse_args()
    # Read once, so that nobody meets a cold disk cache.
    sizes = [len(path.read_bytes()) for path in options.folder.rglob("*") if path.is_file()]
    with tempfile.TemporaryDirectory() as name:
        scratch, home, listing = Path(name), Path(name, "home"), Path(name, "queries.txt")
        seconds, memory = command_with_memory(home, "index", options.folder, "--json")
        size = megabytes(home)
        with Library(home) as library:
            listing.write_text("\n".join(queries := sample_queries(library)))
            ask = partial(command, home, "search", "--from", listing, "--json")
            columns = {"Desktop Miner": (seconds, size, timed(ask), on_one_core(ask))}
            columns["Recoll"] = run_recoll(options.folder, scratch, listing)
            texts = extracted_texts(library) if options.whoosh or options.tantivy else []
            if options.whoosh:
                columns["Whoosh"] = run_whoosh(texts, scratch, queries)
            if options.tantivy:
                columns["tantivy"] = run_tantivy(texts, scratch, queries)
        cold = median_time(lambda: command(home, "search", queries[0]), 9)
    imports = median_time(lambda: subprocess.run([sys.executable, "-c", "import numpy, scipy.sparse"], check=True), 9)
    print(f"{len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB\n")
    # The others use one core for queries anyway.
    columns = {name: (*figures[:3], figures[-1]) for name, figures in columns.items()}
    labels = [("Index, s", 1), ("On disk, MB", 0), (f"{len(queries)} queries, s", 2), ("The same on one core", 2)]
    rows = [
        [
            label,
            *(f"{figures[row]:.{digits}f}" for figures in columns.values()),
            f"{columns['Recoll'][row] / columns['Desktop Miner'][row]:.1f}x",
        ]
        for row, (label, digits) in enumerate(labels)
    ]
    print_table(["", *columns, "Recoll / ours"], rows)
    print(f"\nLargest process while indexing: {memory:.0f} MB")
    print(f"Cold search: {cold:.2f} s, {cold / imports:.2f}x importing NumPy and SciPy")


if __name__ == "__main__":
    main()
