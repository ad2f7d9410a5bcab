"""The chore that reads the facts of new documents, and settles those of the others again."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING
from zlib import crc32

from desktop_miner.engine.facts.clues import RULES, Clues
from desktop_miner.engine.recurring import stored as recurring
from desktop_miner.engine.store.facts import FactRow
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.user_facts import FactCorrections
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Place, Progress

if TYPE_CHECKING:
    from desktop_miner.engine.facts.settling import Context
    from desktop_miner.features.facts.document_clues import Source

Corrected = dict[int, dict[str, str]]
"""The user's corrections, by document."""

_CHANGES_AT_ONCE = 20_000
_TEXTS_AT_ONCE = 2500
_TEXTS_A_PART, _DOCUMENTS_A_PART = 25, 2000
_MOST_IN_CONTEXT = 5000
_TEXTS_OUT_OF_TURN = 200
"""The most texts that a question about some documents reads for the sake of others."""


class _Turn:
    """The documents whose clues are read and then settled together: the changes after `after`, up to `last`."""

    def __init__(self, index: Index, most_texts: int) -> None:
        self.after, self.newest = index.facts.counter("change"), index.catalog.last_change()
        self.last = min(self.newest, self.after + _CHANGES_AT_ONCE)
        self.texts = 0
        self._index, self._most_texts = index, most_texts

    def parts(self, report: Callable[[Progress], None], first: int) -> Iterator[list["Source"]]:
        """Lowers `last` if the texts are too many. Progress counts from the change `first`."""
        from desktop_miner.features.facts.document_clues import ClueReader

        reader, part = ClueReader(self._index), []
        for document in reader.unread(self.after, self.last):
            part.append(source := reader.source(document))
            self.texts += bool(source.text)
            if self.texts >= self._most_texts:
                self.last = document.change
                break
            if len(part) == _DOCUMENTS_A_PART or (source.text and self.texts % _TEXTS_A_PART == 0):
                yield part
                part = []
                report(Progress("mining", document.change - first, self.newest - first))
        yield part


def is_due(space: Workspace) -> bool:
    with space.reading() as index:
        counter = index.facts.counter
        is_behind = counter("change") < index.catalog.last_change()
        return (
            is_behind
            or counter("lessons") != _signature(index, _corrected(space))
            or counter("rules") not in (0, RULES)
        )


def run(space: Workspace, report: Callable[[Progress], None]) -> float | None:
    catch_up(space, report)
    return None


def catch_up(
    space: Workspace,
    report: Callable[[Progress], None] = lambda _: None,
    most_texts: int | None = None,
    spread: Callable[..., Iterator[list[FactRow]]] = map,
    before_settling: Callable[[], None] = lambda: None,
) -> None:
    """Bring the facts of all documents up to date, or stop once `most_texts` have been read.

    `spread` is a `map` that may use other processes. Only settling needs the recurring text, so a caller who is still
    learning that can wait in `before_settling`.
    """
    if not is_due(space):
        return
    from desktop_miner.features.facts.document_clues import rows_of

    _adopt_rules(space)
    index, first, texts = space.index, None, 0
    while most_texts is None or texts < most_texts:
        with space.reading():
            turn = _Turn(index, min(_TEXTS_AT_ONCE, most_texts or _TEXTS_AT_ONCE))
            first = turn.after if first is None else first
            rows = list(chain.from_iterable(spread(rows_of, turn.parts(report, first))))
        texts += turn.texts
        before_settling()
        _settle(space, rows, turn.last)
        if turn.last == turn.newest:
            break
    if texts:
        with space.lock:
            index.snapshots.save()


def catch_up_on(space: Workspace, documents: list[int]) -> None:
    """Bring these documents' facts up to date, however far behind the others are."""
    from desktop_miner.features.facts.document_clues import ClueReader, rows_of

    # Where only these are new, this reads them all, and the others are settled once.
    catch_up(space, most_texts=min(len(documents), _TEXTS_OUT_OF_TURN))
    with space.reading() as index:
        unread = index.facts.unread(index.facts.counter("change"), index.catalog.last_change(), documents)
        rows = rows_of(map(ClueReader(index).source, unread))
    if rows:
        _settle(space, rows)


