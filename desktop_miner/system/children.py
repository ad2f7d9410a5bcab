"""The one runner of child processes: a child runs jobs one at a time, with progress, cancelling and limits."""

import multiprocessing
import os
import pickle
import queue
import signal
import sys
import threading
import time
import types
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.context import SpawnProcess
from multiprocessing.util import Finalize
from typing import Any, TypeVar, cast

from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.model import Progress
from desktop_miner.system import processes
from desktop_miner.system.display import filter_error_output

T = TypeVar("T")
_Orders = queue.SimpleQueue[tuple[bytes, threading.Event] | None]

NO_STEP = -1
_NOT_BEGUN = -2
_STOP = b"stop"
_ORDERLY_EXIT = 75
_TICK = 0.25
# Starting a process swaps the main module and collects every ended child's exit code, so threads take turns.
_TURN = threading.RLock()


class ChildDiedError(Exception):
    """The process ended in the middle of a job."""

    def __init__(self, exit_code: int | None) -> None:
        super().__init__(exit_code)
        self.was_killed = exit_code in (-9, -15)
        """Killed from outside, as at shutdown or when the machine is short of memory: no fault of the job."""


@dataclass
class Link:
    """A job's link to its parent."""

    state: Any
    """What the child's `setup` returned."""
    stop: threading.Event
    """Set when the job is cancelled or the parent is gone."""
    _pipe: Connection
    _step: Any
    _report_seconds: float
    _reported: float = 0.0

    def report(self, progress: Progress) -> None:
        """Raises `CancelledError` if the job should stop."""
        if self.stop.is_set():
            raise CancelledError("Cancelled.")
        if time.monotonic() - self._reported >= self._report_seconds:
            self._reported = time.monotonic()
            self._pipe.send(("progress", progress))

    def begin_step(self, number: int) -> None:
        """Restarts the time limit. The number is in shared memory, so the parent has it even after a crash."""
        self._step.value = number


