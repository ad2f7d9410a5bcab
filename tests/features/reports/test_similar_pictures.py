import io
import multiprocessing
import os

import pytest
from PIL import Image, ImageDraw, ImageFont

from desktop_miner import Library
from desktop_miner.errors import CancelledError
from tests.pictures import jpeg, scene


@pytest.fixture
def near(tmp_path):
    """Indexes these files, and gives each group as {name: whether it is spare}."""
    with Library(tmp_path / "home") as library:

        def near(files):
            (folder := tmp_path / "Pictures").mkdir()
            for name, content in files.items():
                (folder / name).write_bytes(content)
            library.index(folder, ocr=False)
            groups = library.reports.duplicates(near=True)
            assert groups == library.reports.duplicates(near=True)
            return [{os.path.basename(copy.path): copy.spare for copy in group.copies} for group in groups]

        yield near


def test_lesser_copies_are_spare_and_the_best_stays(near):
    photo = scene(1)
    copies = {
        "small.jpg": jpeg(photo.resize((267, 200))),
        "mailed.jpg": jpeg(photo, quality=45),
        "turned.jpg": jpeg(photo.rotate(90, expand=True), quality=70),
        "tagged as turned.jpg": jpeg(photo, quality=70, orientation=6),
    }
    best = jpeg(photo, taken="2024:05:01 10:00:00")
    (group,) = near({**copies, "z.jpg": best, "other.jpg": jpeg(scene(2)), "cut.jpg": best[:900]})
    assert next(iter(group)) == "z.jpg"
    assert group == {"z.jpg": False} | dict.fromkeys(copies, True)


def test_a_larger_file_with_fewer_colours_is_not_the_best(near):
    scene(1).convert("P").save(packed := io.BytesIO(), "GIF")
    (group,) = near({"a.gif": packed.getvalue(), "b.jpg": jpeg(scene(1))})
    assert next(iter(group.items())) == ("b.jpg", False)


def test_the_shots_of_a_burst_are_not_copies(near):
    photo, blink = scene(1), scene(1)
    ImageDraw.Draw(blink).ellipse((400, 300, 410, 305), "black")
    shots = {
        "first.jpg": jpeg(photo, taken="2024:05:01 10:00:00"),
        "tripod.jpg": jpeg(photo, taken="2024:05:01 10:00:01"),
        "blink.jpg": jpeg(blink, taken="2024:05:01 10:00:00"),
        "shaken.jpg": jpeg(photo.transform(photo.size, Image.Transform.AFFINE, (1, 0, 4, 0, 1, 3))),
        "brighter.jpg": jpeg(photo.point(lambda value: value * 1.1)),
        "grey.jpg": jpeg(photo.convert("L")),
    }
    assert near(shots) == []


def test_papers_of_one_layout_are_never_spare(near):
    def bill(total, ink):
        page = Image.new("RGB", (900, 1100), "white")
        for line in range(20):
            text = f"Line {line} of this bill for water and drains comes to {total if line == 7 else 10}.50"
            ImageDraw.Draw(page).text((50, 60 + 50 * line), text, ink, ImageFont.load_default(20))
        return jpeg(page, quality=75)

    groups = near({f"{total} {ink}.jpg": bill(total, ink) for total in (16, 18) for ink in ("black", "gray")})
    assert not any(spare for group in groups for spare in group.values())


def test_stopping_leaves_no_decoder_running_and_a_later_search_is_whole(tmp_path):
    (folder := tmp_path / "Pictures").mkdir()
    for number in range(8):
        (folder / f"{number}.jpg").write_bytes(jpeg(scene(number // 2), quality=90 - 30 * (number % 2)))

    def stop(now):
        if now.phase == "reading" and now.done == 2:
            raise CancelledError("Cancelled.")

    with Library(tmp_path / "home") as library:
        library.index(folder, ocr=False)
        before = set(multiprocessing.active_children())
        with pytest.raises(CancelledError):
            library.reports.duplicates(near=True, progress=stop)
        assert set(multiprocessing.active_children()) <= before
        assert [len(group.copies) for group in library.reports.duplicates(near=True)] == [2] * 4
