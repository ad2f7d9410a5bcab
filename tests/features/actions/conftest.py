import os

import pytest


@pytest.fixture
def bin(tmp_path, monkeypatch):
    """A trash of the test's own. Linux only."""
    from send2trash import plat_other

    base = tmp_path.resolve()
    data = base / "data"
    monkeypatch.setenv("HOME", str(base))
    monkeypatch.setenv("XDG_DATA_HOME", str(data))
    monkeypatch.setattr(plat_other, "XDG_DATA_HOME", os.fsencode(data))
    monkeypatch.setattr(plat_other, "HOMETRASH_B", os.fsencode(data / "Trash"))
    return data / "Trash"
