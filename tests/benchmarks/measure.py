"""What the benchmarks share: timing, memory, tables, and running the command."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_time(action, times=5):
    return statistics.median(timed(action) for _ in range(times))


def percentiles(seconds):
    """Median and 95th percentile, in milliseconds."""
    ordered = sorted(seconds)
    return f"{1000 * statistics.median(ordered):.1f} / {1000 * ordered[(len(ordered) - 1) * 95 // 100]:.1f} ms"


def megabytes(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file()) / 1e6


def start(home, *arguments):
    environment = {**os.environ, "DESKTOP_MINER_HOME": str(home)}
    command = [sys.executable, "-m", "desktop_miner", *map(str, arguments)]
    return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def command(home, *arguments):
    if start(home, *arguments).wait():
        raise SystemExit(f"desktop-miner {arguments[0]} failed")


def command_with_memory(home, *arguments):
    """Seconds, and the most resident megabytes that any one of its processes was seen with."""
    began, process, peak = time.perf_counter(), start(home, *arguments), 0
    while True:
        with suppress(subprocess.TimeoutExpired):
            if process.wait(0.1):
                raise SystemExit(f"desktop-miner {arguments[0]} failed")
            return time.perf_counter() - began, peak / 1e6
        with suppress(psutil.Error):
            parent = psutil.Process(process.pid)
            peak = max(peak, *(one.memory_info().rss for one in (parent, *parent.children())))


def print_table(headings, rows):
    for row in (headings, ["---"] * len(headings), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
