"""The end of a run gives the same results with the workers' help as without."""

import os
from contextlib import closing

import pytest

from desktop_miner.engine.indexing import indexer
from desktop_miner.engine.indexing.finishing import Finisher
from desktop_miner.engine.indexing.pool import Pool
from desktop_miner.engine.indexing.worker import Limits
from desktop_miner.features.facts import facts_pass
from desktop_miner.features.indexing import api


def bills(count):
    return {
        f"{number}.txt": f"Quillmere Water Ltd\nInvoice\nDate: 14/03/2024\n\nTotal £{number + 1}.20\n"
        + " ".join(f"meter{reading}" for reading in range(number, number + 700))
        for number in range(count)
    }


def process_of(part):
    return part, os.getpid()


def dies_in_a_worker(part):
    number, parent = part
    if number == 1 and os.getpid() != parent:
        os._exit(3)
    return number


@pytest.fixture
def finisher(shelf):
    shelf.fill({"a.txt": "heron"})
    space = shelf.library._space
    with closing(Pool(space.home, Limits())) as pool:
        yield Finisher(space.index, pool, True, lambda progress: None)


@pytest.mark.parametrize("worth_workers", [1, 1000])
def test_a_run_ends_with_facts_snapshots_and_recurring_text(shelf, monkeypatch, worth_workers):
    monkeypatch.setattr(indexer, "_WORTH_WORKERS", worth_workers)
    shelf.fill(bills(60))
    found = shelf.library.facts.of(*(shelf.root / name for name in bills(60)))
    assert [one.total.amount for one in found] == [f"{number + 1}.20" for number in range(60)]
    space = shelf.library._space
    assert not facts_pass.is_due(space)
    assert list(space.home.snapshots.iterdir())
    assert space.home.recurring.exists()


def test_facts_that_a_run_leaves_are_read_by_the_next(shelf, monkeypatch):
    monkeypatch.setattr(indexer, "_WORTH_WORKERS", 1)
    monkeypatch.setattr(api, "_FACTS_AT_ONCE", 55)
    shelf.fill(bills(60))
    space = shelf.library._space
    for expected in (55, 60):
        with space.reading() as index:
            assert len(index.facts.papers(100)) == expected
        shelf.library.index()


def test_parts_come_back_in_order_and_a_single_one_stays_here(finisher):
    parts, processes = zip(*finisher.map(process_of, range(30)), strict=True)
    assert parts == tuple(range(30)) and os.getpid() not in processes
    assert list(finisher.map(process_of, [7])) == [(7, os.getpid())]


def test_what_a_worker_fails_at_is_done_here(finisher):
    assert list(finisher.map(dies_in_a_worker, [(number, os.getpid()) for number in range(4)])) == [0, 1, 2, 3]
