"""A failure at every step of a move and of its undo. The bytes survive, and the journal agrees with the disk."""

import errno
import os
import shutil
import signal
from itertools import count
from types import SimpleNamespace

import pytest

from desktop_miner.engine.home import Home
from desktop_miner.engine.store.user import UserData
from desktop_miner.engine.store.user_filing import Journal
from desktop_miner.errors import MinerError
from desktop_miner.features.actions.mover import Mover
from desktop_miner.features.actions.planning import Planner
from desktop_miner.system import renaming
from tests.features.filing.household import tree

FILES = {"bill.txt": b"a bill", "trip/one.txt": b"first", "trip/two.txt": b"second"}
STEPS = [
    (renaming, "_rename_exclusively"),
    (renaming, "sync_file"),
    (shutil, "copyfile"),
    (shutil, "copystat"),
    *((os, name) for name in ("mkdir", "unlink", "rmdir", "link", "rename")),
    *((Journal, name) for name in ("begin", "save", "note_made")),
]


class Scene:
    def __init__(self, base):
        self.files, self.home = base / "files", Home(base / "home")
        self.inbox, self.filed = self.files / "inbox", self.files / "filed"
        for name, content in FILES.items():
            (self.inbox / name).parent.mkdir(parents=True, exist_ok=True)
            (self.inbox / name).write_bytes(content)
        (self.inbox / "bill.txt").chmod(0o640)
        self.before = tree(self.files)
        self.plan = Planner([]).plan({str(self.inbox / name): str(self.filed) for name in ("bill.txt", "trip")}, {})

    def do(self, action):
        """As one run of the app, with a journal that it opens and closes."""
        user = UserData(self.home)
        user.database._synchronous = "OFF"
        try:
            journal = Journal(user.database)
            mover = Mover(journal, lambda path: False, lambda progress: None)
            mover.recover()
            return action(mover, journal)
        finally:
            user.close()

    def apply(self):
        return self.do(lambda mover, _: mover.apply(self.plan))

    def undo(self):
        return self.do(lambda mover, journal: (batch := journal.last_by_user()) and mover.undo(batch))

    def assert_bytes_survive(self):
        found = [value[0] for value in tree(self.files).values() if value]
        assert all(content in found for content in FILES.values())

    def assert_journal_agrees(self):
        entries = self.do(lambda _, journal: journal.entries(1))
        for entry in entries:
            assert entry.state in ("moved", "left", "undone")
            place = entry.target if entry.state == "moved" else entry.source
            for name, content in FILES.items():
                top, _, below = name.partition("/")
                if entry.source.endswith(top):
                    assert (self.files / place / below).read_bytes() == content
        assert not list(self.files.rglob(".moving-*"))


@pytest.fixture(params=["one volume", "two volumes", *["no exclusive rename"] * (os.name == "posix")])
def system(request, monkeypatch):
    real = renaming._rename_exclusively

    def rename(source, target):
        if request.param == "no exclusive rename":
            return errno.EINVAL
        crosses = request.param == "two volumes" and os.path.dirname(source) != os.path.dirname(target)
        return errno.EXDEV if crosses else real(source, target)

    monkeypatch.setattr(renaming, "_rename_exclusively", rename)
    return request.param


def inject(patch, step, fault, steps=STEPS):
    """Calls `fault` just before the step with this number."""
    seen, state = count(), SimpleNamespace(hit=False)
    for owner, name in steps:
        real = getattr(owner, name)

        def wrapped(*arguments, real=real, owner=owner, **options):
            if next(seen) == step:
                state.hit = True
                fault(owner)
            return real(*arguments, **options)

        patch.setattr(owner, name, wrapped)
    return state


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EACCES], ids=errno.errorcode.get)
@pytest.mark.parametrize("action", [Scene.apply, Scene.undo])
def test_an_error_at_any_step(tmp_path, monkeypatch, system, number, action):
    def fault(owner):
        raise MinerError("The disk is full.") if owner is Journal else OSError(number, os.strerror(number))

    for step in count():
        scene = Scene(tmp_path / str(step))
        scene.apply() if action is Scene.undo else scene.do(lambda _, journal: journal.erase())
        with monkeypatch.context() as patch:
            injected = inject(patch, step, fault)
            try:
                action(scene)
            except MinerError as error:
                assert "full" in str(error)
        scene.assert_bytes_survive()
        scene.assert_journal_agrees()
        if not injected.hit:
            break
    assert step > 4


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("action", [Scene.apply, Scene.undo])
def test_a_kill_at_any_step(tmp_path, monkeypatch, system, action):
    for step in count():
        scene = Scene(tmp_path / str(step))
        scene.apply() if action is Scene.undo else scene.do(lambda _, journal: journal.erase())
        if not (child := os.fork()):
            try:
                inject(monkeypatch, step, lambda _: os.kill(os.getpid(), signal.SIGKILL))
                action(scene)
            finally:
                os._exit(0)
        killed = os.WIFSIGNALED(os.waitpid(child, 0)[1])
        scene.assert_bytes_survive()
        scene.assert_journal_agrees()
        scene.undo()
        assert tree(scene.files) == scene.before
        if not killed:
            break
    assert step > 4


def test_a_name_taken_at_any_step_keeps_both(tmp_path, monkeypatch, system):
    for step in count():
        scene = Scene(tmp_path / str(step))
        scene.filed.mkdir()
        taken, intruded = scene.filed / "bill.txt", []

        def intrude(_owner, taken=taken, intruded=intruded):
            if not taken.exists():
                taken.write_bytes(b"newcomer")
                intruded.append(taken)

        with monkeypatch.context() as patch:
            injected = inject(patch, step, intrude)
            done = scene.apply()
        assert len(done.moves) == 2
        assert taken.read_bytes() == (b"newcomer" if intruded else b"a bill")
        assert os.path.basename(done.moves[0].target) == ("bill (2).txt" if intruded else "bill.txt")
        scene.assert_journal_agrees()
        if not injected.hit:
            break


def test_a_file_written_to_at_any_step_loses_nothing(tmp_path, monkeypatch, system):
    for step in count():
        scene, written = Scene(tmp_path / str(step)), []
        bill = scene.inbox / "bill.txt"

        def write(owner, bill=bill, written=written):
            # No program can see a write between its last look and its removal of the source.
            if bill.exists() and owner is not os:
                bill.write_bytes(b"a bill, paid")
                written.append(True)

        with monkeypatch.context() as patch:
            injected = inject(patch, step, write)
            scene.apply()
        assert (b"a bill, paid" if written else b"a bill") in [path.read_bytes() for path in scene.files.rglob("bill*")]
        if not injected.hit:
            break


def test_read_only_files_move_and_stay_read_only(tmp_path, system):
    scene = Scene(tmp_path)
    for path in scene.files.rglob("*.txt"):
        path.chmod(0o444)
    assert not scene.apply().left
    assert [path.stat().st_mode & 0o222 for path in scene.files.rglob("*.txt")] == [0] * len(FILES)


def test_a_bad_copy_is_not_kept(tmp_path, monkeypatch):
    scene = Scene(tmp_path)
    monkeypatch.setattr(renaming, "_rename_exclusively", lambda source, target: errno.EXDEV)
    monkeypatch.setattr(shutil, "copyfile", lambda source, copy, **_: open(copy, "wb").close())
    done = scene.apply()
    assert not done.moves and all("came out different" in left.reason for left in done.left)
    assert tree(scene.files) == scene.before
