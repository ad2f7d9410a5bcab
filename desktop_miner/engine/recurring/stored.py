"""The recurring text of an index: learned from a sample, kept in the cache, and taken out of term counts."""

import json
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from desktop_miner.engine.kinds import KINDS
from desktop_miner.engine.recurring.known import Recurring
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import feature_of
from desktop_miner.engine.store.segment import Array, format_code
from desktop_miner.engine.text.characters import fold
from desktop_miner.system.files import write_atomically

if TYPE_CHECKING:
    from desktop_miner.engine.store.table import Table

_FORMAT = 2
# How many of each are read. Plain text is quick to index and seldom post, so it must not cost much here.
_MOST_PAPERS, _MOST_MAILS, _MOST_PLAIN = 2000, 600, 200
_PLAIN = ("txt", "text", "md", "rst", "adoc", "org", "tex", "log", "html", "xhtml", "")
_LONGEST = 3000
"""In terms. Anything longer is a book or a report."""
_STALE_SHARE = 0.02
_LEAST_TERMS = 3


class _Stored(NamedTuple):
    state: list[int]
    """The format, the index's identity and its number of purges."""
    change: int
    recurring: Recurring


def known(index: Index) -> Recurring:
    """What was last learned, at once. For searches; indexing keeps it current. Call it inside `reading()`."""
    return stored.recurring if (stored := _load(index)) else Recurring()


def current(index: Index) -> Recurring:
    """As `known`, but it first learns again if the library has changed, which takes a second at most."""
    with index.reading():
        if not is_stale(index):
            return known(index)
        found, state = _learn(index), _state(index)
        content = json.dumps({"state": state, "change": index.snapshots.last_change(), "recurring": asdict(found)})
        with suppress(OSError):
            index.home.cache.mkdir(exist_ok=True)
            write_atomically(index.home.recurring, content.encode(), durable=False)
        return found


def is_stale(index: Index) -> bool:
    with index.reading():
        stored, change = _load(index), index.snapshots.last_change()
        if stored is None:
            return change > 0
        return change - stored.change > min(_STALE_SHARE * index.snapshots.matrix().count, _MOST_PLAIN)


def without_recurring(index: Index, table: "Table") -> "Table":
    """The same rows and columns, without the counts that recurring text adds.

    No text is read: a document that has all terms of a piece of small print is taken to have that piece.
    """
    from scipy.sparse import csr_array

    from desktop_miner.engine.store.table import Table

    found = current(index)
    lines = [*found.small_print, *found.names, *(line for lines in found.addresses for line in lines)]
    if not lines or not table.counts.nnz:
        return table
    words = [fold(line).split() for line in lines]
    columns = _columns(index, {word for line in words for word in line}, table.features)
    # Few columns are concerned, so the work is done on those alone.
    used = np.array(sorted({column for by_word in columns.values() for column in by_word.values()}), np.int32)
    among_used = {column: at for at, column in enumerate(used.tolist())}
    columns = {key: {word: among_used[column] for word, column in own.items()} for key, own in columns.items()}
    counts, languages = table.counts[:, used].tocsc(), index.snapshots.matrix()["language"][table.documents]
    removed, done = np.zeros(counts.nnz, counts.dtype), set()
    for language, by_word in columns.items():
        for line in words:
            held = frozenset(by_word[word] for word in line if word in by_word)
            if len(held) > 1 and (language, held) not in done:
                done.add((language, held))
                removed[_entries(counts.indptr, counts.indices, held, languages, language)] += 1
    for column in {by_word[word] for by_word in columns.values() for word in found.own_words if word in by_word}:
        removed[counts.indptr[column] : counts.indptr[column + 1]] = np.inf
    # A document that has nothing else keeps what it has.
    emptied = np.bincount(counts.indices, removed >= counts.data, counts.shape[0]) == np.diff(table.counts.indptr)
    counts.data = np.minimum(counts.data, removed) * ~emptied[counts.indices]
    taken = counts.tocsr()
    left = table.counts - csr_array((taken.data, used[taken.indices], taken.indptr), shape=table.counts.shape)
    left.sort_indices()
    return Table(table.documents, table.features, left)


def _columns(index: Index, words: set[str], features: Array) -> dict[int, dict[str, int]]:
    """By language, the column of each word that has one."""
    found: dict[int, dict[str, int]] = {}
    forms = index.vocabulary.among(words)
    wanted = feature_of(np.array([term for term, _, _ in forms], np.int64))
    places = np.minimum(features.searchsorted(wanted), len(features) - 1)
    for (_, language, word), place, has in zip(forms, places.tolist(), features[places] == wanted, strict=True):
        if has:
            found.setdefault(language, {})[word] = place
    return found


def _entries(starts: Array, rows: Array, columns: frozenset[int], languages: Array, language: int) -> Array:
    """In a matrix stored by column, the entries of the rows in this language that have all of these columns."""
    rarest, *others = sorted(columns, key=lambda column: starts[column + 1] - starts[column])
    entries = np.arange(starts[rarest], starts[rarest + 1])
    entries = entries[languages[rows[entries]] == language][None, :]
    for column in others:
        if not entries.size:
            break
        first, last, wanted = starts[column], starts[column + 1], rows[entries[0]]
        places = np.minimum(first + rows[first:last].searchsorted(wanted), last - 1)
        entries = np.vstack([entries, places])[:, rows[places] == wanted]
    return entries.ravel()


def _state(index: Index) -> list[int]:
    return [_FORMAT, *index.marks("identity", "purges")]


def _load(index: Index) -> _Stored | None:
    """None if there is nothing, or if it may hold the words of files that were purged since."""
    file = index.home.recurring

    def read() -> _Stored | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            content = json.loads(file.read_bytes())
            return _Stored(content["state"], int(content["change"]), Recurring(**content["recurring"]))
        return None

    try:
        status = file.stat()
    except OSError:
        return None
    stored = index.snapshots.matrix().derived(("recurring", status.st_ino, status.st_mtime_ns), read)
    return stored if stored and stored.state == _state(index) else None


def _learn(index: Index) -> Recurring:
    from desktop_miner.engine.recurring.learning import Sample, learn

    documents = _sample(index)
    texts = index.texts.blocks((document, 0) for document in documents)
    return learn(
        [
            Sample(texts[one.id, 0][1], *((one.sender, one.recipients) if one.kind == "mail" else ()))
            for one in index.catalog.documents(documents)
            if (one.id, 0) in texts
        ]
    )


def _sample(index: Index) -> list[int]:
    """Short documents with different texts. They are chosen by hash, so the sample changes little as files come."""
    matrix = index.snapshots.matrix()
    documents = np.flatnonzero((matrix["length"] > _LEAST_TERMS) & (matrix["length"] <= _LONGEST))
    documents = documents[np.unique(matrix["text"][documents], return_index=True)[1]]
    kinds = matrix["kind"][documents]
    is_mail = kinds == KINDS.index("mail")
    is_plain = np.isin(matrix["format"][documents], list(map(format_code, _PLAIN))) & ~is_mail
    is_paper = np.isin(kinds, [KINDS.index("document"), KINDS.index("picture")]) & ~is_plain
    chosen = ((is_paper, _MOST_PAPERS), (is_mail, _MOST_MAILS), (is_plain, _MOST_PLAIN))
    return [document for mask, most in chosen for document in documents[mask][:most].tolist()]
