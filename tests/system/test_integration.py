import os
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from desktop_miner.system import installation, integration, log

linux = pytest.mark.skipif(sys.platform != "linux", reason="for Linux desktops")


@pytest.fixture
def account(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("DESKTOP_MINER_HOME", str(tmp_path / "100% $mine"))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@linux
def test_installing_twice_and_undoing(account):
    integration.install()
    written, left = integration.install()
    launcher, icon, appstream, *_search_providers, unit, command = written
    assert not left and all(path.is_relative_to(account) for path in written)
    assert '100%% \\\\$mine" ' in launcher.read_text()
    assert '100%% $$mine" ' in unit.read_text() and '"watch"\n' in unit.read_text()
    assert ElementTree.parse(icon).getroot().tag.endswith("svg")
    assert ElementTree.parse(appstream).findtext("launchable") == launcher.name
    if shutil.which("desktop-file-validate"):
        subprocess.check_call(["desktop-file-validate", launcher])

    completing = {"_DESKTOP_MINER_COMPLETE": "complete_bash", "COMP_WORDS": "desktop-miner cra", "COMP_CWORD": "1"}
    assert subprocess.check_output([command], env=os.environ | completing).split() == [b"crawl"]

    (unit.parent / "default.target.wants").mkdir()
    (unit.parent / "default.target.wants" / unit.name).symlink_to(unit)
    integration.uninstall()
    assert [path for path in account.rglob("*") if not path.is_dir()] == []


@linux
def test_someone_elses_file_is_neither_replaced_nor_removed(account):
    theirs = account / ".local/bin/desktop-miner"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("my own script")
    assert integration.install()[1] == [theirs]
    assert len(integration.uninstall()) == 7
    assert theirs.read_text() == "my own script"


@linux
def test_gnome_is_told_the_one_step_that_needs_root(account, monkeypatch):
    monkeypatch.setenv("XDG_DATA_DIRS", str(account / "system"))
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "KDE")
    (provider,) = (path for path in integration.install()[0] if path.suffix == ".ini")
    assert integration.gnome_step() is None
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")
    assert str(provider) in integration.gnome_step()
    shutil.copytree(provider.parent, account / "system/gnome-shell/search-providers")
    assert integration.gnome_step() is None
    assert integration.gnome_undo_step() == f"sudo rm {account}/system/gnome-shell/search-providers/desktop-miner.ini"


def test_other_programs_get_nothing_of_a_bundle(tmp_path, monkeypatch):
    bundle, own = tmp_path / "bundle", str(tmp_path / "bundle-of-mine")
    monkeypatch.setattr(sys, "_MEIPASS", str(bundle), raising=False)
    inherited = {"LD_LIBRARY_PATH": f"{bundle}{os.pathsep}{own}", "QT_PLUGIN_PATH": str(bundle / "plugins")}
    monkeypatch.setattr(os, "environ", {**inherited, "_PYI_PARENT_PROCESS_LEVEL": "1", "DISPLAY": ":0", "EMPTY": ""})
    assert installation.clean_environment() == {"LD_LIBRARY_PATH": own, "DISPLAY": ":0", "EMPTY": ""}


def test_the_log_says_where_it_failed_but_not_on_what(tmp_path):
    try:
        try:
            (tmp_path / "divorce.txt").read_text()
        except OSError as error:
            raise ValueError("Dear solicitor") from error
    except ValueError as error:
        log.write(tmp_path, "It failed.", error, files=3)
    text = (tmp_path / log.NAME).read_text()
    assert "It failed. files=3" in text and "FileNotFoundError (errno 2)" in text and "in read_text" in text
    assert not any(private in text for private in ("divorce", "solicitor", str(tmp_path)))


def test_the_log_rotates_and_never_fails(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "LARGEST", 200)
    for number in range(50):
        log.write(tmp_path, "Counted.", number=number)
    log.write(tmp_path / "no home", "Lost.")
    assert [path.stat().st_size <= 200 for path in tmp_path.iterdir()] == [True] * 3
    assert (tmp_path / log.NAME).read_text().endswith("number=49\n")


def test_a_failure_in_a_slot_is_logged(tmp_path):
    script = """if True:
        from PySide6.QtCore import QObject
        from desktop_miner.cli.main import main
        from desktop_miner.gui import app

        def run(**_options):
            thing = QObject()
            thing.objectNameChanged.connect(lambda name: {}[name])
            thing.setObjectName("divorce.txt")
            return 0

        app.run = run
        main()
    """
    subprocess.run([sys.executable, "-c", script], env={**os.environ, "DESKTOP_MINER_HOME": str(tmp_path)}, check=True)
    text = (tmp_path / log.NAME).read_text()
    assert "KeyError" in text and "divorce" not in text
