"""Uses the commands, the API, the watcher and the window once each: python -m tests.day_of_use HOME FOLDER"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageDraw
from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from desktop_miner import Library
from desktop_miner.gui.app import application
from tests.gui.documents import write_documents
from tests.gui.user import User
from tests.shelf import wait_until

# Files that refer to things on the web, which no reader or preview may fetch.
LINKED = {
    "garage.html": '<link rel="stylesheet" href="http://localhost/a.css"><img src="http://localhost/a.png">The clutch',
    "garage.xml": '<!DOCTYPE a SYSTEM "http://localhost/a.dtd"><a>The clutch was replaced</a>',
    "garage.eml": 'From: a@example.org\nContent-Type: text/html\n\n<img src="http://localhost/a.png">The new clutch',
}


def furnish(folder):
    write_documents(folder / "Papers")
    shutil.copytree(Path(__file__).parent / "engine/readers/files", folder / "Office")
    (folder / "Inbox").mkdir()
    for name, content in LINKED.items():
        (folder / "Inbox" / name).write_text(content)
    scan = Image.new("L", (1240, 1754), 255)
    ImageDraw.Draw(scan).text((100, 100), "Invoice for the boiler service", font_size=48)
    scan.save(folder / "scan.pdf")


def use_commands(home, folder):
    for arguments in (
        ["index", folder, "--meaning", "--ocr"],
        ["search", "car repair", "--ranker", "meaning"],
        ["organize", folder / "Inbox"],
        ["summarize", folder / "Papers"],
        *(["clusters"], ["duplicates", "--near"], ["sensitive"], ["doctor"]),
    ):
        command = [sys.executable, "-m", "desktop_miner", *arguments]
        subprocess.run(command, env={**os.environ, "DESKTOP_MINER_HOME": str(home)}, check=True)


def use_window(library, home, folder):
    qt_api.set_qt_api("pyside6")
    app = application()

    def has_embedded():
        app.processEvents()
        return any(hit.path.endswith("vet.txt") for hit in library.search.find("dog doctor", ranker="meaning").hits)

    user = User(QtBot(None), app, home)
    for query in ("clutch", "ext:pdf"):
        for name in user.search(query):
            user.select(name)
    library.background.start()
    (folder / "vet.txt").write_text("The vet vaccinated our terrier.")
    wait_until(has_embedded, 120)
    user.quit()


if __name__ == "__main__":
    home, folder = map(Path, sys.argv[1:])
    furnish(folder)
    with Library(home) as library:
        assert library.meaning.status().enabled
        use_commands(home, folder)
        use_window(library, home, folder)
