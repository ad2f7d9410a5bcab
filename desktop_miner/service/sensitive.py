"""Which documents are sensitive: by their secrets, by the user's words, or by the user's mark."""

from collections.abc import Callable

import numpy as np

from desktop_miner.model import Progress
from desktop_miner.service import sensitive_marks, sensitive_pass
from desktop_miner.service.workspace import Workspace
from desktop_miner.store.inverted import any_of, phrase
from desktop_miner.store.segment import Array
from desktop_miner.store.user_sensitive import SensitiveChoices
from desktop_miner.text.characters import unaccent
from desktop_miner.text.tokens import query_words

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
        found, cleared = reasons(space, documents, report)
        out = np.zeros(index.snapshots.matrix().size, bool)
        for kind, holding in found.items():
            if kind != "iban":
                out |= holding
        return out & ~cleared


def reasons(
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