class Child:
    """The process starts with the first job, and again after it has ended. Other threads may only call `close`.

    `setup` and jobs are pickled, so they are module-level functions or `partial`s of them. `setup` runs once in each
    process. The process ends after `idle_seconds` without a job. When the parent ends, a `disposable` child ends at
    once; any other is asked to stop, and may itself have children.
    """

    def __init__(
        self,
        setup: Callable[[], object] | None = None,
        *,
        idle_seconds: float | None = None,
        disposable: bool = False,
        report_seconds: float = 0.05,
    ) -> None:
        self.progress: Progress | None = None
        """The job's latest progress report."""
        self._options = (pickle.dumps(setup), idle_seconds, disposable, report_seconds)
        self._disposable = disposable
        self._process: SpawnProcess | None = None
        self._job = b""
        self._hang_up: Callable[[], object] = lambda: None
        self._outcome: tuple[str, Any] | None = ("result", None)
        self._closed = False

    @property
    def step(self) -> int:
        """The job's latest `begin_step`."""
        return max(NO_STEP, int(self._step.value)) if self._job else NO_STEP

    def launch(self) -> None:
        """Start the process ahead of its first job."""
        with _TURN:
            if self._closed:
                raise CancelledError("Cancelled.")
            if self._process and self._process.is_alive():
                return
            self._hang_up()
            # A fresh interpreter: forking a process that has threads, Qt or an open database is not safe.
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            self._pipe, self._step = ours, context.RawValue("i", _NOT_BEGUN)
            process = context.Process(target=_serve, args=[theirs, self._step, *self._options], daemon=self._disposable)
            # A spawned child imports the parent's main script, which would run a user's unguarded script again.
            main, sys.modules["__main__"] = sys.modules["__main__"], types.ModuleType("__main__")
            try:
                process.start()
            finally:
                sys.modules["__main__"] = main
                theirs.close()
            self._process = process
            # Python waits for its children at exit, and this one ends when its pipe does.
            self._hang_up = Finalize(self, ours.close, exitpriority=1)

    def start(self, job: Callable[[Link], object]) -> None:
        self._begin(pickle.dumps(job))

    def poll(self, timeout: float = 0) -> bool:
        """Whether the job has ended. Waits at most `timeout` for that, or for news of its progress."""
        try:
            while self._outcome is None and self._pipe.poll(timeout):
                kind, value = self._pipe.recv()
                if kind == "progress":
                    self.progress, timeout = value, 0
                else:
                    self._outcome = kind, value
        except (EOFError, OSError):
            self._note_death()
        return self._outcome is not None

    def result(self) -> Any:
        """The result of the job that has ended. Raises what it raised, or `ChildDiedError`."""
        assert self._outcome is not None
        kind, value = self._outcome
        if kind == "error":
            raise value
        return value

    def run(self, job: Callable[[Link], T], seconds: Callable[[int], float], memory: int | None = None) -> T:
        """Wait for a job. Past `seconds(step)` in one step, or past `memory` bytes, the process is killed.

        Time is counted in ticks, not read from a clock, so that a machine's sleep does not look like a hang.
        """
        self.start(job)
        step, spent, meter = NO_STEP, 0.0, None
        while not self.poll(_TICK):
            assert self._process and self._process.pid
            meter = meter or processes.UsageMeter(self._process.pid)
            passed, resident = meter.read(_TICK)
            step, spent = self.step, (spent + passed if self.step == step else 0)
            if spent >= seconds(step) or (memory and resident > memory):
                self.kill()
                raise TimeoutError if spent >= seconds(step) else MemoryError
        return cast(T, self.result())

    def cancel(self) -> None:
        """Ask the job to stop. It ends when it next checks for that."""
        if self._outcome is None:
            self._send(_STOP)

    def kill(self) -> None:
        """End the process at once, with whatever it has started."""
        with _TURN:
            if (process := self._process) and process.pid and process.is_alive():
                if self._outcome is None:
                    processes.kill_children(process.pid)
                process.kill()
        self._exit_code()

    def close(self, grace: float = 0) -> None:
        """End the process for good. A running job gets `grace` seconds to stop by itself."""
        self._closed = True
        if grace > 0:
            self.cancel()
            deadline = time.monotonic() + grace
            while (left := deadline - time.monotonic()) > 0 and not self.poll(left):
                pass
        self.kill()

    def _begin(self, job: bytes) -> None:
        self.launch()
        self._job, self._outcome, self.progress, self._step.value = job, None, None, _NOT_BEGUN
        self._send(job)

    def _send(self, message: bytes) -> None:
        # If the process has ended, `poll` finds that out.
        with suppress(OSError):
            self._pipe.send_bytes(message)

    def _exit_code(self) -> int | None:
        if self._process is None:
            return None
        # Wait only for a while: a process that waits for a dead network drive cannot be killed.
        if wait([self._process.sentinel], 5):
            with _TURN:
                self._process.join(5)
        return self._process.exitcode

    def _note_death(self) -> None:
        code = self._exit_code()
        error: Exception = ChildDiedError(code)
        if self._closed:
            error = CancelledError("Cancelled.")
        elif self._step.value == _NOT_BEGUN and not ChildDiedError(code).was_killed:
            if code == _ORDERLY_EXIT:
                # Its idle time ran out just as the job was sent.
                self._begin(self._job)
                return
            error = MinerError(f"A worker process could not start (exit code {code}).")
        self._outcome = "error", error


def _serve(
    pipe: Connection, step: Any, setup: bytes, idle_seconds: float | None, disposable: bool, report_seconds: float
) -> None:
    # Ctrl-C reaches the whole process group. The parent decides what becomes of its children.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    filter_error_output()
    jobs: _Orders = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[pipe, jobs, disposable], daemon=True).start()
    with ExitStack() as stack, suppress(queue.Empty, OSError):
        state, failure = None, None
        try:
            state = prepare() if (prepare := pickle.loads(setup)) else None
            if isinstance(state, AbstractContextManager):
                state = stack.enter_context(state)
        except Exception as error:
            failure = error
        order = jobs.get()
        while order:
            step.value = NO_STEP
            link = Link(state, order[1], pipe, step, report_seconds)
            pipe.send_bytes(_pickled_error(failure) if failure else _outcome(order[0], link))
            order = None if failure else jobs.get(timeout=idle_seconds)
    # Unloading the libraries can take seconds, and the parent may be waiting.
    os._exit(_ORDERLY_EXIT)


def _listen(pipe: Connection, jobs: _Orders, disposable: bool) -> None:
    stop = threading.Event()
    with suppress(EOFError, OSError):
        while True:
            if (message := pipe.recv_bytes()) == _STOP:
                stop.set()
            else:
                stop = threading.Event()
                jobs.put((message, stop))
    if disposable:
        processes.kill_children(os.getpid())
        os._exit(1)
    stop.set()
    jobs.put(None)


def _outcome(job: bytes, link: Link) -> bytes:
    try:
        return pickle.dumps(("result", pickle.loads(job)(link)))
    except Exception as error:
        return _pickled_error(error)


def _pickled_error(error: Exception) -> bytes:
    try:
        pickle.loads(message := pickle.dumps(("error", error)))
    except Exception:
        return pickle.dumps(("error", RuntimeError(type(error).__name__)))
    return message
