"""Times summary, key phrases, entities and masking on generated reports, or on the documents of a folder.

python -m tests.benchmarks.documents [FOLDER]
"""

import random
import statistics
import sys
import tempfile
import textwrap
from functools import partial
from pathlib import Path

from desktop_miner import Library
from desktop_miner.engine.text import secrets, tagging
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.documents import document_texts
from desktop_miner.features.documents.entities import gazetteer
from tests.benchmarks.measure import median_time, print_table, timed

PAGE = 3000
"""Characters."""
PATTERNS = (
    "The {JJ} {NN} of the {NN} {VBD} a {JJ} {NN} for {JJ} {NNS}, and the {NNS} {VBD} it.",
    "A {NN} {NN} is {JJ} when the {NNS} in the {JJ} {NN} are {JJ}.",
    "We {VBD} the {NN} with {NNS} that {VBD} each {JJ} {NN}.",
    "Dr. {name} {NNP} of the {NNP} Institute {VBD} {number} {NNS} in {city} on 5 March 2024 at 3:30 pm for £{number}.",
)


def report(pages):
    """Sentences of real words in Zipf's proportions; one in ten names a person, a place, a date and an amount."""
    chance, lexicon = random.Random(pages), tagging.lexicon()
    pools = {
        tag: [w for w, its in lexicon.items() if its == tag and w.isalpha()]
        for tag in ("JJ", "NN", "NNS", "VBD", "NNP")
    }
    pools = {tag: chance.sample(words, min(len(words), 3000)) for tag, words in pools.items()}
    pools |= {"name": sorted(gazetteer.GIVEN_NAMES), "city": sorted(gazetteer.CITIES), "number": range(10, 999)}

    class Words(dict):
        def __missing__(self, tag):
            return pools[tag][int(len(pools[tag]) ** chance.random()) - 1]

    text = ""
    while len(text) < pages * PAGE:
        paragraph = " ".join(pattern.format_map(Words()) for pattern in chance.choices(PATTERNS, (3, 3, 3, 1), k=6))
        text += textwrap.fill(paragraph, 90) + "\n\n"
    return text


def jobs(library):
    api = library.documents
    return {"summarize": api.summarize, "keywords": api.keywords, "entities": api.entities}


def generated(base):
    (folder := base / "Reports").mkdir()
    for pages in (20, 200):
        (folder / f"{pages}.txt").write_text(report(pages), encoding="utf-8")
    with Library(base / "home") as library:
        library.index(folder)
        rows = []
        for name, job in jobs(library).items():
            first = timed(partial(job, folder / "20.txt"))
            short, long = (median_time(partial(job, folder / f"{pages}.txt"), 3) for pages in (20, 200))
            rows.append([name, *(f"{1000 * each:.0f} ms" for each in (first, short, long)), f"{long / short:.1f}"])
    print_table(["", "First call, 20 pages", "20 pages", "200 pages", "200 / 20"], rows)
    return [report(200)]


def real(base, folder):
    with Library(base / "home") as library:
        library.index(folder)
        space = Workspace(base / "home")
        texts = {place: document_texts.read(space, place).text for place in library.documents.places(folder)}
        space.close()
        pages = {place: len(text) / PAGE for place, text in texts.items() if 10 <= len(text) / PAGE <= 40}
        if not pages:
            raise SystemExit(f"{folder} has no document of 10 to 40 pages.")
        rows = []
        for name, job in jobs(library).items():
            job(next(iter(pages)))
            times = [1000 * timed(partial(job, place)) * 20 / count for place, count in pages.items()]
            rows.append([name, len(times), f"{statistics.median(times):.0f} ms", f"{max(times):.0f} ms"])
    print_table(["", "Documents", "Median for 20 pages", "Slowest"], rows)
    return list(texts.values())


def masking(texts):
    snippets = [text[start : start + 300] for text in texts for start in range(0, len(text) - 300, 3000)]
    each = statistics.median(median_time(partial(secrets.mask, snippet), 3) for snippet in snippets)
    whole = timed(lambda: list(map(secrets.find, texts)))
    row = [f"{1e6 * each:.1f} µs", f"{sum(map(len, texts)) / whole / 1e6:.0f} million characters a second"]
    print_table(["Masking 300 characters, median", "Looking for secrets"], [row])


def main():
    with tempfile.TemporaryDirectory() as base:
        texts = real(Path(base), sys.argv[1]) if sys.argv[1:] else generated(Path(base))
        print()
        masking(texts)


if __name__ == "__main__":
    main()