def settle_again(space: Workspace) -> None:
    """Call it before a purge: a dropped paper may have given the others a correction, or its spelling of a name."""
    _settle(space, [], everything=True)


def context_with(space: Workspace, more: list[Clues]) -> "Context":
    """The library's context, for papers that are not in the index."""
    with space.reading() as index:
        corrected = _corrected(space)
        rows = [*index.facts.papers(_MOST_IN_CONTEXT), *index.facts.rows(corrected)]
        return _context(index, {row.document: Clues.from_json(row.clues) for row in rows}, corrected, more)


def _adopt_rules(space: Workspace) -> None:
    with space.reading() as index:
        if index.facts.counter("rules") == RULES:
            return
    with space.lock, index.database.writing():
        index.facts.start_over(RULES)


def _corrected(space: Workspace) -> Corrected:
    corrections: dict[Place, dict[str, str]] = FactCorrections(space.user.database).all()
    ids = (space.index.catalog.document_id(place.path, place.member) for place in corrections)
    return {document: values for document, values in zip(ids, corrections.values(), strict=True) if document}


def _signature(index: Index, corrected: Corrected) -> int:
    """Changes with what bears on papers that were read before: corrections, and the user's own names."""
    names = sorted(recurring.known(index).names)
    return crc32(ascii([corrected, names]).encode()) if corrected or names else 0


def _context(index: Index, clues: dict[int, Clues], corrected: Corrected, more: Iterable[Clues] = ()) -> "Context":
    from desktop_miner.engine.facts.settling import Context

    lessons = [(clues[key], values) for key, values in corrected.items() if key in clues]
    return Context([*clues.values(), *more], lessons, recurring.known(index).is_own)


def _settle(space: Workspace, new: list[FactRow], read_up_to: int | None = None, everything: bool = False) -> None:
    """Store the facts of `new`, and of the other papers that these or a correction change."""
    index = space.index
    with space.reading():
        corrected = _corrected(space)
        signature = _signature(index, corrected)
        has_lessons = everything or signature != index.facts.counter("lessons")
        changed = _settled(index, new, corrected, has_lessons) if new or corrected or has_lessons else []
    with space.lock, index.writing() if changed else index.database.writing():
        was_current = index.catalog.last_change() == read_up_to
        if changed:
            index.facts.save(changed)
        index.facts.pack_missing()
        index.facts.set_counter("lessons", signature)
        if read_up_to is not None:
            # New dates count as changes, but those documents have just been read.
            last = index.catalog.last_change() if was_current else read_up_to
            index.facts.set_counter("change", max(last, index.facts.counter("change")))


def _settled(index: Index, new: list[FactRow], corrected: Corrected, has_lessons: bool) -> list[FactRow]:
    from desktop_miner.engine.facts.senders import issuer_key

    store = index.facts
    others = store.papers(_MOST_IN_CONTEXT) if has_lessons or any(row.is_paper for row in new) else []
    # A corrected document needs a row even if nothing could be read from it.
    blank = [
        FactRow(one.document, one.change, one.stated, "{}", False)
        for one in store.unread(0, index.catalog.last_change(), list(corrected))
        if not one.has_row
    ]
    rows = {row.document: row for row in (*others, *blank, *store.rows(corrected), *new)}
    clues = {key: Clues.from_json(row.clues) for key, row in rows.items()}
    context = _context(index, clues, corrected)
    if has_lessons:
        rows = {row.document: row for row in store.taught_or_in(context.taught_series)} | rows
    changed = []
    for key, row in rows.items():
        own = clues.get(key) or Clues.from_json(row.clues)
        facts, series = context.settle(own, corrected.get(key)), context.series(own)
        taught = key in corrected or series in context.taught_series
        settled = replace(row, facts=facts, issuer_key=issuer_key(facts.issuer or ""), series=series, taught=taught)
        if settled != row:
            changed.append(settled)
    return changed
