"""Measures the window on a home that has been indexed.

    python -m tests.benchmarks.window HOME "boiler invoice" "tax return" ...

Start is timed in new processes, from their launch to the first query's painted results. Then each query is
typed a letter at a time and its first hits are previewed, while a 1 ms timer watches the UI thread for stalls.
Last, each page is opened. The watcher runs, as it does in use. Set QT_QPA_PLATFORM=offscreen where there is no display.
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent

from desktop_miner.gui.app import application
from desktop_miner.gui.instance import StartRequest
from desktop_miner.gui.page import PAGES
from desktop_miner.gui.search.page import SearchPage
from desktop_miner.gui.session import Session

_PAGE_TIME = 15_000
"""Milliseconds for each page to do its work and show it."""


class Driver(QObject):
    def __init__(self, home: Path) -> None:
        super().__init__()
        self.app = application()
        self.session = Session(self.app, home)
        self.box = self.session.context.search_box
        self.longest_stall = 0.0
        self._tick = 0.0
        self._timer = QTimer(self, interval=1, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._on_tick)

    def run(self, script: Callable[[], None]) -> None:
        def play() -> None:
            try:
                script()
            finally:
                self.session.window.quit_requested.emit()

        QTimer.singleShot(0, play)
        self.session.run(StartRequest("show"))

    @property
    def page(self) -> SearchPage:
        return self.session.window.page

    def until_painted(self, action: Callable[[], None]) -> float:
        """Seconds from the action until its results are on the screen."""
        start = time.perf_counter()
        action()
        loop = QEventLoop()
        searcher = self.page.searcher
        searcher.found.connect(loop.quit)
        on_failure = searcher.failed.connect(lambda _message: loop.exit(1))
        if loop.exec():
            raise RuntimeError(f"The search for {self.box.text()!r} failed: {self.page.message.detail.text()}")
        self.disconnect(on_failure)
        self.app.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.app.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        return time.perf_counter() - start

    def key(self, letter: str) -> None:
        self.app.sendEvent(self.box, QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, letter))

    def rest(self, milliseconds: int) -> None:
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def watch_for_stalls(self) -> None:
        self._tick = time.perf_counter()
        self._timer.start()

    def _on_tick(self) -> None:
        before, self._tick = self._tick, time.perf_counter()
        self.longest_stall = max(self.longest_stall, self._tick - before)


def first_result(driver: Driver, query: str) -> None:
    driver.until_painted(lambda: driver.box.set_query(query))
    print(flush=True)


def time_start(home: Path, query: str) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "tests.benchmarks.window", "--first-result", str(home), "--", query]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        if not process.stdout.readline():
            raise SystemExit("The window did not start.")
        return time.perf_counter() - start


def type_queries(driver: Driver, queries: list[str], pause: int) -> None:
    driver.until_painted(lambda: driver.box.set_query(queries[0]))
    driver.rest(1000)
    driver.watch_for_stalls()
    times = []
    for query in queries:
        driver.until_painted(lambda: driver.box.set_query(""))
        for letter in query:
            times.append(1000 * driver.until_painted(lambda letter=letter: driver.key(letter)))
            driver.rest(pause)
        for _ in range(5):
            driver.rest(250)
            driver.page.files.step(1)
    times.sort()
    median, p95 = statistics.median(times), times[int(0.95 * len(times))]
    print(f"keystroke to painted results  p50 {median:.0f} ms, p95 {p95:.0f} ms, over {len(times)} keystrokes")
    print(f"longest UI-thread stall       {1000 * driver.longest_stall:.0f} ms")
    for page in PAGES[1:]:
        driver.longest_stall = 0.0
        driver.session.window.go_to(page.title)
        driver.rest(_PAGE_TIME)
        print(f"the same, opening {page.title:12}{1000 * driver.longest_stall:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("queries", nargs="+")
    parser.add_argument("--starts", type=int, default=5)
    parser.add_argument("--pause", type=int, default=100, help="milliseconds from results to the next key")
    parser.add_argument("--first-result", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    home, queries = options.home.resolve(), options.queries
    if options.first_result:
        driver = Driver(home)
        driver.run(lambda: first_result(driver, queries[0]))
        return
    starts = [time_start(home, queries[0]) for _ in range(options.starts)]
    print(f"start to first result         {statistics.median(starts):.2f} s, median of {len(starts)}")
    driver = Driver(home)
    driver.run(lambda: type_queries(driver, queries, options.pause))


if __name__ == "__main__":
    main()
