import io
import zipfile

import pytest
from PIL import Image

from desktop_miner import Library
from desktop_miner.engine.store import picture_cache, purge
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Place
from desktop_miner.values.thumbnails import Thumbnail
from tests.gui.documents import pdf
from tests.pictures import jpeg, scene


@pytest.fixture
def files(tmp_path):
    (files := tmp_path / "files").mkdir()
    (files / "tall.jpg").write_bytes(jpeg(scene(1), orientation=6))
    (files / "cut.jpg").write_bytes(jpeg(scene(2))[:900])
    (files / "letter.pdf").write_bytes(pdf("Dear neighbour, the hedge will be cut on Monday morning."))
    (files / "card.pdf").write_bytes(pdf("Pay with the card 4111 1111 1111 1111 before Monday."))
    with zipfile.ZipFile(files / "trip.zip", "w") as archive:
        archive.writestr("beach.jpg", jpeg(scene(3)))
    return files


@pytest.fixture
def library(files, tmp_path):
    with Library(tmp_path / "home") as library:
        library.index(files, ocr=False)
        yield library


def is_on_disk(library, thumbnail):
    return any(thumbnail.jpeg[1000:1040] in path.read_bytes() for path in (library.home / "cache").glob("pictures*"))


def test_pictures_pages_and_members_have_one_unless_damaged_or_sensitive(library, files):
    def size(document):
        return Image.open(io.BytesIO(library.thumbnails.of(document).jpeg)).size

    assert library.thumbnails.of(files / "cut.jpg") == library.thumbnails.of(files / "trip.zip") == Thumbnail()
    assert size(files / "tall.jpg") == size(files / "letter.pdf") == (240, 320)
    assert size(Place(str(files / "trip.zip"), "beach.jpg")) == (320, 240)
    assert library.thumbnails.of(files / "card.pdf") == Thumbnail(withheld=True)


def test_marking_a_file_erases_its_thumbnail(library, files):
    made = library.thumbnails.of(files / "tall.jpg")
    assert is_on_disk(library, made)
    library.documents.sensitive.mark(files / "tall.jpg")
    assert not is_on_disk(library, made)
    assert library.thumbnails.of(files / "tall.jpg").withheld


def test_a_thumbnail_is_purged_with_its_file(library, files):
    gone, kept = (library.thumbnails.of(files / name) for name in ("tall.jpg", "letter.pdf"))
    (files / "tall.jpg").unlink()
    library.index(ocr=False)
    space = Workspace(library.home)
    purge.purge(space.index)
    space.close()
    assert (is_on_disk(library, gone), is_on_disk(library, kept)) == (False, True)


def test_the_cache_keeps_to_its_size(library, files, monkeypatch):
    monkeypatch.setattr(picture_cache, "MOST_BYTES", 1000)
    assert library.thumbnails.of(files / "tall.jpg").jpeg
    (files / "tall.jpg").unlink()
    assert library.thumbnails.of(files / "tall.jpg") == Thumbnail()
