"""Search by meaning at scale, with made-up vectors: embedding a million texts would take hours.

python -m tests.benchmarks.meaning HOME      gives every text of a generated home a random vector, and times queries
python -m tests.benchmarks.meaning HOME --extra 900000      also stores vectors of that many texts that are not there

The home needs a model. Afterwards `tests.benchmarks.window` can be run on it.
"""

import argparse
import time
from contextlib import closing

import numpy as np
import psutil

from desktop_miner import Library
from desktop_miner.engine.meaning import embedding, models, switch
from desktop_miner.engine.store.kept import Kept
from desktop_miner.engine.vectors import points
from desktop_miner.engine.workspace import Workspace
from tests.benchmarks.measure import percentiles, print_table
from tests.benchmarks.scale import queries


def make_up_vectors(home, extra):
    chance = np.random.default_rng(0)
    with closing(Workspace(home)) as space:
        switch.turn_on(space)
        model = models.installed(space.home)[-1]
        texts = np.append(embedding.waiting(space, model).texts, np.arange(1, extra + 1))
        with closing(Kept(space.home, model.store)) as kept:
            for keys in np.array_split(texts, len(texts) // 5000 + 1):
                vectors = points.to_bytes(points.unit(chance.standard_normal((len(keys), models.DIMENSIONS), "f")))
                kept.put(zip(keys.tolist(), map(bytes, vectors), strict=True))


def processor_time(action, *arguments, **options):
    start = time.process_time()
    action(*arguments, **options)
    return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home")
    parser.add_argument("--extra", type=int, default=0)
    options = parser.parse_args()
    make_up_vectors(options.home, options.extra)
    with Library(options.home) as library:
        find, rows = library.search.find, [["Loading", f"{processor_time(library.search.warm_up):.2f} s"]]
        for kind in ("Rare word", "Three words", "While typing"):
            times = (processor_time(find, query, typing=kind == "While typing") for query in queries()[kind])
            rows.append([kind, percentiles(times)])
        print_table(["", "Processor time"], [*rows, ["Memory", f"{psutil.Process().memory_info().rss / 1e6:.0f} MB"]])


if __name__ == "__main__":
    main()
