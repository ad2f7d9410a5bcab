"""A failure at every step of a copy, rename, trashing or export, and of its undo."""

import errno
import os
import signal
import sys
import zipfile
from itertools import count

import pytest

from desktop_miner.engine.store.user_filing import Journal
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.actions import api
from desktop_miner.system import trash
from tests.features.actions.test_faults import FILES, STEPS, inject
from tests.features.filing.household import tree

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the trash cannot be put in a test's folder"),
    pytest.mark.usefixtures("bin"),
]
ALL_STEPS = [*STEPS, (zipfile.ZipFile, "open"), (trash, "send_to_trash"), (trash, "drop_record")]
ACTIONS = {
    "copy": lambda actions, top: actions.copy([top / "bill.txt", top / "trip"], top / "new"),
    "rename": lambda actions, top: actions.rename(top / "bill.txt", "paid.txt"),
    "trash": lambda actions, top: actions.trash([top / "bill.txt", top / "trip"]),
    "zip": lambda actions, top: actions.export([top / "bill.txt", top / "trip"], top / "new/all.zip"),
    "list": lambda actions, top: actions.export([top / "bill.txt"], top / "new/all.csv"),
}


@pytest.fixture(autouse=True)
def no_index(monkeypatch):
    monkeypatch.setattr(api, "catch_up", lambda *_: None)


class Scene:
    def __init__(self, base, action):
        self.top, self.home, self.action = base / "files", base / "home", ACTIONS[action]
        for name, content in FILES.items():
            (self.top / name).parent.mkdir(parents=True, exist_ok=True)
            (self.top / name).write_bytes(content)
        self.before = tree(self.top)
        self.do(lambda actions: actions.erase_history())

    def do(self, work):
        """As one run of the app."""
        space = Workspace(self.home)
        try:
            return work(api.Actions(space))
        finally:
            space.close()

    def apply(self):
        return self.do(lambda actions: self.action(actions, self.top))

    def undo(self):
        return self.do(lambda actions: actions.undo())

    def assert_recovers(self):
        """No half file has a name, and undo brings back what there was, with nothing more."""
        for path in self.top.rglob("all.zip"):
            with zipfile.ZipFile(path) as archive:
                assert {name: archive.read(name) for name in archive.namelist()} == FILES
        for path in self.top.glob("new/bill.txt"):
            assert path.read_bytes() == FILES["bill.txt"]
        assert not self.undo().left
        files = {name: found for name, found in tree(self.top).items() if name != "new"}
        assert files == self.before


@pytest.mark.parametrize("undoing", [False, True], ids=["do", "undo"])
@pytest.mark.parametrize("action", ACTIONS)
def test_an_error_at_any_step(tmp_path, monkeypatch, action, undoing):
    def fault(owner):
        raise MinerError("The disk is full.") if owner is Journal else OSError(errno.ENOSPC, "The disk is full")

    for step in count():
        scene = Scene(tmp_path / str(step), action)
        if undoing:
            scene.apply()
        with monkeypatch.context() as patch:
            injected = inject(patch, step, fault, ALL_STEPS)
            try:
                scene.undo() if undoing else scene.apply()
            except (MinerError, OSError) as error:
                assert "full" in str(error)
        scene.assert_recovers()
        if not injected.hit:
            break
    assert step > 2


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("undoing", [False, True], ids=["do", "undo"])
@pytest.mark.parametrize("action", ACTIONS)
def test_a_kill_at_any_step(tmp_path, monkeypatch, action, undoing):
    for step in count():
        scene = Scene(tmp_path / str(step), action)
        if undoing:
            scene.apply()
        if not (child := os.fork()):
            try:
                inject(monkeypatch, step, lambda _: os.kill(os.getpid(), signal.SIGKILL), ALL_STEPS)
                scene.undo() if undoing else scene.apply()
            finally:
                os._exit(0)
        killed = os.WIFSIGNALED(os.waitpid(child, 0)[1])
        scene.assert_recovers()
        if not killed:
            break
    assert step > 2


@pytest.mark.parametrize(("action", "name"), [("copy", "new/bill.txt"), ("zip", "new/all.zip"), ("rename", "paid.txt")])
def test_a_name_taken_at_any_step_keeps_both(tmp_path, monkeypatch, action, name):
    for step in count():
        scene, intruded = Scene(tmp_path / str(step), action), []
        (scene.top / "new").mkdir()

        def intrude(_owner, taken=scene.top / name, intruded=intruded):
            if not taken.exists():
                taken.write_bytes(b"newcomer")
                intruded.append(taken)

        with monkeypatch.context() as patch:
            injected = inject(patch, step, intrude)
            assert not scene.apply().left
        assert not scene.undo().left
        for taken in intruded:
            assert taken.read_bytes() == b"newcomer"
            taken.unlink()
        scene.assert_recovers()
        if not injected.hit:
            break
