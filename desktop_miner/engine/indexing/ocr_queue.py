"""Which files OCR should read, in which order and in which languages."""

import locale
import time

from desktop_miner.engine.indexing.worker import Job
from desktop_miner.engine.readers.ocr import engines
from desktop_miner.engine.settings import Settings
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import OcrNeed
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES
from desktop_miner.model import OcrStatus
from desktop_miner.system.files import is_inside, is_within

# Each language slows Tesseract down, and a stray document should not add one.
_MOST_LANGUAGES = 3
_LEAST_SHARE = 0.02

_LETTER_PAGES, _BOOK_PAGES = 4, 30
_RECENT_SECONDS = 30 * 86_400


def ocr_jobs(index: Index, settings: Settings, all_pictures: bool) -> list[Job]:
    """Scans, and the other pictures too: all of them, or those of the folders that ask for it. No languages yet."""
    any_pictures = all_pictures or any(root.ocr_pictures for root in settings.folders)
    inboxes = {inbox.path for inbox in settings.inboxes}
    jobs: dict[str, Job] = {}
    with index.reading():
        away = [found.path for found in index.catalog.obstacles()]
        for need in (OcrNeed.AWAITED, OcrNeed.IMPROVABLE, *[OcrNeed.OPTIONAL] * any_pictures):
            for file, start, pages in index.catalog.files_for_ocr(need):
                root = settings.root_of(file.path)
                pictures = all_pictures or bool(root and root.ocr_pictures)
                reachable = not file.retry and not any(is_inside(file.path, top) for top in away)
                if reachable and (pictures or need != OcrNeed.OPTIONAL):
                    rank = _rank(need, pages, file.stamp.mtime, is_within(file.path, inboxes))
                    job = Job(file.path, file.stamp, "counted", start, all_pictures=pictures, ocr_rank=rank)
                    job = jobs.get(file.path, job)
                    jobs[file.path] = job._replace(start=min(start, job.start))
    return list(jobs.values())


def _rank(need: OcrNeed, pages: int, mtime: int, in_inbox: bool) -> tuple[int, int]:
    """Inboxes, since their files wait to be filed. Then papers, newest first; then books, shortest first."""
    if need != OcrNeed.AWAITED:
        return (4 if need == OcrNeed.IMPROVABLE else 5), -mtime
    is_recent = time.time() - mtime / 1e6 < _RECENT_SECONDS
    if pages <= (_BOOK_PAGES if in_inbox or is_recent else _LETTER_PAGES):
        return (0 if in_inbox else 1), -mtime
    return (2 if in_inbox else 3), pages


def status(index: Index) -> OcrStatus:
    with index.reading():
        counts = index.snapshots.matrix().languages_with_text()
    common = [code for code, count in counts.items() if count >= _LEAST_SHARE * sum(counts.values())]
    common.sort(key=lambda code: -counts[code])
    # A library of nothing but scans has no language yet; the user's own is the best guess.
    own = (locale.getlocale()[0] or "").partition("_")[0]
    wanted = [*(LANGUAGES[code] for code in common[:_MOST_LANGUAGES]), own if len(own) == 2 else ENGLISH, ENGLISH]
    wanted = list(dict.fromkeys(wanted))
    return engines.status(wanted)
