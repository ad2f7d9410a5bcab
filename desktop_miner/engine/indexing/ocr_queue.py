"""Which files OCR should read, and in which languages."""

import locale

from desktop_miner.engine.indexing.worker import Job
from desktop_miner.engine.readers import ocr
from desktop_miner.engine.settings import Settings
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import OcrNeed
from desktop_miner.engine.text.languages import ENGLISH, LANGUAGES
from desktop_miner.model import OcrStatus
from desktop_miner.system.files import is_inside

# Each language slows Tesseract down, and a stray document should not add one.
_MOST_LANGUAGES = 3
_LEAST_SHARE = 0.02


def ocr_jobs(index: Index, settings: Settings, all_pictures: bool) -> list[Job]:
    """Scans, and the other pictures too: all of them, or those of the folders that ask for it. No languages yet."""
    any_pictures = all_pictures or any(root.ocr_pictures for root in settings.folders)
    jobs: dict[str, Job] = {}
    with index.reading():
        away = [found.path for found in index.catalog.obstacles()]
        for need in (OcrNeed.AWAITED, OcrNeed.OPTIONAL) if any_pictures else (OcrNeed.AWAITED,):
            for file, start in index.catalog.files_for_ocr(need):
                root = settings.root_of(file.path)
                pictures = all_pictures or bool(root and root.ocr_pictures)
                reachable = not file.retry and not any(is_inside(file.path, top) for top in away)
                if reachable and (pictures or need == OcrNeed.AWAITED):
                    start = min(start, jobs[file.path].start) if file.path in jobs else start
                    jobs[file.path] = Job(file.path, file.stamp, "counted", start, all_pictures=pictures)
    return list(jobs.values())


def status(index: Index) -> OcrStatus:
    with index.reading():
        counts = index.snapshots.matrix().languages_with_text()
    common = [code for code, count in counts.items() if count >= _LEAST_SHARE * sum(counts.values())]
    common.sort(key=lambda code: -counts[code])
    # A library of nothing but scans has no language yet; the user's own is the best guess.
    own = (locale.getlocale()[0] or "").partition("_")[0]
    wanted = [*(LANGUAGES[code] for code in common[:_MOST_LANGUAGES]), own if len(own) == 2 else ENGLISH, ENGLISH]
    wanted = list(dict.fromkeys(wanted))
    installed = ocr.installed_languages()
    if installed is None:
        return OcrStatus(False, [], wanted, ocr.advice(None))
    missing = [code for code in wanted if code not in installed]
    return OcrStatus(
        True, [code for code in wanted if code in installed], missing, ocr.advice(missing) if missing else None
    )
