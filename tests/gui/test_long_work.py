import os
import time
from functools import partial

import psutil
import pytest

from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.gui.calls import Workers
from desktop_miner.gui.long_work import LongWork
from desktop_miner.model import Progress

PATIENCE = 60_000


def pid(_library, _progress):
    return os.getpid()


def refuse(message, _library, _progress):
    raise MinerError(message)


def crash(_library, _progress):
    os._exit(9)


def endless(_library, progress):
    try:
        while True:
            progress(Progress("mining", os.getpid()))
            time.sleep(0.01)
    except CancelledError:
        return "tidied up"


@pytest.fixture
def workers(qapp, home):
    workers = Workers(home)
    yield workers
    assert workers.close(20)


def outcome(qtbot, work, job):
    answers = []
    work.start(job, answers.append, answers.append)
    qtbot.waitUntil(lambda: not work.busy, timeout=PATIENCE)
    return answers[0]


def test_one_child_serves_job_after_job_and_a_crash_is_told(qtbot, workers):
    work = LongWork(workers, print)
    child = outcome(qtbot, work, pid)
    assert child != os.getpid()
    assert outcome(qtbot, work, partial(refuse, "No room.")) == "No room."
    assert outcome(qtbot, work, pid) == child
    assert "stopped unexpectedly" in outcome(qtbot, work, crash)


@pytest.mark.parametrize("gentle", [False, True])
def test_cancelling_kills_or_asks(qtbot, workers, gentle):
    seen, answers = [], []
    work = LongWork(workers, seen.append, gentle)
    work.start(endless, answers.append, answers.append)
    qtbot.waitUntil(lambda: bool(seen), timeout=PATIENCE)
    work.cancel()
    qtbot.waitUntil(lambda: not work.busy and (gentle or not psutil.pid_exists(seen[0].done)), timeout=PATIENCE)
    assert answers == (["tidied up"] if gentle else [])
