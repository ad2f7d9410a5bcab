from types import SimpleNamespace

import pytest

from desktop_miner.engine.indexing import backlog
from desktop_miner.engine.indexing.worker import Job
from desktop_miner.engine.store.records import Stamp


def test_the_time_left_never_grows_during_one_long_file(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 100)
    monkeypatch.setattr(backlog, "time", clock)
    jobs, waiting = [Job(f"{number}.pdf", Stamp(5000, 0, number), "counted") for number in range(3)], backlog.Backlog()

    def left_at(now):
        clock.monotonic = lambda: now
        return waiting.progress("ocr").seconds_left

    waiting.add(jobs)
    assert left_at(100) is left_at(110) is None
    waiting.note_done(jobs[:1])
    assert [left_at(110), left_at(125)] == pytest.approx([20, 5])
    assert left_at(140) is None
