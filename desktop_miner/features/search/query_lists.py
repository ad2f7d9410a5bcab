"""A long list of queries, shared out among the cores."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.search.request import Request
from desktop_miner.features.search.searches import Searches
from desktop_miner.model import Results
from desktop_miner.system import memory, processes
from desktop_miner.system.children import Child, Link

_START = 60
"""This many queries take as long as a process takes to start."""


def find_all(searches: Searches, home: Path, requests: Sequence[Request]) -> Iterator[Results]:
    """In order. This process answers the first ones."""
    # The other rankers would each load a model.
    light = all(request.ranker not in ("lsi", "meaning") for request in requests)
    helpers = max(0, min(processes.core_count(), len(requests) // (2 * _START)) - 1) if light else 0
    share = max(0, len(requests) - _START) // (helpers + 1)
    own = len(requests) - helpers * share
    shares = [
        (Child(memory.favour_speed, idle_seconds=0, disposable=True), requests[start : start + share])
        for start in range(own, len(requests), share or 1)
    ]
    try:
        for child, _ in shares:
            child.launch()
        for child, asked in shares:
            child.start(partial(_answer, home, asked))
        yield from map(searches.find, requests[:own])
        for child, asked in shares:
            answers: list[Results] = []
            while not child.poll(60):
                pass
            with suppress(Exception):
                answers = child.result()
            yield from answers
            # Where a helper stopped, the same fault is raised here.
            yield from map(searches.find, asked[len(answers) :])
    finally:
        for child, _ in shares:
            child.close()


def _answer(home: Path, requests: Sequence[Request], _link: Link) -> list[Results]:
    answers: list[Results] = []
    with closing(Workspace(home)) as space, suppress(MinerError):
        answers.extend(map(Searches(space).find, requests))
    return answers
