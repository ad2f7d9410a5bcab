"""The watcher's loop. Any number may run on one home; the one that holds the lock works."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import filelock

from desktop_miner.background import activity
from desktop_miner.background.chores import ChoreRunner
from desktop_miner.engine.indexing import ocr_queue as ocr
from desktop_miner.engine.indexing.indexer import Indexer
from desktop_miner.engine.indexing.salvage import renew_if_damaged
from desktop_miner.engine.indexing.throttle import Throttle
from desktop_miner.engine.indexing.watcher import Watcher
from desktop_miner.engine.settings import Settings
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import CancelledError, DamagedIndexError, MinerError
from desktop_miner.features.folders.api import follow_links
from desktop_miner.features.indexing.api import tidy
from desktop_miner.model import Activity, Progress
from desktop_miner.system import log, memory, power

# All in seconds.
_IDLE_TURN = 5
_SHORT_TURN = 0.5
_BUSY_TURN = 0.05
_POLL_INTERVAL = 60
_FULL_SCAN = 12 * 3600
_UPKEEP = 600
_FIRST_RETRY, _LAST_RETRY = 20, 3600
_WORKER_IDLE_TIME = 20
_AFTER_ERROR = 15
_POWER_CHECK = 15
_PROGRESS = 0.2


class _Timers:
    """When each of the loop's tasks is next due. One that was never set is due."""

    def __init__(self) -> None:
        self._due: dict[str, float] = {}

    def set(self, task: str, seconds: float = 0) -> None:
        self._due[task] = time.monotonic() + seconds

    def is_due(self, task: str) -> bool:
        return time.monotonic() >= self._due.get(task, 0)


