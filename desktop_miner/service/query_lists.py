"""A long list of queries, shared out among the cores."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path

from desktop_miner.errors import MinerError
from desktop_miner.model import Results
from desktop_miner.search.request import Request
from desktop_miner.service.searches import Searches
from desktop_miner.service.workspace import Workspace
from desktop_miner.system import memory, processes

_START = 60
"""This many queries take as long as a process takes to start."""


def find_all(searches: Searches, home: Path, requests: Sequence[Request]) -> Iterator[Results]:
    """In order. This process answers the first ones."""
    # The other rankers would each load a model.
    light = all(request.ranker not in ("lsi", "meaning") for request in requests)
    helpers = max(0, min(processes.core_count(), len(requests) // (2 * _START)) - 1) if light else 0
    share = max(0, len(requests) - _START) // (helpers + 1)
    own, spawner, pipes = len(requests) - helpers * share, processes.Spawner(), []
    try:
        for start in range(own, len(requests), share or 1):
            ours, theirs = spawner.Pipe()
            spawner.Process(target=_answer, args=[home, requests[start : start + share], theirs]).start()
            theirs.close()
            pipes.append((ours, requests[start : start + share]))
        yield from map(searches.find, requests[:own])
        for pipe, asked in pipes:
            answers: list[Results] = []
            with suppress(EOFError, OSError):
                answers = pipe.recv()
            yield from answers
            # Where a helper stopped, the same fault is raised here.
            yield from map(searches.find, asked[len(answers) :])
    finally:
        for process in spawner.started:
            process.kill()
            process.join()


def _answer(home: Path, requests: Sequence[Request], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    memory.favour_speed()
    answers: list[Results] = []
    with closing(Workspace(home)) as space, suppress(BrokenPipeError):
        with suppress(MinerError):
            answers.extend(map(Searches(space).find, requests))
        pipe.send(answers)
