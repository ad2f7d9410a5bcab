import os

import pytest

from desktop_miner.features.actions.planning import Planner

LONG = "Screenshot_2021-03-04-12-30-45-123_com.example.browser"


def planned(folder, names, pairs):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(name)
    plan = Planner([]).plan({str(folder / name): str(folder / to) for name, to in pairs.items()}, {})
    assert not plan.left
    return sorted(os.path.relpath(move.target, folder).replace(os.sep, "/") for move in plan.moves)


@pytest.mark.parametrize(
    "group",
    [
        ["IMG_1.HEIC", "IMG_1.MOV", "img_1.aae", "IMG_O1.AAE", "IMG_1.MOV.json"],
        ["a.jpg", "a.CR2", "a.CR2.xmp", "a.xmp", "a.json"],
        ["a.nef", "a.jpg", "a.jpg.json"],
        ["a.png", "a.png.supplemental-metadata.json"],
        ["a.mp4", "a.mp4.suppl.json", "a.srt"],
        ["b(1).jpg", "b.jpg(1).json", "b.jpg.supplemental-metadata(1).json"],
        [f"{LONG}.jpg", f"{LONG[:46]}.json"],
        ["a.MP.jpg", "a.MP"],
    ],
    ids=lambda group: group[0][:12],
)
def test_a_photo_takes_its_companions_and_no_others(tmp_path, group):
    strangers = ["b.jpg", "b.jpg.json", "a.txt", "metadata.json", "IMG_12.MOV", "a.b.json"]
    assert planned(tmp_path, group + strangers, {group[0]: "To"}) == sorted(f"To/{name}" for name in group)


def test_companions_take_the_new_name(tmp_path):
    names = ["b(1).jpg", "b(1).mov", "b.jpg(1).json", "To/b(1).jpg"]
    assert planned(tmp_path, names, dict.fromkeys(names[2::-1], "To")) == [
        *("To/b(1) (2).jpg", "To/b(1) (2).jpg.json", "To/b(1) (2).mov")
    ]


def test_twins_part_when_told_to(tmp_path):
    names = ["a.jpg", "a.cr2", "a.cr2.xmp"]
    assert planned(tmp_path, names, {"a.jpg": "To", "a.cr2": "Raw"}) == ["Raw/a.cr2", "Raw/a.cr2.xmp", "To/a.jpg"]


def test_a_film_does_not_follow_its_poster(tmp_path):
    assert planned(tmp_path, ["a.jpg", "a.mp4", "a.srt"], {"a.jpg": "To"}) == ["To/a.jpg"]
