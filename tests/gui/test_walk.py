"""A person's first day with the app, from the first start to the second, on a small messy home folder."""

import sys

import pytest

from tests import subjects
from tests.features.filing.household import STRANGER, household, paper, papers, tree
from tests.gui.documents import mail, pdf

FILES = 154
LEASE = "The tenant shall keep the chimney swept and the gutters clear. " * 20
HALF_REMEMBERED = {
    "chimney gutters": "lease.txt",
    "thermostat sticks": "manual.pdf",
    "from:nora lunch": "saturday.eml",
    "marzip": "to bring.txt",
    "kind:spreadsheet roof": "costs.csv",
    "that ferry with the bicycles": "ferry.txt",
}


@pytest.fixture
def messy(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    filed = (
        household()
        | papers("Recipes", "Recipes", 12)
        | {
            "House/lease.txt": LEASE,
            "House/lease copy.txt": LEASE,
            "House/manual.pdf": pdf("Keep these pages near the heater.", "If the thermostat sticks, ask the fitter."),
            "House/costs.csv": "item,cost\nboiler,240\nroof,1800\n",
            "House/saturday.eml": mail(),
            "House/broken.pdf": b"%PDF-1.4\n\x00\x01 and no more",
        }
    )
    loose = {f"statement {n}.txt": paper("Bank", n) for n in range(40)}
    loose |= {f"supper {n}.txt": paper("Recipes", 100 + n) for n in range(30)}
    loose |= {"ferry.txt": STRANGER, "film.mkv.part": b"\x00" * 500}
    for folder, files in {"Documents": filed, "Downloads": loose, "Desktop/Pile": subjects.files()}.items():
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return tmp_path


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def first_start(user):
    user.context.monitor.start_watcher()
    user.wait(lambda: len(user.page.ticks) == 3)
    user.page.by_meaning.setChecked(False)
    user.click("Start indexing")
    user.wait_to_see("Your files are searchable")
    user.wait_to_see(f"Up to date  ·  {FILES} files  ·  1 could not be read")
    user.click("See what was not read")
    user.wait_to_see("broken.pdf")
    assert user.page.tabs.buttons["Not read"].text() == "Not read (1)"


def find_documents(user):
    for query, name in HALF_REMEMBERED.items():
        assert user.search(query)[0].replace(" copy", "") == name
    user.search("thermostot")
    assert user.sees("Showing results for “thermostat”")
    assert user.names() == user.search("thermostat") == ["manual.pdf"]
    user.wait_to_see("Page 2 of 2")
    user.press("Return")
    user.wait(lambda: [path.name for path in user.opened] == ["manual.pdf"])
    user.press("Ctrl+D")
    user.click("Save")
    user.wait(lambda: user.context.saved_searches)


def clear_downloads(user, base):
    user.press("Ctrl+3")
    user.click("Organize Downloads")
    files = user.page.inbox.files
    user.wait(lambda: files.topLevelItemCount())
    groups = [files.topLevelItem(number) for number in range(files.topLevelItemCount())]
    assert [group.text(0) for group in groups[:2]] == ["Documents › Bank", "Documents › Recipes"]
    assert not any(group.isExpanded() for group in groups)
    user.wait(files.hasFocus)
    user.press("Return")
    user.press("Return")
    user.click("Review plan (70)")
    user.click("Move 70 files")
    user.wait_to_see("Moved 70 files")
    user.click("Close")
    assert names_in(base / "Downloads") == ["ferry.txt", "film.mkv.part"]
    user.wait(lambda: len(user.page.inbox.review.survey.advice) == 2)


def undo(user):
    user.click("History")
    user.click("Undo")
    user.wait_to_see("Put back 70 files")


def turn_a_pile_into_folders(user, pile):
    user.press("Ctrl+2")
    user.click("Turn into folders")
    user.pick_path(pile)
    user.click("Move 36 files")
    user.wait_to_see("Moved 36 files")
    user.click("Close")
    assert [name.split(",")[0] for name in names_in(pile)] == ["Garden", "Spinnaker pole", "String quartet"]
    user.wait_to_see("No loose files to group")


def free_some_space(user, base):
    user.press("Ctrl+4")
    user.click("Duplicates")
    user.click("Tick")
    user.pick("The spare copies of all")
    user.click("Trash 1 file")
    user.click("Move to trash")
    user.wait_to_see("No identical files")
    assert names_in(base / "data/Trash/files") == ["lease copy.txt"]


def export_a_report(user, base):
    user.wait(lambda: user.page.stats.files == FILES - 1)
    user.click("Export")
    user.pick("Web page")
    user.pick_path(base / "report.html")
    user.wait_to_see("Saved ~/report.html")
    assert f"{FILES - 1} files" in (base / "report.html").read_text("utf-8")


def look_at_topics(user):
    user.press("Ctrl+5")
    tab = user.page.tab
    user.wait(lambda: tab.model.topics)
    tab.table.setFocus()
    user.press("Down")
    user.wait(lambda: tab.files.rows.hits and tab.preview.position)


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the trash cannot be pointed at a test's folder")
def test_a_first_day(messy, start):
    user = start()
    first_start(user)
    find_documents(user)
    before = [tree(messy / name) for name in ("Documents", "Downloads")]
    clear_downloads(user, messy)
    undo(user)
    assert [tree(messy / name) for name in ("Documents", "Downloads")] == before
    turn_a_pile_into_folders(user, messy / "Desktop/Pile")
    free_some_space(user, messy)
    export_a_report(user, messy)
    look_at_topics(user)

    user = start()
    assert user.page.title == "Search"
    user.click("thermostat")
    assert user.names() == ["manual.pdf"]
    user.press("Ctrl+3")
    user.click("History")
    user.wait(lambda: [batch.undone for batch in user.page.tab.batches] == [False, False, True])
