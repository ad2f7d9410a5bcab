"""Writes a small home with every kind of stored data, for later releases to open.

python -m tests.engine.store.homes.write /media/papers tests/engine/store/homes/VERSION.tar.xz

The folder must not exist. It is filled, indexed and removed again, like a drive that has been unplugged.
"""

import os
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from desktop_miner import Library
from desktop_miner.model import Place
from tests.engine.readers.samples import page_picture, saved
from tests.features.filing.household import household, paper
from tests.shelf import LONG_AGO, mailbox

FILES = household() | {
    "Letters/Brief.txt": "Sehr geehrte Frau Müller, die Rechnungen für den Umzug sind nicht bezahlt worden.",
    "Letters/notes.mbox": mailbox(["The almond trees are in bloom.", "Birch logs arrive on Friday."]),
    "Letters/diary.txt": "A quiet day at the lighthouse.",
    "Letters/wifi.txt": "Router in the hall\npassword: t4ngerine-Kite9\n",
    "Letters/scan.png": saved(page_picture("The harbour warden inspects every mooring"), "PNG"),
    "Inbox/cake.txt": paper("Recipes", 1),
    "Inbox/rent.txt": paper("Bank", 2),
}


def fill(library, drive):
    for name, text in FILES.items():
        (drive / name).parent.mkdir(parents=True, exist_ok=True)
        (drive / name).write_bytes(text.encode() if isinstance(text, str) else text)
        os.utime(drive / name, (LONG_AGO, LONG_AGO))
    library.index(drive, ocr=True)
    library.folders.set_exclusions(["*.tmp"])
    library.filing.set_inbox(drive / "Inbox")
    library.filing.add_rule("overdraft", drive / "Bank")
    library.filing.mark(drive / "Letters", "barred")
    library.filing.suggest(drive / "Inbox")
    library.tags.change([drive / "Letters/Brief.txt"], add=["removal"], note="ask about the piano")
    library.facts.correct(drive / "Letters/Brief.txt", {"from": "Example Removals", "total": "480.00 EUR"})
    library.filing.apply(library.filing.plan([(drive / "Inbox/cake.txt", drive / "Recipes")]))
    library.history.save("Baking", "yeast oven")
    library.history.searched("lighthouse")
    library.history.opened(Place(str(drive / "Letters/diary.txt")))
    library.profiles.learn("Gardening", sorted((drive / "Garden").iterdir())[:3])
    library.documents.sensitive.mark(drive / "Letters/diary.txt")
    library.documents.sensitive.add_word("umzug")
    library.documents.sensitive.files()
    library.clusters.find(3)
    library.search.find("compost", ranker="lsi")
    library.reports.duplicates(near=True)


def main(drive, archive):
    drive.mkdir()
    with tempfile.TemporaryDirectory() as home, tarfile.open(archive, "w:xz") as packed:
        with Library(home) as library:
            fill(library, drive)
        packed.add(home, "home")
        packed.add(drive, "drive")
    shutil.rmtree(drive)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
