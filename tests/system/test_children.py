import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from functools import partial

import psutil
import pytest

from desktop_miner.errors import CancelledError
from desktop_miner.model import Progress
from desktop_miner.system.children import Child, ChildDiedError
from desktop_miner.system.processes import output_of
from tests.shelf import wait_until

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def own_id(link):
    return os.getpid()


def report_for_ever(link):
    while True:
        link.report(Progress("reading", 1, 2))
        time.sleep(0.01)


def crash(link):
    link.begin_step(7)
    ctypes.string_at(0)


def hoard(link):
    link.state = b"x" * (200 << 20)
    time.sleep(600)


def stop_self(link):
    link.begin_step(0)
    os.kill(os.getpid(), signal.SIGSTOP)
    return "woken"


def patient(step):
    return 120


@pytest.fixture
def child():
    with closing(Child()) as child:
        yield child


def test_a_job_reports_and_is_cancelled_and_the_process_serves_the_next(child):
    first = child.run(own_id, patient)
    child.start(report_for_ever)
    wait_until(lambda: not child.poll() and child.progress)
    assert child.progress.total == 2
    child.cancel()
    wait_until(child.poll)
    with pytest.raises(CancelledError):
        child.result()
    assert child.run(own_id, patient) == first


def test_a_crash_names_its_step_and_the_next_job_gets_a_new_process(child):
    first = child.run(own_id, patient)
    with pytest.raises(ChildDiedError) as caught:
        child.run(crash, patient)
    assert (child.step, caught.value.was_killed) == (7, False)
    assert child.run(own_id, patient) != first


def test_memory_is_limited_without_the_systems_help(child):
    with pytest.raises(MemoryError):
        child.run(hoard, patient, memory=150 << 20)


def test_a_job_sent_as_the_idle_process_ends_still_runs():
    with closing(Child(idle_seconds=0)) as child:
        assert all(child.run(own_id, patient) for _ in range(4))


@posix
def test_time_spent_stopped_is_no_hang(child):
    process = psutil.Process(child.run(own_id, patient))

    def wake():
        wait_until(lambda: process.status() == psutil.STATUS_STOPPED)
        time.sleep(1.5)
        process.resume()

    threading.Thread(target=wake).start()
    assert child.run(stop_self, lambda step: 1 if step == 0 else 120) == "woken"


def nap(seconds, link):
    link.begin_step(0)
    time.sleep(seconds)
    return "rested"


def test_a_jump_of_the_clocks_is_no_hang(child, monkeypatch):
    child.run(own_id, patient)
    hours = iter(range(0, 10**9, 3600))
    monkeypatch.setattr(time, "time", lambda: next(hours))
    assert child.run(partial(nap, 0.6), patient) == "rested"


def test_a_script_needs_no_main_guard_and_need_not_close_its_child(tmp_path):
    (tmp_path / "script.py").write_text(
        "from desktop_miner.system.children import Child\n"
        "child = Child()\nprint('once', child.run(bool, lambda step: 120))\n"
    )
    assert subprocess.check_output([sys.executable, tmp_path / "script.py"], text=True, timeout=120) == "once True\n"


@pytest.mark.parametrize(
    ("code", "seconds", "output"), [("print(input(), end='')", 120, b"hi"), ("while 1: 0", 0.2, b"")]
)
def test_another_program_answers_or_is_killed(code, seconds, output):
    process = subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert (output_of(process, b"hi\n", seconds), bool(process.returncode)) == (output, not output)
