import threading

import pytest

from desktop_miner.errors import MinerError
from desktop_miner.gui.calls import Latest, Workers


@pytest.fixture
def workers(qapp, home):
    workers = Workers(home)
    yield workers
    workers.close(10)


def test_work_runs_off_the_ui_thread_and_answers_on_it(qtbot, workers):
    threads = []
    workers.slow(lambda _: threading.current_thread(), lambda ran: threads.extend((ran, threading.current_thread())))
    qtbot.waitUntil(lambda: bool(threads))
    assert [thread is threading.main_thread() for thread in threads] == [False, True]


def test_superseded_calls_are_dropped_or_never_run(qtbot, workers):
    latest, started, release = Latest(workers.search), threading.Event(), threading.Event()
    ran, answers = [], []

    def ask(name):
        def job(_library):
            started.set()
            release.wait(10)
            ran.append(name)
            return name

        latest.call(job, answers.append, answers.append)

    ask("running")
    started.wait(10)
    ask("waiting")
    ask("newest")
    release.set()
    qtbot.waitUntil(lambda: not latest.busy)
    assert (ran, answers) == (["running", "newest"], ["newest"])


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (MinerError("The disk is full."), "The disk is full."),
        (PermissionError(13, "Permission denied", "/a"), "Permission denied: /a"),
        (KeyError("x"), "Something went wrong (KeyError"),
    ],
)
def test_a_failure_is_told_and_the_worker_goes_on(qtbot, workers, error, message):
    def fail(_library):
        raise error

    for _ in range(2):
        with qtbot.waitSignal(workers.failed) as failed:
            workers.quick.call(fail)
        assert failed.args[0].startswith(message)


def test_closing_does_not_wait_for_a_slow_call(workers):
    release = threading.Event()
    workers.slow(lambda _library: release.wait(10))
    assert not workers.close(0)
    release.set()
    assert workers.close(10)
