"""After any sequence of changes, scans and restarts, the library answers as a fresh index of the same tree does."""

import os
import shutil
import tempfile
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from desktop_miner import Library
from desktop_miner.engine.indexing.indexer import Indexer
from desktop_miner.engine.store import purge, snapshots
from desktop_miner.engine.workspace import Workspace
from tests.shelf import LONG_AGO, Shelf, mailbox

WORDS = ["almond", "birches", "birch", "cedar", "the", "und", "nicht", "wir", "Häuser", "東京"]
FOLDERS = st.sampled_from(["", "Red", "Red/Deep", "Blue", ".hidden"])
PATHS = st.builds(os.path.join, FOLDERS, st.sampled_from(["one.txt", "two.txt", "cedar.md", "box.mbox"]))
TEXTS = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)
QUERIES = [*WORDS, "", "red", "deep one", '"birch cedar"', "bir*", "ext:md", "haus -almond", "name:two", "title:note"]
QUERIES += ["date:2020", "birch date:>2020"]


def answers(library):
    found = {}
    for query in QUERIES:
        for ranker in ("best", "cosine", "bm25"):
            results = library.search.find(query, ranker=ranker, limit=1000)
            hits = {(frozenset([hit.path, *hit.copies]), hit.member): round(hit.score, 4) for hit in results.hits}
            found[query, ranker] = (results.total, hits)
    return found, library.status()


class Tree(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.shelf, self.clock, self.touched = Shelf(tempfile.mkdtemp()), LONG_AGO, set()
        self.touched.add(self.shelf.write("anchor.bin", b"\0"))
        self.shelf.library.folders.add(self.shelf.root)
        # So that even these few files go through saved snapshots, and through their merging.
        self.small_snapshots = mock.patch.multiple(snapshots, _WORTH_SAVING=90, _LARGEST=400)
        self.small_snapshots.start()
        self.open()

    def open(self):
        self.space = Workspace(self.shelf.home)
        self.indexer = Indexer(self.space.index, self.space.settings, lambda progress: None)

    def existing(self):
        return sorted(path for path in self.shelf.root.rglob("*") if path.name != "anchor.bin")

    @rule(name=PATHS, text=TEXTS)
    def write(self, name, text):
        self.clock += 20 * 86_400
        if name.endswith(".mbox"):
            path = self.shelf.root / name
            text = (path.read_text("utf-8") if path.exists() else "") + mailbox([text])
        self.touched.add(self.shelf.write(name, text, self.clock))

    @precondition(existing)
    @rule(data=st.data(), name=PATHS, folder=st.sampled_from(["Red", "Blue", "Green", ".hidden"]))
    def rename(self, data, name, folder):
        source = data.draw(st.sampled_from(self.existing()))
        target = self.shelf.root / (folder if source.is_dir() else name)
        if not target.is_dir():
            target.parent.mkdir(parents=True, exist_ok=True)
            source.replace(target)
            self.touched |= {source, target}

    @precondition(existing)
    @rule(data=st.data())
    def delete(self, data):
        path = data.draw(st.sampled_from(self.existing()))
        shutil.rmtree(path) if path.is_dir() else path.unlink()
        self.touched.add(path)

    @rule(everything=st.booleans())
    def scan(self, everything):
        self.indexer.scan(None if everything else map(str, self.touched))
        self.touched = set()
        while self.indexer.busy:
            self.indexer.step(0.1)
        self.space.index.snapshots.save()
        self.shelf.found("almond")

    @rule(purging=st.booleans())
    def restart(self, purging):
        if purging:
            purge.purge(self.space.index)
        self.indexer.rest()
        self.space.close()
        self.open()

    def teardown(self):
        try:
            self.scan(everything=False)
            assert self.shelf.faults() == []
            with Library(self.shelf.base / "fresh") as fresh:
                fresh.index(self.shelf.root)
                assert answers(self.shelf.library) == answers(fresh)
        finally:
            self.indexer.rest()
            self.small_snapshots.stop()
            shutil.rmtree(self.shelf.base, ignore_errors=True)


TestTree = Tree.TestCase
TestTree.settings = settings(max_examples=int(os.environ.get("HISTORIES", 10)), stateful_step_count=40)
