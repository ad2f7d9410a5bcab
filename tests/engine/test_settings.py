import os
from dataclasses import replace

import pytest

from desktop_miner.engine.home import Home
from desktop_miner.engine.settings import Root, SettingsFile
from desktop_miner.errors import SettingsError


def test_saving_keeps_comments_and_odd_names(tmp_path):
    (tmp_path / "settings.toml").write_text("# mine\nocr = false  # too slow\n")
    root = Root(str(tmp_path / os.fsdecode(b"M\xc3\xbcller \xfc" if os.name == "posix" else b"plain")))
    SettingsFile(Home(tmp_path)).update(lambda settings: replace(settings, folders=(root,)))
    SettingsFile(Home(tmp_path)).update(lambda settings: replace(settings, paused=True))
    loaded = SettingsFile(Home(tmp_path)).load()
    assert (loaded.folders, loaded.paused, loaded.ocr) == ((root,), True, False)
    assert "# too slow" in (tmp_path / "settings.toml").read_text()


@pytest.mark.parametrize(
    "typo", ['exclusions = ["*.log]', "exclusion = []", 'paused = "no"', 'folders = ["relative"]', "version = 99"]
)
def test_a_typo_is_reported_with_its_line_and_never_replaced(tmp_path, typo):
    text = f"# settings\nocr = true\n{typo}\n"
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(SettingsError, match="line 3"):
        SettingsFile(Home(tmp_path)).update(lambda settings: replace(settings, meaning=True))
    assert (tmp_path / "settings.toml").read_text() == text
