"""Clustering beside scikit-learn's KMeans, and the time that a person waits.

python -m tests.benchmarks.clusters [FOLDER] [--home HOME]

FOLDER holds text files, in one subfolder for each true class. Without it, a library of 20 subjects is generated.
HOME is the home of a larger library to time the whole command on.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from sklearn import cluster
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score

from desktop_miner import Library
from desktop_miner.engine.vectors.kmeans import KMeans
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.clusters.scope import gather
from desktop_miner.values.clusters import Recipe, Scope
from tests.benchmarks import corpus
from tests.benchmarks.measure import command_with_memory, median_time, print_table, timed


def compare(library, folder):
    paths = sorted(str(path) for path in folder.rglob("*") if path.is_file())
    truth = [os.path.dirname(path) for path in paths]
    k = len(set(truth))
    texts = (Path(path).read_text(errors="replace") for path in paths)
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2).fit_transform(texts)
    peer = cluster.KMeans(k, n_init=5, random_state=0)
    theirs = timed(lambda: peer.fit(vectors))
    with Workspace(library.home).reading() as index:
        weighted = gather(index, None, Scope(), Recipe()).weighted
    rows = [
        ("scikit-learn KMeans, n_init=5, fit only", normalized_mutual_info_score(truth, peer.labels_), theirs),
        ("kmeans, fit only", None, timed(lambda: KMeans(k).fit(weighted))),
    ]
    library.clusters.find(k)
    for method in ("kmeans", "hac", "hypergraph", "relational"):
        start = time.perf_counter()
        found = library.clusters.find(k, method=method, fresh=True)
        seconds = time.perf_counter() - start
        placed = {path: number for number, each in enumerate(found.clusters) for path in each.paths}
        score = normalized_mutual_info_score(truth, [placed.get(path, -1) for path in paths])
        rows.append((f"{method}, from the index, with labels ({len(found.clusters)} clusters)", score, seconds))
    print_table(
        [f"{len(paths):,} documents, k = {k}", "NMI", "Seconds", "Times as fast"],
        [(name, f"{nmi:.3f}" if nmi else "", f"{took:.2f}", f"{theirs / took:.1f}") for name, nmi, took in rows],
    )
    return " OR ".join(each.terms[0].split()[0] for each in found.clusters[:4] if each.terms)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--home", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "home")) as library:
        folder = (arguments.folder or Path(scratch, "files")).resolve()
        if not arguments.folder:
            corpus.generate(folder, 20 * corpus.FILES_A_FOLDER)
        library.index(folder)
        query = compare(library, folder)
        results = len(library.clusters.find(query=query, limit=200).places)
        chips = median_time(lambda: library.clusters.find(query=query, limit=200))
        home = arguments.home or library.home
        runs = [command_with_memory(home, "clusters", "--json", *extra) for extra in (["--fresh"], ["--fresh"], [])]
        with Library(home) as large:
            files = f"`clusters` on {large.status().files:,} files"
        print()
        names = (f"{files}, first run", f"{files}, afresh", f"{files}, remembered")
        rows = [(name, f"{took:.2f} s", f"{peak:.0f} MB") for name, (took, peak) in zip(names, runs, strict=True)]
        print_table(["Wait", "Time", "Memory"], [(f"{results} search results", f"{1000 * chips:.0f} ms", ""), *rows])


if __name__ == "__main__":
    main()
