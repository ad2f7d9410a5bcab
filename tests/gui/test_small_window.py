"""The window at its smallest size, 640 by 420."""

import pytest
from PySide6.QtWidgets import QAbstractButton, QScrollArea

from desktop_miner.gui.page import PAGES
from desktop_miner.gui.widgets.tabs import Tabs


@pytest.fixture
def small(user):
    user.window.resize(640, 420)
    user.wait(lambda: user.window.size().toTuple() == (640, 420))
    return user


def squeezed(page):
    """The buttons that are narrower than their text, or reach past the page's right edge."""
    buttons = [button for button in page.findChildren(QAbstractButton) if button.isVisible() and button.text()]
    return [
        button.text()
        for button in buttons
        if button.width() < button.minimumSizeHint().width() - 2
        or button.mapTo(page, button.rect().topRight()).x() > page.width()
    ]


@pytest.mark.parametrize("title", [page.title for page in PAGES])
def test_every_tab_of_every_page_fits(small, title):
    small.window.go_to(title)
    small.wait(small.page.isVisible)
    tabs = next((each for each in small.page.findChildren(Tabs) if each.isVisible()), None)
    for name in tabs.buttons if tabs else [None]:
        if tabs:
            tabs.choose(name)
        small.wait(lambda: not squeezed(small.page))
        assert small.page.minimumSizeHint().width() <= small.page.width()


def test_the_preview_folds_away_and_comes_back(small):
    small.search("thermostat")
    files, preview = small.page.files, small.preview
    assert files.isVisible() and not preview.isVisible()
    small.click("Preview")
    small.wait_to_see("Page 2 of 3")
    assert not files.isVisible()
    small.press("F9")
    assert files.isVisible() and not preview.isVisible()
    small.press("F9")
    small.search("cake")
    assert files.isVisible()
    small.window.resize(1280, 720)
    small.wait(lambda: files.isVisible() and preview.isVisible())


def test_tabs_that_do_not_fit_are_in_a_menu(small):
    small.window.go_to("Reports")
    small.click("More")
    small.pick("Duplicates")
    small.wait(small.page.tabs.buttons["Duplicates"].isVisible)
    assert small.page.view.name == "Duplicates"


def test_the_help_card_stays_inside_the_window(small):
    small.press("F1")
    small.wait(small.app.activePopupWidget)
    card = small.app.activePopupWidget()
    assert small.window.geometry().contains(card.geometry())
    assert card.findChild(QScrollArea).horizontalScrollBar().maximum() == 0
    card.close()
