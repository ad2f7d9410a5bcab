"""How long the grid holds up the window with 50,000 made-up photos: python -m tests.benchmarks.grid"""

import random
import statistics
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from desktop_miner.gui.files.thumbnails import Picture
from desktop_miner.gui.search.results_view import ResultsView
from desktop_miner.gui.session import Session
from desktop_miner.model import Hit

PHOTOS, BATCH = 50_000, 500


def photos():
    chance, date = random.Random(0), time.time()
    for number in range(PHOTOS):
        date -= 86_400 if chance.random() < 0.1 else 10
        name = f"IMG_{number}.jpg"
        yield Hit(f"/Pictures/{name}", None, name, name, "picture", 1, date, 0, None, "", [], [], False, [])


def measure(view, what, steps):
    spent = []
    for step in steps:
        start = time.thread_time()
        step()
        QApplication.processEvents()
        view.viewport().repaint()
        spent.append(1000 * (time.thread_time() - start))
    print(f"{what}: median {statistics.median(spent):.1f}, worst {max(spent):.1f} CPU ms")


def main(home):
    session, hits = Session(QApplication([]), home), list(photos())
    image = QImage(140, 105, QImage.Format.Format_RGB32)
    session.context.thumbnails.picture = lambda hit, side: Picture(image)
    view = ResultsView(session.context)
    view.resize(1200, 900)
    view.show_order("date", False, by_day=True)
    view.set_view("grid")
    view.show()
    QTest.qWaitForWindowExposed(view)
    view.show_hits(hits[:BATCH])
    bar, starts = view.verticalScrollBar(), range(BATCH, PHOTOS, BATCH)
    measure(view, "Adding a batch", (lambda at=at: view.rows.extend(hits[at : at + BATCH]) for at in starts))
    measure(view, "A turn of the wheel", [lambda: bar.setValue(bar.value() + 72)] * 100)
    measure(view, "A jump", [lambda: bar.setValue(random.randrange(bar.maximum()))] * 100)
    measure(view, "Selecting all", [view.selection.select_all])
    measure(view, "A jump, with all selected", [lambda: bar.setValue(random.randrange(bar.maximum()))] * 50)
    session.close()
    for widget in (view, session.window):
        widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        main(Path(home))
