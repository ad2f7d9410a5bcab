import os
import sys
from pathlib import Path

import pytest

from desktop_miner.gui import plain, wording
from desktop_miner.model import Progress
from desktop_miner.values import phrases


@pytest.mark.parametrize(
    ("progress", "parts"),
    [
        (Progress("scanning", 1500), ["Looking for files", "1,500 so far"]),
        (Progress("reading", 5, 2000, 20), ["Reading files", "5 of 2,000", "under a minute left"]),
        (Progress("reading", 5, 9, 70), ["Reading files", "5 of 9", "about 1 minute left"]),
        (Progress("tidying", seconds_left=7000), ["Tidying the index", "about 2 hours left"]),
    ],
)
def test_progress(progress, parts):
    assert wording.progress(progress) == phrases.joined(*parts)


def test_sizes_and_impossible_dates():
    assert [phrases.size(each) for each in (1, 1500, 999_900, 2e12)] == ["1 byte", "1.5 kB", "1.0 MB", "2.0 TB"]
    assert wording.day(1e18) == ""


def test_a_folder_is_named_from_its_root():
    assert wording.folder_trail("/d/Docs 2/Tax/a.pdf", ["/d/Docs", "/d/Docs 2"]) == "Docs 2 › Tax"


def test_a_name_cannot_disguise_its_ending_or_name_a_key():
    assert plain.caption("R&D\t\u202efdp.exe") == "R&&D  fdp.exe"


@pytest.mark.skipif(sys.platform == "win32", reason="names are Unicode there")
def test_a_dragged_or_copied_path_keeps_its_bytes(qapp):
    path = os.fsdecode(b"/tmp/100% caf\xe9 #1.txt")
    assert plain.dropped_paths(plain.file_data(Path(path))) == [path]
    assert plain.path_text(path) == "file:///tmp/100%25%20caf%E9%20%231.txt"
