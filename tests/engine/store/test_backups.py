"""user.db and the settings outlive damage, and what was erased leaves their backups too."""

import errno
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import apsw
import psutil
import pytest

from desktop_miner.engine.store import backups
from desktop_miner.errors import MinerError
from desktop_miner.model import Place

DAMAGE = {
    "header": lambda content: bytes(100) + content[100:],
    "inner pages": lambda content: content[:8192] + b"\xa5" * (len(content) - 8192),
    "truncated": lambda content: content[: len(content) // 2],
    "emptied": lambda content: b"",
}


def damage(shelf, kind="header"):
    shelf.library.close()
    path = shelf.home / "user.db"
    path.write_bytes(DAMAGE[kind](path.read_bytes()))


def saved(shelf):
    return [search.name for search in shelf.library.history.saved()]


@pytest.fixture
def used(shelf):
    shelf.fill({"a.txt": "boiler", "Private/b.txt": "okapi"})
    shelf.library.history.save("heating", "boiler")
    return shelf


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_mended_and_told_once(used, kind):
    damage(used, kind)
    assert used.found("boiler") == ["a.txt"] and saved(used) == ["heating"]
    (notice,) = used.library.take_notices()
    assert "restored" in notice and not used.library.take_notices() and not used.faults()


def test_a_deleted_file_comes_back(used):
    used.library.close()
    (used.home / "user.db").unlink()
    assert saved(used) == ["heating"]


def test_a_damaged_backup_is_passed_over(used):
    used.library.history.save("later", "okapi")
    damage(used)
    max(used.home.glob("backups/user-*.db")).write_bytes(b"rubbish")
    assert saved(used) == ["heating"]


def test_without_a_sound_backup_it_starts_empty_and_says_so(used):
    damage(used)
    for backup in used.home.glob("backups/user-*.db"):
        backup.write_bytes(b"rubbish")
    assert used.found("boiler") == ["a.txt"] and saved(used) == []
    (notice,) = used.library.take_notices()
    assert "no sound backup" in notice and used.traces_of("heating") == ["user.damaged.db"]


def test_search_goes_on_when_the_disk_is_too_full_to_restore(used, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    damage(used)
    monkeypatch.setattr(backups, "write_atomically", full)
    assert used.found("boiler") == ["a.txt"] and saved(used) == ["heating"]
    with pytest.raises(MinerError, match="cannot be restored"):
        used.library.history.save("lost", "okapi")


def test_several_processes_restore_once(used):
    damage(used)
    runs = [used.start("searches", "--save", f"new{number}", "okapi") for number in range(4)]
    messages = "".join(run.communicate()[1] for run in runs)
    assert [run.returncode for run in runs] == [0] * 4 and "restored from its backup" in messages
    assert saved(used) == ["heating", "new0", "new1", "new2", "new3"]


def test_backups_roll(used):
    for number in range(8):
        used.library.history.save(str(number), "okapi")
        used.library.close()
    assert 2 <= len(list(used.home.glob("backups/user-*"))) <= 3


def test_erasing_reaches_backups_and_the_damaged_file(used):
    used.library.history.searched("narwhal")
    damage(used)
    assert saved(used) == ["heating"] and "user.damaged.db" in used.traces_of("narwhal")
    used.library.history.erase()
    assert not used.traces_of("narwhal")
    damage(used)
    assert saved(used) == ["heating"]


@pytest.mark.parametrize("content", [b"", bytes(300)])
def test_wiped_settings_do_not_drop_the_folders(used, content):
    (used.home / "settings.toml").write_bytes(content)
    used.library.index()
    assert used.found("boiler") == ["a.txt"] and "Shelf" in (used.home / "settings.toml").read_text()
    assert "settings.toml" in used.library.take_notices()[0]


def test_a_reader_delays_a_purge_without_stalling_it(used):
    with closing(apsw.Connection(str(used.home / "index.db"))) as reader:
        reader.execute("BEGIN; SELECT count(*) FROM files").fetchall()
        used.library.folders.forget(used.root / "Private")
        assert used.fill({"c.txt": "walrus"}).found("walrus") == ["c.txt"] and used.traces_of("okapi")
        reader.execute("COMMIT")
        used.library.status()
        assert not used.traces_of("okapi")


@pytest.mark.parametrize(("kind", "refused"), [("nfs4", True), ("fuse.sshfs", True), ("fuse.gocryptfs", False)])
def test_a_home_on_a_share_is_refused(shelf, monkeypatch, kind, refused):
    mount = SimpleNamespace(mountpoint=str(shelf.home), fstype=kind, opts="rw")
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: [mount])
    if refused:
        with pytest.raises(MinerError, match="network share.*DESKTOP_MINER_HOME"):
            shelf.index()
    else:
        shelf.index()
    assert shelf.home.exists() != refused


def test_a_forgotten_name_leaves_the_backups(used):
    used.library.history.opened(Place(str(used.root / "Private/b.txt")))
    damage(used)
    assert saved(used) and any(name.startswith("user-") for name in used.traces_of("b.txt"))
    used.library.folders.forget(used.root / "Private")
    assert not used.traces_of("b.txt")


def test_an_open_library_follows_a_restore_by_another_process(used):
    used.library.close()
    assert saved(used) == ["heating"]
    subprocess.run([sys.executable, "-c", "import sys; open(sys.argv[1], 'w')", used.home / "user.db"], check=True)
    assert used.run("searches", "--save", "theirs", "okapi")[0] == 0
    used.library.history.save("ours", "okapi")
    used.library.close()
    assert saved(used) == ["heating", "ours", "theirs"]
