"""Which documents are sensitive: by their secrets, by the user's words, or by the user's mark.

A mark stays with a file through edits and moves, and covers its copies. Clearing holds only for the bytes that the
user saw: a file that changes is checked again.
"""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from desktop_miner.engine import corpus
from desktop_miner.engine.store import folder_masks as folders
from desktop_miner.engine.store.blocks import BLOCK_SIZE
from desktop_miner.engine.store.catalog import FileRecord
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.inverted import any_of, phrase
from desktop_miner.engine.store.picture_cache import PictureCache
from desktop_miner.engine.store.records import term_of
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.texts import page_starts
from desktop_miner.engine.store.user_sensitive import Mark, SensitiveChoices
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.characters import legible, unaccent
from desktop_miner.engine.text.tokens import query_words
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.documents import sensitive_pass
from desktop_miner.features.search.api import is_secret
from desktop_miner.model import Place, Progress
from desktop_miner.system.files import absolute
from desktop_miner.values.documents import SENSITIVE_KINDS, SensitiveFile


class Sensitive:
    """`library.documents.sensitive`: the files that hold secrets or the user's own words."""

    def __init__(self, space: Workspace) -> None:
        self._space = space

    def files(
        self, under: str | Path | None = None, cleared: bool = False, progress: Callable[[Progress], None] | None = None
    ) -> list[SensitiveFile]:
        """It first finishes the background pass. `cleared` also lists the files that the user cleared."""
        with self._space.apart() as space:
            found = _files(space, absolute(under) if under else None, report=progress or (lambda _: None))
        return [file for file in found if cleared or not file.cleared]

    def of(self, path: str | Path) -> SensitiveFile | None:
        """None for a file in which nothing was found, and which the user neither marked nor cleared."""
        return next(iter(_files(self._space, None, absolute(path))), None)

    def count_on_page(self, place: Place, page: int | None) -> int:
        """How many secrets the stored text has on this page, counted from 1; or, for None, on its only page."""
        page = page or 1
        with self._space.reading() as index:
            if (document := index.catalog.document_id(place.path, place.member)) is None:
                return 0
            (record,) = index.catalog.documents([document])
            edges = [0, *page_starts(record)[1:], record.blocks * BLOCK_SIZE]
            if not 0 < page < len(edges):
                return 0
            start, end = edges[page - 1 : page + 1]
            # Blocks are cut at a space, a little short of their full size.
            first = start // BLOCK_SIZE
            offset, text = index.texts.text(
                document, first, min(record.blocks, end * 17 // 16 // BLOCK_SIZE + 1) - first
            )
        return len(secrets.find(text[max(0, start - offset) : end - offset]))

    def mark(self, *paths: str | Path, sensitive: bool | None = True) -> None:
        """False clears the files, until they change. None takes back a mark or a clearing."""
        with self._space.reading() as index:
            choices, new = SensitiveChoices(self._space.user.database), []
            for path in map(absolute, paths):
                if (file := index.catalog.file(path)) is None:
                    raise MinerError(f"{path} is not a file of the library.")
                new.append(Mark(path, _hash(file), bool(sensitive)))
            named = {*(mark.path for mark in new), *(mark.hash for mark in new if mark.hash)}
            old = [mark for mark in choices.marks() if mark.path in named or mark.hash in named]
            choices.replace(old, [] if sensitive is None else new)
            marked = [file for file, verdict in _marks_by_file(self._space).items() if verdict]
        with closing(PictureCache(self._space.home)) as pictures:
            pictures.erase_files(marked)

    def words(self) -> list[str]:
        with self._space.lock:
            return SensitiveChoices(self._space.user.database).words()

    def add_word(self, word: str) -> None:
        """A word or phrase that makes a file sensitive. A closing `*` stands for any ending."""
        word = " ".join(legible(word).split())
        if not query_words(word):
            raise MinerError(f"'{word}' holds no letter or digit to look for.")
        with self._space.lock:
            SensitiveChoices(self._space.user.database).add_word(word)

    def remove_word(self, word: str) -> None:
        with self._space.lock:
            if not SensitiveChoices(self._space.user.database).remove_word(word := " ".join(legible(word).split())):
                raise MinerError(f"'{word}' is not one of your sensitive words.")


def kept_out(
    space: Workspace, documents: Array | None = None, report: Callable[[Progress], None] = lambda _: None
) -> Array:
    """A mask by document id of what stays out of cluster labels and topics. An IBAN alone keeps nothing out.

    Call it inside the `space.reading()` that gave the matrix. It does not wait for the background pass. With
    `documents`, it answers only for those ids.
    """
    with space.reading() as index:
        found, cleared = _reasons(space, documents, report)
        out = np.zeros(index.snapshots.matrix().size, bool)
        for kind, holding in found.items():
            if kind != "iban":
                out |= holding
        return out & ~cleared


def not_sensitive(space: Workspace, mask: Array, report: Callable[[Progress], None]) -> tuple[Array, int]:
    """The ids of the documents in `mask` that are not kept out, and the number that are."""
    documents = np.flatnonzero(mask)
    out = kept_out(space, documents, report)[documents]
    return documents[~out], int(np.count_nonzero(out))


def safe_words(index: Index, features: Array) -> list[str]:
    """The word of each feature; "" for part of a secret. Needed because a file with only an IBAN is not kept out."""
    terms = term_of(features).tolist()
    spelt = {term: word for term, word in index.spellings(terms).items() if not is_secret(index, word)}
    return [spelt.get(term, "") for term in terms]


def _files(
    space: Workspace, under: str | None, path: str | None = None, report: Callable[[Progress], None] = lambda _: None
) -> list[SensitiveFile]:
    """In the order of their paths, cleared ones among them. `path` asks about one file."""
    corpus.require_index(space)
    if path is None:
        # First, and a batch at a time: the read below would hold the write-ahead log for as long as it lasts.
        sensitive_pass.catch_up(space, report)
    with space.reading() as index:
        matrix = index.snapshots.matrix()
        folders.require_folder(index, under)
        scope = folders.under(index, matrix, under) if under else matrix.live
        if path is not None:
            scope = matrix["file"] == (file.id if (file := index.catalog.file(path)) else -1)
        found, cleared = _reasons(space, np.flatnonzero(scope), report)
        listed: dict[str, tuple[dict[str, None], list[str], bool]] = {}
        for record in index.catalog.documents(np.flatnonzero(scope & np.any([cleared, *found.values()], 0)).tolist()):
            kinds, members, _ = listed.setdefault(record.path, ({}, [], bool(cleared[record.id])))
            own = [kind for kind, holding in found.items() if holding[record.id]]
            kinds |= dict.fromkeys(own)
            if record.member and set(own) - {"marked"}:
                members.append(secrets.mask(record.name))
    return [
        SensitiveFile(
            path,
            [kind for kind in SENSITIVE_KINDS if kind in kinds],
            members,
            not clear and set(kinds) != {"iban"},
            clear,
        )
        for path, (kinds, members, clear) in sorted(listed.items())
    ]


def _reasons(
    space: Workspace, documents: Array | None = None, report: Callable[[Progress], None] = lambda _: None
) -> tuple[dict[str, Array], Array]:
    """Masks by document id: one for each kind that was found, and one of the files that the user cleared."""
    with space.reading() as index:
        matrix = index.snapshots.matrix()
        among = None if documents is None else documents.tolist()
        hashes: dict[str, list[int]] = {}
        for text, kinds in sensitive_pass.kinds_by_text(space, among, report).items():
            for kind in kinds:
                hashes.setdefault(kind, []).append(text)
        found = {kind: np.isin(matrix["text"], texts) for kind, texts in sorted(hashes.items())}
        if phrases := [_expression(word) for word in SensitiveChoices(space.user.database).words()]:
            found["word"] = np.zeros(matrix.size, bool)
            found["word"][index.inverted.anywhere(any_of(phrases))] = True
        verdicts = _marks_by_file(space)
        marked, cleared = (
            np.isin(matrix["file"], [file for file, verdict in verdicts.items() if verdict == wanted])
            for wanted in (True, False)
        )
        return found | {"marked": marked}, cleared


def _expression(word: str) -> str:
    return phrase([unaccent(part) for part in query_words(word)], prefix=word.endswith("*"))


def _marks_by_file(space: Workspace) -> dict[int, bool]:
    """By file id: True if the user marked it, False if they cleared it."""
    with space.reading() as index:
        marks = SensitiveChoices(space.user.database).marks()
        by_hash = {mark.hash: mark.sensitive for mark in marks if mark.hash}
        verdicts = {
            file.id: by_hash[digest] for file in index.catalog.files_with(list(by_hash)) if (digest := _hash(file))
        }
        for mark in marks:
            if (file := index.catalog.file(mark.path)) and (mark.sensitive or _hash(file) == mark.hash):
                verdicts[file.id] = mark.sensitive
        return verdicts


def _hash(file: FileRecord) -> bytes | None:
    # All empty files have the same bytes.
    return file.hash if file.stamp.size else None
