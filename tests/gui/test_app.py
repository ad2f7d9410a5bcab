import os
import subprocess
import sys

import psutil
import pytest

from desktop_miner.errors import MinerError
from desktop_miner.gui import app
from desktop_miner.gui.instance import Instance, StartRequest
from desktop_miner.system import installation

SHOW = StartRequest("show")


@pytest.mark.parametrize("name", ["home", "a home with a name that is too long for a socket" * 2])
def test_a_second_start_hands_over_to_the_first(qtbot, tmp_path, name):
    home = tmp_path / name
    home.mkdir()
    first = Instance(home)
    assert first.claim(SHOW)
    first.listen()
    query = 'Müller "a\nb"'
    for arguments, request in (
        ([], SHOW),
        (["toggle", "--quick"], StartRequest("quick")),
        (["--query", query, "--folder", "."], StartRequest("show", query, str(tmp_path))),
    ):
        with qtbot.waitSignal(first.asked, timeout=60_000) as asked:
            environment = os.environ | {"DESKTOP_MINER_HOME": str(home)}
            second = subprocess.Popen([*installation.program(), *arguments], env=environment, cwd=tmp_path)
        assert (asked.args, second.wait(60)) == ([request], 0)
    first.release()
    assert Instance(home).claim(SHOW)


@pytest.mark.skipif(sys.platform != "linux", reason="other desktops always have a display")
def test_no_display_is_a_plain_error(qapp, home, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(MinerError, match="no display"):
        app.run(home)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
@pytest.mark.parametrize(("signal", "status"), [("terminate", 0), ("kill", -9)])
def test_no_process_outlives_the_window(qtbot, home, library, signal, status):
    code = "import sys; from desktop_miner.gui.app import run; sys.exit(run(sys.argv[1]))"
    window = subprocess.Popen([sys.executable, "-c", code, home])
    try:
        qtbot.waitUntil(lambda: library.background.activity().watching, timeout=30_000)
        children = psutil.Process(window.pid).children(recursive=True)
        assert children
        getattr(window, signal)()
        assert window.wait(30) == status
    finally:
        window.kill()
    qtbot.waitUntil(lambda: not any(map(is_alive, children)), timeout=30_000)
    assert Instance(home).claim(SHOW)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
