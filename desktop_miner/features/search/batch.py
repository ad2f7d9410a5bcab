"""A long list of queries, shared out among the cores."""

from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.search.api import Search
from desktop_miner.model import Results
from desktop_miner.system import memory, processes

if TYPE_CHECKING:
    from desktop_miner.system.children import Link

_START = 60
"""This many queries take as long as a process takes to start."""


def find_all(search: Search, home: Path, queries: Sequence[str], options: dict[str, Any]) -> Iterator[Results]:
    """In order. This process answers the first ones. `options` are keyword arguments of `Search.find`."""
    find = partial(search.find, **options)
    # The other rankers would each load a model.
    light = options["ranker"] not in ("lsi", "meaning")
    children = max(0, min(processes.core_count(), len(queries) // (2 * _START)) - 1) if light else 0
    if not children:
        yield from map(find, queries)
        return
    from desktop_miner.system.children import Child

    share = max(0, len(queries) - _START) // (children + 1)
    own = len(queries) - children * share
    shares = [
        (Child(memory.favour_speed, idle_seconds=0, disposable=True), queries[start : start + share])
        for start in range(own, len(queries), share or 1)
    ]
    try:
        for child, _ in shares:
            child.launch()
        for child, asked in shares:
            child.start(partial(_answer, home, asked, options))
        yield from map(find, queries[:own])
        for child, asked in shares:
            answers: list[Results] = []
            while not child.poll(60):
                pass
            with suppress(Exception):
                answers = child.result()
            yield from answers
            # Where a child stopped, the same fault is raised here.
            yield from map(find, asked[len(answers) :])
    finally:
        for child, _ in shares:
            child.close()


def _answer(home: Path, queries: Sequence[str], options: dict[str, Any], _link: "Link") -> list[Results]:
    answers: list[Results] = []
    with closing(Workspace(home)) as space, suppress(MinerError):
        answers.extend(map(partial(Search(space).find, **options), queries))
    return answers
