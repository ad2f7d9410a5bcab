"""One indexing run, from start to end."""

from collections.abc import Callable

from desktop_miner.engine.indexing.indexer import Indexer
from desktop_miner.engine.indexing.worker import Limits
from desktop_miner.engine.store import purge
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import DamagedIndexError, MinerError
from desktop_miner.features.folders.changes import follow_links
from desktop_miner.model import Changes, Progress
from desktop_miner.system import log
from desktop_miner.system.processes import core_count

Report = Callable[[Progress], None]


def update(
    space: Workspace,
    report: Report,
    ocr: bool = False,
    meaning: bool = False,
    limits: Limits | None = None,
    paths: list[str] | None = None,
) -> Changes:
    """`paths` keeps the run to these folders."""
    space.index.set_aside_if_damaged()
    try:
        changes = _update(space, ocr, report, limits, paths)
    except DamagedIndexError:
        space.index.set_aside_if_damaged()
        changes = _update(space, ocr, report, limits, paths)
    log.write(space.home.path, "Indexed.", **vars(changes))
    if meaning:
        from desktop_miner.engine.meaning.download import enable
        from desktop_miner.engine.meaning.embedding import run as embed

        enable(space, None, report)
        embed(space, report, threads=core_count())
    return changes


def _update(space: Workspace, ocr: bool, report: Report, limits: Limits | None, paths: list[str] | None) -> Changes:
    space.home.create()
    space.home.clear_scratch()
    space.settings.restore_or_back_up()
    if space.user.database.exists():
        from desktop_miner.features.actions.api import recover

        recover(space)
    follow_links(space)
    indexer = Indexer(space.index, space.settings, report, limits)
    try:
        indexer.scan(paths)
        _finish(indexer)
        if ocr:
            from desktop_miner.engine.indexing.ocr_queue import status

            tesseract = status(space.index)
            if not tesseract.languages:
                raise MinerError(f"The files are indexed, but not their scans. {tesseract.advice}")
            indexer.queue_ocr(lambda: tesseract.languages, all_pictures=True)
            _finish(indexer)
        if indexer.changes.added > max(1000, indexer.changes.unchanged):
            purge.compact(space.index)
        space.index.snapshots.save()
    finally:
        indexer.rest()
    # Nothing may run again for weeks, so deleted text goes now, unless that would take long.
    tidy(space, indexer, report, eager=indexer.changes.removed > 0)
    return indexer.changes


def _finish(indexer: Indexer) -> None:
    while indexer.busy:
        indexer.step(0.1)


def tidy(space: Workspace, indexer: Indexer, report: Report, eager: bool = False) -> None:
    """What is left to do when all files are read, and the snapshots saved."""
    space.settings.restore_or_back_up()
    space.user.database.back_up()
    if indexer.recorder.must_purge or purge.is_due(space.index, eager):
        report(Progress("tidying"))
        purge.purge(space.index)
        indexer.recorder.must_purge = False
    else:
        space.index.snapshots.renew()
