"""The term counts of a file that need not be in the index."""

import os
from contextlib import closing

from desktop_miner.engine.home import Home
from desktop_miner.engine.indexing.pool import Pool
from desktop_miner.engine.indexing.worker import Job, Limits
from desktop_miner.engine.store.records import Batch, stamp_of
from desktop_miner.errors import MinerError
from desktop_miner.reasons import worded


def read_apart(home: Home, path: str) -> Batch:
    """In a worker, under the limits of any other file. Of a large container, only the start."""
    if not os.path.isfile(path):
        raise MinerError(f"{path} is a folder, not a file." if os.path.isdir(path) else f"There is no file {path}.")
    with closing(Pool(home, Limits())) as pool:
        (batch,) = pool.read_each([Job(path, stamp_of(os.stat(path)), "counted")])
    if not any(entry.text_words.strip() for entry in batch.entries):
        reason = batch.readings[0].reason if batch.readings else None
        raise MinerError(f"{path} has no text. {worded(reason) or ''}".strip())
    return batch
