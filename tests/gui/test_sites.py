import pytest

from desktop_miner.gui.library.sites import SitesCard
from tests.features.sites.site import page, serve


@pytest.fixture
def site(monkeypatch):
    yield from serve(monkeypatch)


def test_saving_a_site_stopping_and_going_on(user, site, tmp_path):
    site.put("/", page("Welcome", "bees", "gone"))
    site.put("/bees", page("Swarming begins in May"))
    user.window.context.go_to("Library")
    user.click("Web sites")
    card = user.window.findChild(SitesCard)
    user.click("Save site")
    user.wait_to_see("address of a page")
    card.address.setText("two words")
    card.folder.setText(str(tmp_path / "Bees"))
    user.click("Save site")
    user.wait_to_see("is not a web address")

    site.put("/robots.txt", "User-agent: *\nCrawl-delay: 600")
    card.address.setText(site.url)
    user.click("Save site")
    user.wait(lambda: site.requests)
    user.click("Stop")
    user.wait_to_see("Stopped.")

    site.put("/robots.txt", "")
    user.click("Save site")
    user.wait_to_see("2 saved, 0 unchanged, 1 skipped.")
    assert "/gone" in card.skipped.toPlainText()
    user.search("swarm")
    assert user.names() == ["bees.html"]
