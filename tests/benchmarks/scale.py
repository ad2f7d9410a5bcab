"""Indexing, re-scans and queries on generated libraries of growing size.

python -m tests.benchmarks.scale FOLDER [SIZE...]

FOLDER keeps the files and the homes, for the other benchmarks. A million files take 7 GB there.
"""

import argparse
import random
import shutil
import subprocess
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import psutil

from desktop_miner import Library
from tests.benchmarks.corpus import generate, word
from tests.benchmarks.measure import (
    command,
    command_with_memory,
    median_time,
    megabytes,
    percentiles,
    print_table,
    timed,
)


def queries():
    chance = random.Random(3)

    def rare():
        return word(chance.randrange(20_000, 200_000))

    def usual():
        return word(chance.randrange(400, 8000))

    def common():
        return word(chance.randrange(130, 400))

    kinds = {
        "Rare word": rare,
        "Common word": common,
        "Three words": lambda: f"{common()} {usual()} {usual()}",
        "Ten words": lambda: " ".join([common(), common(), "of the", *(usual() for _ in range(6))]),
        "Phrase": lambda: f'"{usual()} {usual()}"',
        "Phrase of common words": lambda: f'"{chance.choice(["of the", "in a", common() + " and"])}"',
        "Prefix": lambda: usual()[:4] + "*",
        "Two-letter prefix": lambda: usual()[:2] + "*",
        "While typing": lambda: f"{usual()} {usual()[: chance.randint(2, 5)]}",
        "Word and filters": lambda: f"{usual()} ext:md modified:>{chance.randint(2018, 2024)}",
        "Folder filter": lambda: f"{common()} folder:{word(500)}",
        "Misspelt word": lambda: usual() + "qq",
    }
    return {kind: [make() for _ in range(40)] for kind, make in kinds.items()}


def time_queries(home):
    """In a process of its own, so that its memory is the searches' alone."""
    with Library(home) as library:
        search = library.search
        search.find("warm")
        figures = {
            kind: percentiles(timed(lambda: search.find(query, typing=kind == "While typing")) for query in listed)  # noqa: B023
            for kind, listed in queries().items()
        }
        figures["Chips"] = percentiles(timed(lambda: search.facets(query)) for query in queries()["Common word"])  # noqa: B023
        memory = psutil.Process().memory_info()
        return figures | {
            "Private memory after all queries": f"{(memory.rss - getattr(memory, 'shared', 0)) / 1e6:.0f} MB"
        }


def measure(folder, size):
    files, home = folder / f"files-{size}", folder / f"home-{size}"
    generate(files, size)
    shutil.rmtree(home, ignore_errors=True)
    seconds, memory = command_with_memory(home, "index", files, "--json")

    def run(*arguments):
        return median_time(lambda: subprocess.run(arguments, stdout=subprocess.DEVNULL, check=False), 3)

    rescan, find = median_time(lambda: command(home, "index", "--json"), 3), run("find", files, "-printf", "%s %T@")
    figures = {
        "Index": f"{seconds:.1f} s, {1000 * seconds / size:.2f} ms a file",
        "Largest process": f"{memory:.0f} MB",
        "On disk": f"{megabytes(home):.0f} MB",
        "Re-scan, nothing changed": f"{rescan:.2f} s, {rescan / find:.1f}x find",
        "Command, start to result": f"{median_time(lambda: command(home, 'search', word(3000))):.2f} s",
        "ripgrep, one word": f"{run('rg', '-lwi', word(3000), files):.2f} s" if shutil.which("rg") else "not installed",
    }
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return figures | pool.submit(time_queries, home).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("sizes", type=int, nargs="*", default=[10_000, 100_000, 1_000_000])
    options = parser.parse_args()
    columns = [measure(options.folder, size) for size in options.sizes]
    rows = [[label, *(column[label] for column in columns)] for label in columns[0]]
    print_table(["", *(f"{size:,}" for size in options.sizes)], rows)


if __name__ == "__main__":
    main()
