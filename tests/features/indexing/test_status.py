import io
import zipfile

import pytest

from desktop_miner.errors import MinerError
from desktop_miner.model import Place


def test_a_status_has_a_code_and_its_sentence(shelf):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("bill.pdf", b"%PDF-1.4 broken")
    shelf.fill({"good.txt": "walnut", "papers.zip": packed.getvalue()})
    statuses = [shelf.library.status_of(shelf.root / name) for name in ("good.txt", "papers.zip", "nothing.txt")]
    assert [(one.code, one.reason) for one in statuses] == [
        (None, None),
        ("member", "bill.pdf: The file is damaged or incomplete."),
        ("no-such-file", "There is no such file."),
    ]
    preview = shelf.library.search.preview(Place(str(shelf.root / "papers.zip"), "bill.pdf"))
    assert (preview.code, preview.reason) == ("damaged", "The file is damaged or incomplete.")


def test_a_path_has_the_status_of_the_innermost_added_folder(shelf):
    shelf.fill({"Photos/2020/a.txt": "walnut", "b.txt": "walnut"})
    shelf.library.folders.configure(shelf.root / "Photos", ocr_pictures=True)
    status = shelf.library.folder_status(shelf.root / "Photos/2020")
    assert (status.path, status.files, status.ocr_pictures) == (str(shelf.root / "Photos"), 1, True)
    with pytest.raises(MinerError, match="not indexed"):
        shelf.library.folder_status(shelf.root.parent)
