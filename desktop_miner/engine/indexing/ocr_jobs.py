"""Which files OCR should look at."""

from desktop_miner.engine.indexing.worker import Job
from desktop_miner.engine.settings import Settings
from desktop_miner.engine.store.index import Index
from desktop_miner.engine.store.records import Ocr
from desktop_miner.system.files import is_inside


def ocr_jobs(index: Index, settings: Settings, all_pictures: bool) -> list[Job]:
    """Scans, and the other pictures too: all of them, or those of the folders that ask for it. No languages yet."""
    any_pictures = all_pictures or any(root.ocr_pictures for root in settings.folders)
    jobs: dict[str, Job] = {}
    with index.reading():
        away = [found.path for found in index.catalog.obstacles()]
        for need in (Ocr.AWAITED, Ocr.OPTIONAL) if any_pictures else (Ocr.AWAITED,):
            for file, start in index.catalog.files_for_ocr(need):
                root = settings.root_of(file.path)
                pictures = all_pictures or bool(root and root.ocr_pictures)
                reachable = not file.retry and not any(is_inside(file.path, top) for top in away)
                if reachable and (pictures or need == Ocr.AWAITED):
                    start = min(start, jobs[file.path].start) if file.path in jobs else start
                    jobs[file.path] = Job(file.path, file.stamp, "counted", start, all_pictures=pictures)
    return list(jobs.values())
