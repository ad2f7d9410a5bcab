import os

from desktop_miner.engine.indexing.backlog import Backlog
from desktop_miner.engine.indexing.ocr_queue import ocr_jobs
from desktop_miner.engine.settings import Inbox, Settings
from tests.engine.readers.samples import page_picture


def test_inboxes_and_short_or_recent_papers_go_before_books(shelf):
    page = page_picture("A line of print").reduce(4)
    (shelf.root / "Inbox").mkdir()
    papers = [("Inbox/old", 1, 900), ("recent", 12, 2), ("letter", 1, 400), ("older", 2, 800)]
    papers += [("booklet", 12, 500), ("book", 60, 1)]
    for name, pages, days in papers:
        page.save(path := shelf.root / f"{name}.pdf", save_all=True, append_images=[page] * (pages - 1))
        os.utime(path, (when := path.stat().st_mtime - days * 86_400, when))
    shelf.index()
    settings = Settings(inboxes=(Inbox(str(shelf.root / "Inbox")),))
    jobs = ocr_jobs(shelf.library._space.index, settings, all_pictures=False)
    backlog = Backlog()
    # One by one and books first, as when they are found at different times.
    for job in sorted(jobs, key=lambda job: -job.stamp.size):
        backlog.add([job._replace(ocr_languages=("en",))])
    order = [backlog.next_chunk(2, ocr=True)[0].path for _ in jobs]
    assert order == [str(shelf.root / f"{name}.pdf") for name, _, _ in papers]
