"""Which documents are in a folder."""

import os

import numpy as np

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.matrix import Matrix
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.text.characters import legible, unaccent
from desktop_miner.errors import MinerError
from desktop_miner.system.files import absolute


def require_folder(index: Index, folder: str | None) -> None:
    """A folder on an offline drive passes, since its files are indexed."""
    if folder and not (os.path.isdir(folder) or index.catalog.has_files(index.catalog.as_indexed(folder))):
        raise MinerError(f"There is no folder {folder}.")


def in_folders(matrix: Matrix, folders: Array | list[int]) -> Array:
    """A mask of the documents whose folder has one of these ids."""
    table = np.zeros(
        max(matrix.derived("last folder", lambda: int(matrix["folder"].max())), np.max(folders, initial=0)) + 1, bool
    )
    table[folders] = True
    return table.take(matrix["folder"])


def under(index: Index, matrix: Matrix, folder: str) -> Array:
    return in_folders(matrix, list(index.catalog.folders(index.catalog.as_indexed(folder)).values()))


def directly_in(index: Index, matrix: Matrix, folder: str) -> Array:
    """Without its subfolders."""
    folder = folder if index.catalog.has_files(folder) else index.catalog.as_indexed(absolute(folder))
    return in_folders(matrix, [key for path, key in index.catalog.folders(folder).items() if path == folder])


def named(index: Index, matrix: Matrix, name_or_path: str) -> Array:
    """Documents at any depth below a whole path, or below every folder of this name. `Taxes/2023` works too."""
    if os.path.isabs(name_or_path):
        path = os.path.normpath(name_or_path)
        return under(index, matrix, path if index.catalog.has_files(path) else absolute(path))
    wanted = _comparable(name_or_path.replace("\\", "/").strip("/").replace("/", os.sep))
    known = matrix.derived(
        "folder names", lambda: {key: _comparable(path) for path, key in index.catalog.folders().items()}
    )
    return in_folders(matrix, [key for key, path in known.items() if wanted in path])


def _comparable(path: str) -> str:
    return f"{os.sep}{unaccent(legible(path).casefold())}{os.sep}"
