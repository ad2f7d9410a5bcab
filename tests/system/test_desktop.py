import os
import plistlib
import shlex
import sys
from pathlib import Path

import pytest

from desktop_miner.system import desktop

linux = pytest.mark.skipif(sys.platform != "linux", reason="uses shell scripts in place of the desktop's programs")


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Makes the only programs on PATH. Each notes its arguments in the file that is returned."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def make(name, status=0):
        record = folder / f"{name}.arguments"
        (folder / name).write_text(f"#!/bin/sh\nprintf '%s\\n' \"$@\" > {shlex.quote(str(record))}\nexit {status}\n")
        (folder / name).chmod(0o755)
        return record

    return make


def write(path, content=b"Two loaves and a jar of honey", mode=0o644):
    path.write_bytes(content)
    path.chmod(mode)
    return path


@linux
@pytest.mark.parametrize("name", ["list.txt", "-rf $(x); y.txt", "caf\udce9.txt"])
def test_the_opener_gets_the_exact_path(tmp_path, program, name):
    record = program("xdg-open")
    path = write(tmp_path / name)
    assert desktop.open_file(path)
    assert record.read_bytes() == os.fsencode(path) + b"\n"


@pytest.mark.parametrize(
    ("name", "content", "runs"),
    [
        ("setup.EXE", b"x", True),
        ("bill.pdf.js", b"x", True),
        ("game.desktop", b"x", True),
        ("tidy.py", b"x", True),
        ("notes.txt", b"#!/bin/sh\n", True),
        ("photo.jpg", b"\x7fELF\x02", True),
        ("letter.doc", b"MZ\x90\x00\x03", True),
        ("bikes.txt", b"MZ built motorcycles", False),
        ("README", b"Read this", False),
    ],
)
def test_programs_are_told_by_name_or_content(tmp_path, name, content, runs):
    assert desktop.is_program(write(tmp_path / name, content)) is runs


@linux
def test_the_execute_bit_counts_only_without_an_extension(tmp_path):
    assert desktop.is_program(write(tmp_path / "backup", b"cp a b", 0o755))
    assert not desktop.is_program(write(tmp_path / "on a stick.pdf", b"%PDF-1.7", 0o777))


@linux
def test_a_script_is_shown_in_its_folder_and_not_opened(tmp_path, program):
    record = program("xdg-open")
    assert not desktop.open_file(write(tmp_path / "tidy.sh", b"#!/bin/sh\n", 0o755))
    assert record.read_text() == f"{tmp_path}\n"


@linux
def test_the_file_manager_is_asked_to_select_the_file(tmp_path, program):
    opened, asked = program("xdg-open"), program("dbus-send")
    desktop.show_in_folder(write(tmp_path / "a, b.txt"))
    assert f"array:string:{tmp_path.as_uri()}/a%2C%20b.txt" in asked.read_text().splitlines()
    assert not opened.exists()


@linux
def test_the_folder_opens_when_no_file_manager_answers(tmp_path, program):
    opened = program("xdg-open")
    program("dbus-send", status=1)
    desktop.show_in_folder(write(tmp_path / "a.txt"))
    assert opened.read_text() == f"{tmp_path}\n"


@linux
def test_each_failure_to_open_is_explained(tmp_path, program):
    with pytest.raises(OSError, match="moved or deleted"):
        desktop.open_file(tmp_path / "gone.txt")
    path = write(tmp_path / "a.txt")
    with pytest.raises(OSError, match="xdg-utils"):
        desktop.open_file(path)
    program("xdg-open", status=3)
    with pytest.raises(OSError, match="No app could open"):
        desktop.open_file(path)


@linux
def test_start_at_login_is_an_autostart_entry(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setenv("DESKTOP_MINER_HOME", "/data/100% $mine")
    monkeypatch.setattr(sys, "executable", "/opt/my apps/python")
    entry = tmp_path / "autostart" / "desktop-miner.desktop"
    assert not desktop.starts_at_login()

    desktop.set_start_at_login(True)
    assert desktop.starts_at_login()
    assert (
        r'Exec="/usr/bin/env" "DESKTOP_MINER_HOME=/data/100%% \\$mine" "/opt/my apps/python" '
        '"-P" "-m" "desktop_miner" "--hidden"'
    ) in entry.read_text().splitlines()

    entry.write_text(entry.read_text() + "Hidden=true\n")
    assert not desktop.starts_at_login()
    desktop.set_start_at_login(False)
    assert not entry.exists()


def test_start_at_login_on_macos_is_a_launch_agent(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    desktop.set_start_at_login(True)
    agent = plistlib.loads((tmp_path / "Library/LaunchAgents/desktop-miner.plist").read_bytes())
    assert agent["RunAtLoad"]
    assert agent["ProgramArguments"][-3:] == ["-m", "desktop_miner", "--hidden"]