class WatcherLoop:
    def __init__(
        self, space: Workspace, stop: threading.Event, report: Callable[[Activity], None] | None = None
    ) -> None:
        self._space, self._stop, self._report = space, stop, report
        self._wakeup = threading.Event()
        self._timers = _Timers()
        self._indexer = Indexer(space.index, space.settings, self._progress)
        self._indexer.rereads = 0
        self._indexer.throttle = self._throttle = Throttle()
        self._chores = ChoreRunner(space)
        self._watcher: Watcher | None = None
        self._settings: Settings | None = None
        self._wake_time = 0
        self._retry_after = _FIRST_RETRY
        self._error: str | None = None
        self._saving_power = self._scans_wait = False
        self._activity = Activity()

    def run(self) -> None:
        home = self._space.home
        home.create()
        lock = filelock.FileLock(home.watcher_lock)
        try:
            while not self._try_lock(lock):
                if self._stop.wait(2 * _SHORT_TURN):
                    return
        except OSError as error:
            raise home.cannot_write(error) from error
        try:
            log.write(home.path, "The watcher started.")
            home.clear_scratch()
            self._space.index.database.stopping = self._should_stop
            threading.Thread(target=self._wake_at_stop, daemon=True).start()
            while not self._stop.is_set():
                self._guarded_turn()
        except Exception as error:
            log.write(home.path, "The watcher crashed.", error)
            raise
        finally:
            log.write(home.path, "The watcher stopped.")
            self._stop_work()
            if self._watcher:
                self._watcher.close()
            activity.publish(home, Activity())
            lock.release()

    def _wake_at_stop(self) -> None:
        self._stop.wait()
        self._wakeup.set()

    def _try_lock(self, lock: filelock.BaseFileLock) -> bool:
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            self._report_change(Activity(notes=("Another watcher is at work; this one takes over when it ends.",)))
        return lock.is_locked

    def _guarded_turn(self) -> None:
        try:
            self._turn()
        except CancelledError:
            self._stop_work()
        except (MinerError, OSError) as error:
            self._stop_work()
            if self._error != str(error):
                log.write(self._space.home.path, "The watcher could not go on.", error)
            self._error = str(error)
            self._publish(Progress())
            self._timers.set("scan")
            self._timers.set("work", 1 if isinstance(error, DamagedIndexError) else _AFTER_ERROR)
            self._stop.wait(_SHORT_TURN)

    def _turn(self) -> None:
        self._wakeup.clear()
        self._read_requests()
        if self._settings and self._settings.paused:
            self._stop_work()
            self._publish(Progress("paused"))
            self._stop.wait(_SHORT_TURN)
            return
        if self._timers.is_due("work"):
            self._follow_power()
            self._scan_due()
            if self._indexer.busy:
                before = self._space.index.counter("generation")
                self._indexer.step(_BUSY_TURN)
                if self._space.index.counter("generation") != before:
                    self._timers.set("upkeep")
            # OCR can take days, and must not keep filing or the purge waiting.
            if not self._indexer.reading:
                self._upkeep()
            self._chores.poll(start=not self._indexer.reading)
            self._error = None
            if self._indexer.busy:
                return
        self._publish(self._chores.progress)
        due = self._watcher.pending.next_due() if self._watcher and not self._error else None
        # Once something is pending there is no need to wake for each further event.
        if due is None:
            self._wakeup.wait(_SHORT_TURN if self._chores.running or self._throttle.is_holding else _IDLE_TURN)
        else:
            self._stop.wait(min(due - time.monotonic(), 0.25))

    def _read_requests(self) -> None:
        """Other processes ask by changing the settings, or by touching a file."""
        space, old = self._space, self._settings
        self._settings = new = space.settings.load()
        wake_time = 0
        with suppress(OSError):
            wake_time = os.stat(space.home.wake).st_mtime_ns
        if wake_time != self._wake_time or renew_if_damaged(space):
            self._wake_time = wake_time
            self._indexer.rest(drop_ocr=True)
            self._timers = _Timers()
            self._indexer.throttle = self._throttle = Throttle()
        if old and new is not old:
            for task in ("work", "drives", "power", "upkeep"):
                self._timers.set(task)
            if new.exclusions != old.exclusions or not set(old.folders) <= set(new.folders):
                self._timers.set("scan")
            if old.ocr and not new.ocr:
                self._indexer.rest(drop_ocr=True)

    def _follow_power(self) -> None:
        """On battery, OCR and the slow chores wait. Files are still read, so search by words stays current."""
        if not self._timers.is_due("power"):
            return
        self._timers.set("power", _POWER_CHECK)
        unplugged, allowed = power.on_battery(), self._space.settings.load().on_battery
        if allowed and not unplugged:
            self._space.settings.update(lambda settings: replace(settings, on_battery=False))
        if (saving := unplugged and not allowed) != self._saving_power:
            self._saving_power, self._scans_wait = saving, False
            self._chores.save_power(saving)
            if saving:
                self._indexer.rest(drop_ocr=True)
            self._timers.set("upkeep")

    def _queue_ocr(self) -> None:
        index, settings = self._space.index, self._space.settings.load()
        if self._saving_power:
            waiting = settings.ocr and ocr.ocr_jobs(index, settings, all_pictures=False)
            self._scans_wait = bool(waiting and ocr.status(index).languages)
        elif settings.ocr:
            self._indexer.queue_ocr(lambda: ocr.status(index).languages)

    def _scan_due(self) -> None:
        """Scan what is due. If a scan is cut short, a full one takes its place."""
        indexer, timers = self._indexer, self._timers
        self._watcher = watcher = self._watcher or Watcher(indexer.rules, self._space.home, self._wakeup.set)
        folders = []
        if timers.is_due("drives"):
            follow_links(self._space)
            folders = watcher.follow(indexer.rules)
            timers.set("drives", _IDLE_TURN - _SHORT_TURN)
        if timers.is_due("poll"):
            folders += watcher.needs_polling()
        if timers.is_due("retry") and not indexer.busy:
            folders += self._to_retry()
        changed, everything = watcher.pending.take(time.monotonic()), timers.is_due("scan")
        changed += self._throttle.release(time.monotonic())
        if not (changed or folders or everything):
            return
        timers.set("scan")
        started = time.monotonic()
        if changed:
            indexer.scan(changed, emptied=watcher.attached())
        if everything or folders:
            indexer.scan(None if everything else folders)
            # However large the share, scanning it takes a fiftieth of the time at most.
            if timers.is_due("poll"):
                timers.set("poll", max(_POLL_INTERVAL, 50 * (time.monotonic() - started)))
        timers.set("scan", _FULL_SCAN)
        timers.set("upkeep")

    def _to_retry(self) -> list[str]:
        """Files and folders that failed for a cause that may pass. The wait doubles while any remain."""
        with self._space.reading() as index:
            paths = [file.path for file in index.catalog.files_to_retry() if not file.placeholder]
            paths += [found.path for found in index.catalog.obstacles()]
        self._retry_after = min(2 * self._retry_after, _LAST_RETRY) if paths else _FIRST_RETRY
        self._timers.set("retry", self._retry_after if paths else _UPKEEP)
        return paths

    def _upkeep(self) -> None:
        space, indexer, timers = self._space, self._indexer, self._timers
        if timers.is_due("upkeep"):
            self._queue_ocr()
            space.index.snapshots.save()
            tidy(space, indexer, self._progress)
            self._chores.note_change()
            if indexer.had_transient_failure:
                indexer.had_transient_failure = False
                timers.set("retry", self._retry_after)
            timers.set("upkeep", _UPKEEP)
            timers.set("rest", _WORKER_IDLE_TIME)
        elif timers.is_due("rest") and not indexer.busy:
            indexer.rest()
            space.close()
            memory.release_memory()
            timers.set("rest", _FULL_SCAN)

    def _stop_work(self) -> None:
        self._indexer.rest()
        self._chores.stop()

    def _should_stop(self) -> bool:
        return self._stop.is_set() or self._space.settings.load().paused

    def _progress(self, progress: Progress) -> None:
        if self._should_stop():
            raise CancelledError("Stopped.")
        if progress.phase != self._activity.progress.phase or self._timers.is_due("progress"):
            self._timers.set("progress", _PROGRESS)
            self._publish(progress)

    def _publish(self, progress: Progress) -> None:
        polled = self._watcher.needs_polling() if self._watcher else {}
        notes = [f"{root} {why}, so it is scanned about once a minute." for root, why in polled.items()][:10]
        if held := ["reading scans"] * self._scans_wait + self._chores.held_work:
            notes.insert(0, f"Paused on battery: {', '.join(held)}.")
        now = Activity(True, progress, (*notes, *self._chores.errors.values()), self._error, bool(held))
        if now != self._activity:
            activity.publish(self._space.home, now)
            self._report_change(now)

    def _report_change(self, now: Activity) -> None:
        if self._report and now != self._activity:
            self._report(now)
        self._activity = now
