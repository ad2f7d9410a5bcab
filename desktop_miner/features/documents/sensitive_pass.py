"""The chore that scans new text for secrets."""

from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import islice

from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.sensitive import ChangedText, Findings, texts_after
from desktop_miner.engine.text import secrets
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Progress

_TEXTS_AT_ONCE = 2000
_BLOCKS_AT_ONCE = 256
# So that a secret is seen whole where two blocks meet.
_OVERLAP = 200
# Only the results of the full pass are stored, so finish it unless over this many times the requested texts remain.
_CATCH_UP_FACTOR = 4


def is_due(space: Workspace) -> bool:
    return not _is_nearly_done(space, 0)


def run(space: Workspace, report: Callable[[Progress], None]) -> float | None:
    catch_up(space, report)
    return None


def kinds_by_text(
    space: Workspace, among: list[int] | None = None, report: Callable[[Progress], None] = lambda _: None
) -> dict[int, list[str]]:
    """The kinds of secret by text hash. What the chore has not reached is read now: all of it, or `among` these."""
    if among is None or _is_nearly_done(space, _CATCH_UP_FACTOR * len(among)):
        catch_up(space, report)
        among = None
    with space.reading() as index, closing(_findings(index)) as findings:
        # In this order, since the chore may move on in between.
        change, known = findings.last_change(), findings.kinds()
        return known | _scan(index, texts_after(index.database, change, -1, among))


def _is_nearly_done(space: Workspace, most: int) -> bool:
    """Whether at most `most` texts are left to scan."""
    with space.reading() as index, closing(_findings(index)) as findings:
        return len(texts_after(index.database, findings.last_change(), most + 1)) <= most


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
            report(Progress("mining", max(0, change - first), index.catalog.last_change() - first))
            findings.add(_scan(index, texts), change, texts[-1].change)


def _scan(index: Index, texts: Iterable[ChangedText]) -> dict[int, list[str]]:
    found: dict[int, set[str]] = {}
    blocks = ((text, number) for text in texts if text.hash for number in range(text.blocks))
    tail = ""
    while some := list(islice(blocks, _BLOCKS_AT_ONCE)):
        stored = index.texts.blocks((text.document, number) for text, number in some)
        for text, number in some:
            block = stored[text.document, number][1]
            own = secrets.find(tail + block if number else block)
            if text.title and not number:
                own += secrets.find(text.title)
            for _, _, kind in own:
                found.setdefault(text.hash, set()).add(kind)
            tail = block[-_OVERLAP:]
    return {text_hash: sorted(kinds) for text_hash, kinds in found.items()}
