"""The watcher: time from a save to a hit, cost when idle, and the index's size under many edits.

python -m tests.benchmarks.watcher [EDITS]
"""

import random
import sys
import tempfile
import time
from pathlib import Path

import psutil

from desktop_miner import Library
from tests.benchmarks.corpus import generate, word
from tests.benchmarks.measure import megabytes, percentiles, print_table, start, timed
from tests.shelf import wait_until

FILES = 5000
IDLE_SECONDS = 30


def main():
    edits, chance = int(sys.argv[1]) if sys.argv[1:] else 10_000, random.Random(0)
    with tempfile.TemporaryDirectory() as name, Library(Path(name, "home")) as library:
        generate(Path(name, "files"), FILES)
        library.index(Path(name, "files"))
        library.close()
        paths, fresh_size = sorted(Path(name, "files").rglob("*.txt")), megabytes(library.home)

        def save(chosen):
            """Swaps ten words of each, one for a word never seen. Returns the seconds until all are found."""
            mark = f"edit{chance.getrandbits(48):x}"
            for path in chosen:
                new = [word(chance.randrange(200, 9000)) for _ in range(8)] + [f"new{chance.getrandbits(32):x}", mark]
                path.write_text(" ".join(path.read_text().split()[10:] + new))
            return timed(lambda: wait_until(lambda: library.search.find(f'"{mark}"', limit=0).total == len(chosen)))

        def rest():
            """Until the workers have gone home."""
            time.sleep(2)
            # What stays is Python's resource tracker.
            wait_until(lambda: len(process.children()) <= 1, 300)
            time.sleep(2)

        watcher = start(library.home, "watch")
        try:
            process = psutil.Process(watcher.pid)
            wait_until(lambda: library.background.activity().watching)
            rest()
            first = save(paths[:1])
            saves = [save([path]) for path in paths[1:21]]
            again = save(paths[20:21])
            sizes = []
            for _ in range(edits // 100):
                save(chance.sample(paths, 100))
                sizes.append(megabytes(library.home))
            library.close()
            rest()
            before = sum(process.cpu_times()[:2])
            time.sleep(IDLE_SECONDS)
            idle, memory = (sum(process.cpu_times()[:2]) - before) / IDLE_SECONDS, process.memory_info().rss / 1e6
        finally:
            watcher.terminate()
            quitting = timed(watcher.wait)
        rows = [
            ("Save to hit, workers asleep", f"{first:.2f} s"),
            ("Save to hit, p50 / p95", percentiles(saves)),
            ("Save to hit, the same file again at once", f"{again:.2f} s"),
            ("Idle CPU", f"{100 * idle:.2f}% of a core"),
            ("Idle memory, after the edits", f"{memory:.0f} MB"),
            ("Quit", f"{quitting:.2f} s"),
            (f"Home of {FILES:,} files, fresh", f"{fresh_size:.1f} MB"),
            (f"After {edits:,} edits (most on the way)", f"{megabytes(library.home):.1f} MB ({max(sizes):.1f} MB)"),
        ]
    print_table(["", "Measured"], rows)


if __name__ == "__main__":
    main()
