"""The share of indexing that cannot run in parallel, and the memory of each process. Not for Windows.

python -m tests.benchmarks.writer FOLDER

It counts processor time, so other work on the machine changes little.
"""

import os
import resource
import sys
import tempfile
import time
from contextlib import suppress

from desktop_miner.cli.main import main as run_command


def main():
    with tempfile.TemporaryDirectory() as home, suppress(SystemExit):
        os.environ["DESKTOP_MINER_HOME"], sys.argv[1:] = home, ["index", sys.argv[1]]
        run_command()
    own, workers = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    serial, total = time.thread_time(), time.process_time() + workers.ru_utime + workers.ru_stime
    megabyte = 1e6 if sys.platform == "darwin" else 1e3
    print(f"Processor time: {total:.2f} s, of which the writer's thread has {serial:.2f} s, {serial / total:.0%}")
    print(f"Memory: {own.ru_maxrss / megabyte:.0f} MB in the writer, {workers.ru_maxrss / megabyte:.0f} MB in a worker")


if __name__ == "__main__":
    main()
