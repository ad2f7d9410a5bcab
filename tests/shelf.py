"""A folder of files with a library of its own, for tests of the engine."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

from desktop_miner import Library

LONG_AGO = 1_600_000_000.25


def allowed(name):
    """The name without the characters that this system refuses."""
    return name if os.name == "posix" else re.sub('[<>"]', "'", name)


class Shelf:
    def __init__(self, base):
        self.base = Path(base).resolve()
        self.root, self.home = self.base / "Shelf", self.base / "home"
        self.root.mkdir(exist_ok=True)
        self.library = Library(self.home)

    def write(self, name, content, mtime=LONG_AGO):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        if mtime is not None:
            os.utime(path, (mtime, mtime))
        return path

    def fill(self, files):
        for name, content in files.items():
            self.write(name, content)
        self.index()
        return self

    def index(self, **options):
        """The counts that are not zero."""
        return {name: count for name, count in vars(self.library.index(self.root, **options)).items() if count}

    def hits(self, query, **options):
        return self.library.search.find(query, **{"limit": 1000, **options}).hits

    def found(self, query, **options):
        return [self.name(hit.path) for hit in self.hits(query, **options)]

    def name(self, path):
        return Path(os.path.relpath(path, self.root)).as_posix()

    def state(self, name):
        return self.library.status_of(self.root / name).state

    def traces_of(self, word):
        """The files of the home that hold these bytes."""
        return [path.name for path in self.home.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]

    def faults(self):
        return [finding for finding in self.library.doctor() if not finding.ok]

    def start(self, *arguments, **options):
        environment = {**os.environ, "DESKTOP_MINER_HOME": str(self.home), "DESKTOP_MINER_DEBUG": ""}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8", **options}
        return subprocess.Popen([sys.executable, "-m", "desktop_miner", *map(str, arguments)], env=environment, **pipes)

    def run(self, *arguments, **options):
        """Exit status, output and messages of the command."""
        with self.start(*arguments, **options) as process:
            output, messages = process.communicate(timeout=120)
        return process.returncode, output, messages


def wait_until(condition, seconds=60):
    """The limit is only there to end a test that fails."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def mailbox(bodies, first=0):
    return "".join(
        f"From kim@example.org Mon Mar  3 10:00:00 2014\nFrom: kim@example.org\nSubject: Note {number}\n\n{body}\n\n"
        for number, body in enumerate(bodies, first)
    )
