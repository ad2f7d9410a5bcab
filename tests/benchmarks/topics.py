"""PLSA beside scikit-learn's LatentDirichletAllocation, pattern mining by length, and the profile methods.

python -m tests.benchmarks.topics [FOLDER] [--only plsa|patterns|profiles]

FOLDER has a subfolder for each subject, such as the newsgroups. Without it, a small library is generated.
"""

import argparse
import random
import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import mean
from typing import get_args

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation

from desktop_miner import Library
from desktop_miner.engine import corpus
from desktop_miner.engine.workspace import Workspace
from desktop_miner.features.profiles.patterns import closed_patterns
from desktop_miner.features.topics import topic_model as topics
from desktop_miner.values.profiles import Method
from tests.benchmarks.corpus import generate
from tests.benchmarks.measure import print_table

TOPICS = 20


def cpu_time(action):
    start = time.process_time()
    result = action()
    return time.process_time() - start, result


def peak_megabytes(action):
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def npmi(counts, words_by_topic):
    """The mean over each topic's ten first words' pairs, by documents (Bouma 2009). Never together is -1."""
    held, scores = counts.sign().tocsc(), []
    for chances in words_by_topic:
        columns = held[:, np.argsort(-chances)[:10]]
        joint = (columns.T @ columns).toarray() / counts.shape[0]
        both, apart = (table[np.triu_indices(10, 1)] for table in (joint, np.outer(joint.diagonal(), joint.diagonal())))
        some = np.clip(both, 1e-12, 1 - 1e-6)
        scores.append(np.where(both > 0, np.log(some / apart) / -np.log(some), -1).mean())
    return float(np.mean(scores))


def plsa(library):
    space = Workspace(library.home)
    with space.reading() as index:
        counts = corpus.meaningful_table(index, np.flatnonzero(corpus.within(index, None)), 2).counts
    space.close()
    counts = counts[np.flatnonzero(np.diff(counts.indptr))]

    def fit(rows):
        return topics.model_for(rows, TOPICS).fit(topics.damped(rows))

    ours, model = cpu_time(lambda: fit(counts))
    theirs, lda = cpu_time(lambda: LatentDirichletAllocation(TOPICS, random_state=0).fit(counts))
    print_table(
        [f"{TOPICS} topics, {counts.shape[0]:,} documents", "CPU s", "Speed", "NPMI"],
        [
            ["PLSA", f"{ours:.1f}", f"{theirs / ours:.1f}x", f"{npmi(counts, model.words_.T):.3f}"],
            ["LatentDirichletAllocation", f"{theirs:.1f}", "1x", f"{npmi(counts, lda.components_):.3f}"],
        ],
    )
    parts = [counts[::step] for step in (4, 2, 1)]
    peaks = [peak_megabytes(lambda part=part: fit(part)) for part in parts]
    print()
    print_table(
        ["Non-zero counts", "Peak MB", "Bytes a count"],
        [
            [f"{part.nnz:,}", f"{peak:.0f}", f"{peak * 1e6 / part.nnz:.0f}"]
            for part, peak in zip(parts, peaks, strict=True)
        ],
    )


def patterns(_library):
    """Five paragraphs a page. Shuffles of the same few terms have the most patterns that a text can have."""
    chance, rows = np.random.default_rng(0), []
    for name, paragraph in (("Prose", lambda: chance.zipf(1.2, 60)), ("Worst case", lambda: chance.permutation(60))):
        for pages in (50, 500):
            text = [paragraph().tolist() for _ in range(5 * pages)]
            seconds, found = cpu_time(lambda text=text: closed_patterns(text))
            peak = peak_megabytes(lambda text=text: closed_patterns(text))
            rows.append([name, pages, f"{len(found):,}", f"{seconds:.2f}", f"{peak:.0f}"])
    print_table(["Pattern mining", "Pages", "Closed patterns", "CPU s", "Peak MB"], rows)


def profiles(library):
    """Ten liked and twenty unliked examples for each of eight subjects; R-precision over the other files."""
    files = sorted(path for path in Path(library.folders.paths()[0]).rglob("*") if path.is_file())
    files = [path for path in files if path.read_bytes().strip()]
    random.Random(0).shuffle(files)
    scores = {method: [] for method in get_args(Method)}
    for subject in sorted({path.parent for path in files})[:8]:
        members = [str(path) for path in files if path.parent == subject]
        library.profiles.learn("trial", members[:10], [path for path in files if path.parent != subject][:20])
        wanted = set(members[10:])
        for method, found in scores.items():
            hits = library.profiles.rank("trial", limit=len(wanted), method=method).hits
            found.append(len(wanted & {hit.path for hit in hits}) / len(wanted))
    print_table(["R-precision", *scores], [["", *(f"{mean(found):.3f}" for found in scores.values())]])


def main():
    parts = {part.__name__: part for part in (plsa, patterns, profiles)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "home")) as library:
        if options.only != "patterns":
            if not options.folder:
                generate(Path(scratch, "files"), 2000)
            library.index(options.folder or Path(scratch, "files"))
        for name in [options.only] if options.only else parts:
            parts[name](library)
            print()


if __name__ == "__main__":
    main()
