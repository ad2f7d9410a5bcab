import os
import shutil

os.environ["QT_QPA_PLATFORM"] = "offscreen"
if os.name == "nt":
    # Offscreen, Qt does not find them there by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.join(os.environ["WINDIR"], "Fonts"))

import pytest

from desktop_miner.library import Library
from desktop_miner.system import desktop
from tests.gui.documents import write_documents
from tests.gui.user import User


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    """The sample documents, which no test may change, and a home that has indexed them."""
    base = tmp_path_factory.mktemp("window")
    write_documents(base / "Papers")
    with Library(base / "home") as library:
        library.index(base / "Papers")
    return base


@pytest.fixture
def papers(indexed):
    return indexed / "Papers"


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def library(home):
    """The window's library, as another process would see it."""
    with Library(home) as library:
        yield library


@pytest.fixture
def start(qtbot, qapp, home, tmp_path, monkeypatch):
    """Opens the window on `home`. Files that it hands to the desktop are noted, and not opened."""
    users = []
    for variable in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setattr(desktop, "_open", lambda path: users[-1].opened.append(path))
    monkeypatch.setattr(desktop, "show_in_folder", lambda path: users[-1].shown.append(path))

    def start():
        if users:
            users[-1].quit()
        users.append(User(qtbot, qapp, home))
        return users[-1]

    yield start
    if users:
        users[-1].quit()


@pytest.fixture
def user(indexed, home, start):
    """Someone at the Search page, with the sample documents."""
    shutil.copytree(indexed / "home", home)
    return start()


@pytest.fixture
def own_files(tmp_path, library):
    """Writes files into a folder of this test's own, and indexes it."""
    folder = tmp_path / "Notes"

    def write(files):
        folder.mkdir(exist_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        library.index(folder)
        return folder

    return write
