"""Which documents are sensitive: by their secrets, by the user's words, or by the user's mark."""

import os
from collections.abc import Callable

import numpy as np

from desktop_miner.engine.store import folder_masks as folders
from desktop_miner.engine.store.blocks import BLOCK_SIZE
from desktop_miner.engine.store.inverted import any_of, phrase
from desktop_miner.engine.store.segment import Array
from desktop_miner.engine.store.texts import page_starts
from desktop_miner.engine.store.user_sensitive import SensitiveChoices
from desktop_miner.engine.text import secrets
from desktop_miner.engine.text.characters import legible, unaccent
from desktop_miner.engine.text.tokens import query_words
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.documents.sensitive import sensitive_marks, sensitive_pass
from desktop_miner.model import Place, Progress
from desktop_miner.values.documents import SENSITIVE_KINDS, SensitiveFile

# Up to so many documents are looked through on their own, rather than by finishing the background pass.
_FEW = 2000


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


def files(
    space: Workspace, under: str | None, path: str | None = None, report: Callable[[Progress], None] = lambda _: None
) -> list[SensitiveFile]:
    """In the order of their paths, cleared ones among them. `path` asks about one file."""
    if not space.home.index.exists():
        raise MinerError("No folder is indexed yet. Add one with: desktop-miner index FOLDER")
    if path is None:
        # First, and a batch at a time: the read below would hold the write-ahead log for as long as it lasts.
        sensitive_pass.catch_up(space, report)
    with space.reading() as index:
        matrix = index.snapshots.matrix()
        if under and not (os.path.isdir(under) or index.catalog.has_files(under)):
            raise MinerError(f"There is no folder {under}.")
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


def count_on_page(space: Workspace, place: Place, page: int) -> int:
    with space.reading() as index:
        if (document := index.catalog.document_id(place.path, place.member)) is None:
            return 0
        (record,) = index.catalog.documents([document])
        edges = [0, *page_starts(record)[1:], record.blocks * BLOCK_SIZE]
        if not 0 < page < len(edges):
            return 0
        start, end = edges[page - 1 : page + 1]
        # Blocks are cut at a space, a little short of their full size.
        first = start // BLOCK_SIZE
        offset, text = index.texts.text(document, first, min(record.blocks, end * 17 // 16 // BLOCK_SIZE + 1) - first)
    return len(secrets.find(text[max(0, start - offset) : end - offset]))


def words(space: Workspace) -> list[str]:
    with space.lock:
        return SensitiveChoices(space.user.database).words()


def add_word(space: Workspace, word: str) -> None:
    word = " ".join(legible(word).split())
    if not query_words(word):
        raise MinerError(f"'{word}' holds no letter or digit to look for.")
    with space.lock:
        SensitiveChoices(space.user.database).add_word(word)


def remove_word(space: Workspace, word: str) -> None:
    with space.lock:
        if not SensitiveChoices(space.user.database).remove_word(word := " ".join(legible(word).split())):
            raise MinerError(f"'{word}' is not one of your sensitive words.")


def _reasons(
    space: Workspace, documents: Array | None = None, report: Callable[[Progress], None] = lambda _: None
) -> tuple[dict[str, Array], Array]:
    """Masks by document id: one for each kind that was found, and one of the files that the user cleared."""
    with space.reading() as index:
        matrix = index.snapshots.matrix()
        among = documents.tolist() if documents is not None and len(documents) <= _FEW else None
        hashes: dict[str, list[int]] = {}
        for text, kinds in sensitive_pass.kinds_by_text(space, among, report).items():
            for kind in kinds:
                hashes.setdefault(kind, []).append(text)
        found = {kind: np.isin(matrix["text"], texts) for kind, texts in sorted(hashes.items())}
        if phrases := [_expression(word) for word in SensitiveChoices(space.user.database).words()]:
            found["word"] = np.zeros(matrix.size, bool)
            found["word"][index.inverted.anywhere(any_of(phrases))] = True
        verdicts = sensitive_marks.by_file(space)
        marked, cleared = (
            np.isin(matrix["file"], [file for file, verdict in verdicts.items() if verdict == wanted])
            for wanted in (True, False)
        )
        return found | {"marked": marked}, cleared


def _expression(word: str) -> str:
    return phrase([unaccent(part) for part in query_words(word)], prefix=word.endswith("*"))
