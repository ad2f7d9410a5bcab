import re
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QSystemTrayIcon, QWidget

from desktop_miner.gui.instance import StartRequest
from desktop_miner.gui.shell.tray import Tray
from desktop_miner.gui.theme import APPEARANCES
from desktop_miner.gui.widgets.focus import ChipRow


def every_view(user):
    user.select(user.search("thermostat")[0])
    for tab in user.preview.tabs.buttons:
        user.preview.tabs.choose(tab)
        yield
    user.press("Ctrl+6")
    for tab in user.page.tabs.buttons:
        user.page.tabs.choose(tab)
        yield
    user.context.go_to("Welcome")
    yield


def test_tab_reaches_every_control_and_each_has_a_name(user):
    for _ in every_view(user):
        user.app.processEvents()
        controls = {
            widget
            for widget in user.window.findChildren(QWidget)
            if widget.isVisible() and widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        }
        reached = set()
        for _ in controls:
            user.window.focusNextPrevChild(True)
            reached.add(stop := user.window.focusWidget())
            while isinstance(stop.parent(), ChipRow):
                QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Right)
                if user.window.focusWidget() is stop:
                    break
                reached.add(user.window.focusWidget())
        assert reached == controls
        buttons = [button for button in user.window.findChildren(QAbstractButton) if button.isVisible()]
        assert [widget for widget in (*controls, *buttons) if not widget.accessibleName()] == []


def test_typing_anywhere_searches(user):
    user.press("Ctrl+6")
    user.page.tabs.buttons["Settings"].setFocus()
    user.type("t")
    user.type("hermostat")
    assert user.names() == ["manual.pdf"]


def test_the_appearance_changes_at_once_and_is_remembered(user, start):
    def lightness():
        return user.window.grab().toImage().pixelColor(20, 500).lightness()

    assert lightness() > 200
    user.press("Ctrl+6")
    user.click("Settings")
    user.click("Appearance")
    user.pick("Dark")
    assert lightness() < 60
    user = start()
    assert lightness() < 60


@pytest.mark.parametrize("appearance", list(APPEARANCES)[1:])
def test_text_contrasts_with_its_ground(start, appearance):
    def luminance(color):
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color.getRgbF()[:3]]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    theme = start().context.theme
    theme.set_appearance(appearance)
    pairs = [(ink, ground) for ink in ("text", "muted", "accent") for ground in ("window", "surface", "selection")]
    for pair in (*pairs, ("on_fill", "fill"), ("on_mark", "mark"), ("warning", "warning_ground")):
        darker, lighter = sorted(luminance(getattr(theme.colors, name)) for name in pair)
        assert lighter / darker >= 4.5, pair


@pytest.mark.parametrize("tray", [False, True])
def test_closing_quits_only_where_there_is_no_tray(start, monkeypatch, tray):
    window = start().window
    quits = []
    window.quit_requested.connect(lambda: quits.append(True))
    monkeypatch.setattr(QSystemTrayIcon, "isSystemTrayAvailable", lambda: tray)
    window.close()
    assert not window.isVisible()
    assert bool(quits) is not tray


def test_toggle_hides_and_shows(start):
    user = start()
    for request, visible in (("toggle", False), ("stay", False), ("toggle", True), ("show", True)):
        user.session.answer(StartRequest(request))
        assert user.window.isVisible() is visible


def test_the_tray_menu_pauses_and_quits(user, library, qtbot):
    tray = Tray(user.window, user.session.quick_search.toggle)
    _open, _quick, pause, _separator, leave = tray.contextMenu().actions()
    pause.trigger()
    user.wait(lambda: pause.text() == "Resume indexing")
    assert library.background.paused()
    with qtbot.waitSignal(user.window.quit_requested):
        leave.trigger()


def test_a_typo_in_the_settings_is_reported(home, start):
    home.mkdir()
    (home / "settings.toml").write_text("folders = [\n")
    user = start()
    user.wait(lambda: "settings.toml" in user.window.status_line.text.text())
    assert user.page.title == "Search"


def test_a_stopped_watcher_can_be_started_again(user):
    user.wait_to_see("Indexing has stopped")
    user.click("Start again")
    user.wait_to_see("Up to date")


def test_a_small_window_keeps_its_labels_whole(user):
    user.window.resize(900, 560)
    user.select(user.search("thermostat")[0])
    user.wait(user.preview.page_view.position.text)
    user.app.processEvents()
    for label in (user.page.summary, user.preview.matches, user.preview.page_view.position):
        assert label.width() >= label.fontMetrics().horizontalAdvance(label.text()) > 0
    user.click("Library")
    assert user.page.title == "Library"


def test_no_page_is_imported_before_it_is_needed():
    code = "import sys, desktop_miner.gui.session; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in modules if re.fullmatch(r"desktop_miner\.gui\.\w+\.page", name)] == []


def test_slow_work_says_that_it_waits_on_battery_and_can_go_on(home, papers, library, start, monkeypatch):
    monkeypatch.setenv("DESKTOP_MINER_POWER", "battery")
    library.folders.add(papers)
    user = start()
    user.window.context.monitor.start_watcher()
    user.wait(lambda: "Paused on battery" in user.window.status_line.text.text())
    user.click("Continue on battery")
    user.wait_to_see("Up to date")
    assert not user.sees("Continue on battery")


def test_f2_renames_the_result_that_was_reached_from_the_search_box(own_files, start):
    folder = own_files({"a.txt": "walrus"})
    user = start()
    user.search("walrus")
    assert user.window.context.search_box.hasFocus()
    user.press("F2")
    user.type("tusk")
    user.press("Return")
    user.wait((folder / "tusk.txt").exists)
