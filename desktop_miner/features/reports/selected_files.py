"""The files of a `Selection`, as a mask over the documents and as a search query."""

import numpy as np

from desktop_miner.engine.store import folder_masks as folders
from desktop_miner.engine.store import subsets
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import QueryError
from desktop_miner.features.search.api import Request, Searcher, listed
from desktop_miner.model import as_list
from desktop_miner.system.files import absolute
from desktop_miner.values.folders import path_filter
from desktop_miner.values.reports import Selection

_ROOM_FOR_FILTERS = " " * 5000
"""A query's length is limited, and each row of a report adds a filter to it."""


def file_mask(space: Workspace, index: Index, selection: Selection) -> Array:
    """A mask with one document for each file of the selection."""
    matrix = index.snapshots.matrix()
    documents = document_mask(space, index, selection)
    if selection.query.strip():
        documents = subsets.holding(matrix, matrix["file"][documents])
    return np.asarray(subsets.files(matrix) & documents)


def document_mask(space: Workspace, index: Index, selection: Selection) -> Array:
    """With messages, attachments and archive entries. Of those, a query takes only the ones that match."""
    matrix = index.snapshots.matrix()
    mask = matrix.live
    if selection.under:
        under = absolute(selection.under)
        folders.require_folder(index, under)
        mask = mask & folders.under(index, matrix, under)
    if selection.query.strip() and (how := selection.search):
        request = Request(selection.query, ranker=how.ranker, typing=how.typing, as_text=how.as_text)
        mask = mask & listed(space, index, request)
    elif selection.query.strip():
        mask = mask & Searcher(index).matching(Request(selection.query, all_words=True))
    if selection.paths is not None:
        found = (index.catalog.file(path) or index.catalog.file(absolute(path)) for path in as_list(selection.paths))
        mask = mask & subsets.holding(matrix, [file.id for file in found if file])
    return mask


def as_query(index: Index, selection: Selection, mask: Array) -> str:
    """A query that finds exactly the files in `mask`: a readable one if possible, else that of a saved set."""
    query = selection.query.strip()
    scope = " ".join(
        filter(None, (query and f"+({query})", selection.under and path_filter("folder", selection.under)))
    )
    scope = f"{scope} is:file".strip()
    if selection.paths is None and (not query or (query.isprintable() and _finds(index, scope, mask))):
        return scope
    return f"set:{subsets.save(index, index.snapshots.matrix(), np.flatnonzero(mask))}"


def _finds(index: Index, query: str, mask: Array) -> bool:
    """Both as a search, which also lists files that lack a word, and as the query of another report."""
    try:
        requests = (Request(query + _ROOM_FOR_FILTERS, all_words=all_words) for all_words in (False, True))
        return all(np.array_equal(Searcher(index).matching(request), mask) for request in requests)
    except QueryError:
        return False
