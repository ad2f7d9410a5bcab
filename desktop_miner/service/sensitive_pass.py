"""The chore that looks through new text for secrets."""

from collections.abc import Callable, Iterable
from contextlib import closing

from desktop_miner.model import Progress
from desktop_miner.service import sensitive_marks
from desktop_miner.service.workspace import Workspace
from desktop_miner.store.index import Index
from desktop_miner.store.sensitive import ChangedText, Findings, texts_after
from desktop_miner.text import secrets

_TEXTS_AT_ONCE = 2000
_BLOCKS_AT_ONCE = 64
# So that a secret is seen whole where two stretches of blocks meet.
_OVERLAP = 200


def is_due(space: Workspace) -> bool:
    with space.reading() as index, closing(_findings(index)) as findings:
        return bool(texts_after(index.database, findings.last_change(), 1))


def run(space: Workspace, report: Callable[[Progress], None]) -> float | None:
    catch_up(space, report)
    return None


def kinds_by_text(
    space: Workspace, among: list[int] | None = None, report: Callable[[Progress], None] = lambda _: None
) -> dict[int, list[str]]:
    """The kinds of secret by text hash. What the chore has not reached is read now: all of it, or `among` these."""
    if among is None:
        catch_up(space, report)
    with space.reading() as index, closing(_findings(index)) as findings:
        # In this order, since the chore may move on in between.
        change, known = findings.last_change(), findings.kinds()
        return known | _look_through(index, texts_after(index.database, change, -1, among))


def _findings(index: Index) -> Findings:
    return Findings(index.home, [index.counter("identity"), secrets.RULES])


def catch_up(space: Workspace, report: Callable[[Progress], None]) -> None:
    first = None
    while True:
        with space.reading() as index, closing(_findings(index)) as findings:
            change = findings.last_change()
            if not (texts := texts_after(index.database, change, _TEXTS_AT_ONCE)):
                return
            if first is None:
                first = change
                sensitive_marks.follow(space)
            report(Progress("mining", max(0, change - first), index.catalog.last_change() - first))
            findings.add(_look_through(index, texts), change, texts[-1].change)


def _look_through(index: Index, texts: Iterable[ChangedText]) -> dict[int, list[str]]:
    found: dict[int, list[str]] = {}
    for _, document, text_hash, blocks in texts:
        kinds, tail = set(found.get(text_hash, ())), ""
        for first in range(0, blocks if text_hash else 0, _BLOCKS_AT_ONCE):
            text = tail + index.texts.text(document, first, min(_BLOCKS_AT_ONCE, blocks - first))[1]
            kinds.update(kind for _, _, kind in secrets.find(text))
            tail = text[-_OVERLAP:]
        if kinds:
            found[text_hash] = sorted(kinds)
    return found
