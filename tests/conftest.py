import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.shelf import Shelf

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")
# Or an unplugged laptop would wait for OCR and embeddings for ever.
os.environ["DESKTOP_MINER_POWER"] = "mains"


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path)
    yield shelf
    shelf.library.close()


@pytest.fixture(scope="module")
def shared_shelf(tmp_path_factory):
    """One for all tests of a module."""
    shelf = Shelf(tmp_path_factory.mktemp("shared"))
    yield shelf
    shelf.library.close()


@pytest.fixture
def keyring(tmp_path_factory, monkeypatch):
    """The folder that holds the stand-in keyring's entries. A file `locked` in it locks the keyring."""
    folder = tmp_path_factory.mktemp("keyring")
    monkeypatch.setenv("TEST_KEYRING", str(folder))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "tests.file_keyring.FileKeyring")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    return folder


@pytest.fixture
def bin(tmp_path, monkeypatch):
    """A trash of the test's own."""
    if sys.platform != "linux":
        pytest.skip("elsewhere the trash cannot be put in a test's folder")
    from send2trash import plat_other

    base = tmp_path.resolve()
    data = base / "data"
    monkeypatch.setenv("HOME", str(base))
    monkeypatch.setenv("XDG_DATA_HOME", str(data))
    monkeypatch.setattr(plat_other, "XDG_DATA_HOME", os.fsencode(data))
    monkeypatch.setattr(plat_other, "HOMETRASH_B", os.fsencode(data / "Trash"))
    return data / "Trash"


@pytest.fixture
def exfat(shelf):
    """Makes the shelf a real exFAT drive."""
    if not (shutil.which("mkfs.exfat") and shutil.which("mount.exfat-fuse")):
        pytest.skip("needs exfatprogs and exfat-fuse")
    image = shelf.base / "stick.img"
    with image.open("wb") as file:
        file.truncate(8 << 20)
    subprocess.run(["mkfs.exfat", image], check=True, capture_output=True)
    mounted = subprocess.run(["mount", "-t", "exfat-fuse", "-o", "loop", image, shelf.root], capture_output=True)
    if mounted.returncode:
        pytest.skip(f"needs the right to mount: {mounted.stderr.decode()}")
    yield
    subprocess.run(["umount", "-l", shelf.root], check=True)
