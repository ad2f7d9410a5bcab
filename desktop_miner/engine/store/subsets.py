"""Sets of files that a query can name: by state, by path, or saved by a report. Masks are by document id."""

import os
import re
from contextlib import suppress

import numpy as np
import xxhash

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.errors import QueryError
from desktop_miner.model import State
from desktop_miner.system.files import write_atomically

STATES = tuple(state for state in State if state not in (State.EXCLUDED, State.UNKNOWN))
_MOST_SAVED = 50


def files(matrix: Matrix) -> Array:
    """The documents that stand for a file on disk: one for each."""
    return matrix.derived("files", lambda: matrix.live & ~matrix["member"])


def holding(matrix: Matrix, file_ids: Array | list[int]) -> Array:
    """The documents of these files, members too."""
    return matrix.live & np.isin(matrix["file"], file_ids)


def state_codes(index: Index, matrix: Matrix) -> Array:
    """The state of each document's file as the last scan left it, as an index into `STATES`."""
    database = index.database
    by_file = np.zeros(1 + database.value("SELECT coalesce(max(id), 0) FROM files"), np.uint8)
    query = "SELECT coalesce(group_concat(id), '') FROM files WHERE state = ? AND placeholder = ?"
    for code, state in enumerate(STATES):
        for placeholder in (0, 1):
            if placeholder or state != State.INDEXED:
                ids = np.fromstring(database.value(query, state.value, placeholder), np.intp, sep=",")
                by_file[ids] = STATES.index(State.ONLINE_ONLY) if placeholder else code
    codes = by_file[matrix["file"]]
    for obstacle in index.catalog.obstacles():
        if obstacle.state == State.OFFLINE:
            codes[np.isin(matrix["folder"], list(index.catalog.folders(obstacle.path).values()))] = STATES.index(
                State.OFFLINE
            )
    return codes


def save(index: Index, matrix: Matrix, documents: Array) -> str:
    """Keep the files of these documents for a while, under the name that is returned."""
    data = np.sort(_keys(matrix)[documents]).tobytes()
    name, folder = xxhash.xxh32_hexdigest(data), index.home.cache / "sets"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, data, durable=False)
    except OSError as error:
        raise index.home.cannot_write(error) from error
    with suppress(OSError):
        for path in sorted(folder.iterdir(), key=os.path.getmtime)[:-_MOST_SAVED]:
            path.unlink()
    return name


def saved(index: Index, matrix: Matrix, name: str) -> Array:
    with suppress(OSError):
        if re.fullmatch("[0-9a-f]{8}", name):
            data = (index.home.cache / "sets" / name).read_bytes()
            if xxhash.xxh32_hexdigest(data) == name:
                return files(matrix) & np.isin(_keys(matrix), np.frombuffer(data, np.uint64))
    raise QueryError(f"set:{name} stood for the files of a report, and is no longer kept. Open the report again.")


def _keys(matrix: Matrix) -> Array:
    # A file's id can pass to a new file, so its modified time goes with it.
    return np.asarray(matrix["file"].astype(np.uint64) << np.uint64(32) | matrix["modified"].astype(np.uint32))
