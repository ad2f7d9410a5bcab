import io
import os
import shutil
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace

import pytest
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError
from desktop_miner.features.filing.plans import plan_of
from desktop_miner.features.filing.review import InboxReview, SpecialGroup
from desktop_miner.features.filing.spare_files import unpacked_in
from desktop_miner.values.filing import Advice, InboxSurvey, NextStep, Suggestion
from tests.features.filing.household import STRANGER, household, paper, papers, tree


def packed(shelf, format="zip"):
    shelf.write("Downloads/kit/notes.txt", paper("Garden", 7))
    return shutil.make_archive(str(shelf.root / "Downloads/kit"), format, shelf.root / "Downloads", "kit")


def test_every_file_has_a_next_step_and_the_inbox_can_be_emptied(shelf):
    packed(shelf)
    cake = paper("Recipes", 1)
    loose = {"cake.txt": cake, "cake (1).txt": cake, "setup.exe": b"MZ\0\1", "clip.mov": b"\0\1", "ferry.txt": STRANGER}
    shelf.fill(household() | {f"Downloads/{name}": content for name, content in loose.items()})
    filing, inbox, before = shelf.library.filing, shelf.root / "Downloads", tree(shelf.root)
    steps = {os.path.basename(path): step for path, step in filing.survey(inbox).steps.items()}
    assert {name: shelf.name(steps[name].folder) for name in ("cake.txt", "setup.exe", "clip.mov", "kit")} == {
        "cake.txt": "Recipes",
        "setup.exe": "Installers",
        "clip.mov": "Videos",
        "kit": "Garden",
    }
    spare = {name: shelf.name(step.keeps) for name, step in steps.items() if step.action == "trash"}
    assert spare == {"cake (1).txt": "Downloads/cake.txt", "kit.zip": "Downloads/kit"}
    assert not any(move.trash for move in filing.organize(inbox, everything=True, new_folders=True).moves)
    done = filing.apply(
        filing.organize(inbox, everything=True, new_folders=True, trash_copies=True, trash_unpacked=True)
    )
    assert (done.left, os.listdir(inbox), sum(move.trash for move in done.moves)) == ([], [], 2)
    filing.undo()
    assert tree(shelf.root) == before


@pytest.mark.parametrize("format", ["zip", "gztar"])
def test_an_archive_stays_if_the_unpacked_files_differ(shelf, format):
    archive, notes = packed(shelf, format), shelf.root / "Downloads/kit/notes.txt"
    shelf.fill(household())
    plan = shelf.library.filing.plan([], [(archive, unpacked_in(archive))])
    notes.write_bytes(notes.read_bytes().upper())
    assert "differ" in shelf.library.filing.apply(plan).left[0].reason and os.path.exists(archive)
    notes.write_text("shorter")
    assert unpacked_in(archive) is None


def test_a_damaged_archive_is_not_spare(shelf):
    with open(archive := packed(shelf), "r+b") as file:
        file.truncate(40)
    assert unpacked_in(archive) is None


def test_someone_without_folders_gets_a_tree(shelf):
    shelf.fill(papers("Downloads", "Car", 4) | papers("Downloads", "Recipes", 4) | {"Downloads/a.deb": b"!<arch>\0"})
    shelf.library.folders.add(shelf.root / "Downloads")
    plan = shelf.library.filing.organize(shelf.root / "Downloads", new_folders=True)
    folders = {(os.path.basename(move.source)[:3], os.path.dirname(move.target)) for move in plan.moves}
    assert len(plan.moves) == 9 and len(folders) == len({folder for _, folder in folders}) == 3


def test_a_new_folder_is_named_by_one_phrase_and_never_by_a_template(shelf):
    knots = {f"Downloads/k{n}.txt": f"Macrame {n}. Macrame cord, macrame knots and beads, piece{n}." for n in range(4)}
    blank = {f"Downloads/t{n}.txt": f"Header. Subtitle. Sheet1 Sheet2 Sheet3. Footer {n}." for n in range(4)}
    shelf.fill(household() | knots | blank)
    steps = shelf.library.filing.survey(shelf.root / "Downloads").steps.values()
    folders = {(os.path.basename(step.path)[0], os.path.basename(step.folder)) for step in steps}
    assert folders == {("k", "Macrame cord"), ("t", "Other documents")}


def test_lone_files_share_a_folder_unless_theirs_exists(shelf):
    loose = {"ferry.txt": STRANGER, "sums.csv": "north,south\n1,2\n", "note.html": "<p>Quinces ripen late.</p>"}
    shelf.fill(household() | {f"Downloads/{name}": text for name, text in loose.items()})

    def folders():
        steps = shelf.library.filing.survey(shelf.root / "Downloads").steps.values()
        return Counter(os.path.basename(step.folder) for step in steps)

    assert folders() == {"Other documents": 3}
    shelf.fill({"Web pages/old.txt": "Kept from long ago."})
    assert folders() == {"Other documents": 2, "Web pages": 1}


def test_a_document_is_not_sent_to_the_photos_by_its_name(shelf):
    photos = {f"Pictures/IMG_{n}.jpg": photo(f"2024:01:1{n}") for n in range(4)}
    shelf.fill(household() | photos | {"Downloads/pictures.txt": "Pictures of pictures, and how to frame pictures."})
    [advice] = shelf.library.filing.suggest(shelf.root / "Downloads")
    assert advice.stray and not advice.suggestions


def test_a_stray_is_neither_offered_nor_moved_to_its_nearest_folder(shelf):
    shelf.fill(household() | {"Downloads/ferry.txt": STRANGER})
    nearest = [Suggestion(str(shelf.root / "Recipes"), 0.12)]
    for stray in (False, True):
        advice = Advice(str(shelf.root / "Downloads/ferry.txt"), suggestions=nearest, stray=stray)
        with closing(Workspace(shelf.library.home)) as space:
            assert len(plan_of(space, [advice], everything=True).moves) == len(advice.plausible) == (not stray)


def photo(day, north=None):
    tags = Image.Exif()
    tags.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = f"{day} 12:00:00"
    if north:
        sides = {GPS.GPSLatitudeRef: "N", GPS.GPSLongitudeRef: "E", GPS.GPSLongitude: (2.3, 0.0, 0.0)}
        tags.get_ifd(IFD.GPSInfo).update(sides | {GPS.GPSLatitude: (north, 0.0, 0.0)})
    Image.new("RGB", (8, 8)).save(data := io.BytesIO(), "JPEG", exif=tags)
    return data.getvalue()


def test_photos_go_by_trip_or_month(shelf):
    paris, amiens = 48.86, 49.89
    trip = [photo("2024:07:30", paris), photo("2024:07:31"), photo("2024:08:01", paris), photo("2024:08:02", paris)]
    home = [photo(f"2024:{day}", amiens) for day in ("01:10", "03:10", "05:10", "08:03", "08:04", "08:05")]
    files = {f"Downloads/IMG_{number}.jpg": data for number, data in enumerate(trip + home)}
    shelf.fill(household() | files | {f"Downloads/Bildschirmfoto {n}.jpg": photo(f"2024:09:0{n}") for n in (1, 2)})
    plan = shelf.library.filing.organize(shelf.root / "Downloads", new_folders=True, rename=True)
    assert Counter(shelf.name(os.path.dirname(move.target)).removeprefix("Pictures/") for move in plan.moves) == {
        "2024-07 Paris": 4,
        "2024-08": 3,
        "Screenshots": 2,
        "Pictures": 3,
    }
    assert all(os.path.basename(move.source) == os.path.basename(move.target) for move in plan.moves)


def test_a_barred_folder_is_no_group(shelf):
    shelf.fill(household() | {"Installers/old.txt": "old", "Downloads/setup.exe": b"MZ\0\1"})
    shelf.library.filing.mark(shelf.root / "Installers", "barred")
    assert not shelf.library.filing.organize(shelf.root / "Downloads", new_folders=True).moves


def survey(**folders):
    """A file whose name is in capitals is sure."""
    advice = [Advice(path, path.isupper(), [Suggestion(folder, 0.9)]) for path, folder in folders.items()]
    return InboxSurvey(advice, {path: NextStep(path, "folder", "", folder) for path, folder in folders.items()})


def shown(review):
    return [(group, [one.path for one in files]) for group, files in review.groups().items()]


def test_the_list_holds_still_until_it_is_regrouped():
    review = InboxReview()
    review.update(survey(a="Car", B="Car", c="Tax"))
    review.update(survey(a="Car", B="Tax", c="Tax", d="Tax", e="Art"))
    assert shown(review) == [("Car", ["B", "a"]), ("Tax", ["c", "d"]), ("Art", ["e"])]
    assert (review.sure(), review.outdated()) == ([], ["B"])
    review.regroup()
    assert shown(review)[0] == ("Tax", ["B", "c", "d"])


def test_another_file_at_the_same_path_inherits_no_decision():
    review, later = InboxReview(), survey(a="Tax")
    review.update(survey(a="Car"))
    review.accept(review.groups()["Car"])
    review.rename("a", "Tyres")
    review.update(replace(later, steps={"a": replace(later.steps["a"], fingerprint="other")}))
    assert (shown(review), review.accepted, review.name("a")) == ([("Tax", ["a"])], set(), None)


def test_a_group_gives_its_sure_files_first():
    review = InboxReview()
    review.update(survey(a="Car", B="Car"))
    for listed, done, expected in ((False, True, {"B"}), (False, False, {"B"}), (True, True, {"a", "B"})):
        assert review.accept_group(review.groups()["Car"], listed) == done
        assert review.accepted == expected


def test_a_copy_whose_twin_is_gone_is_no_longer_trashed():
    review, alone = InboxReview(), survey(a="Car")
    review.update(replace(alone, steps={"a": NextStep("a", "trash", "", keeps="b")}))
    review.accept(review.groups()[SpecialGroup.TRASH])
    assert review.copies() == [("a", "b")]
    review.update(alone)
    assert (review.copies(), review.pairs()) == ([], [])


def test_a_file_that_has_left_hands_no_decision_to_the_next_of_its_name():
    review = InboxReview()
    review.update(survey(a="Car", b="Tax"))
    review.send(review.groups()["Car"], "Art")
    review.update(survey(b="Tax"))
    assert review.names() == {}
    review.update(survey(a="Car", b="Tax"))
    assert review.pairs() == []


def test_a_folder_is_a_saved_page_s_only_with_the_page_or_its_style(shelf):
    shelf.fill(dict.fromkeys(["Tax_files/a.txt", "News.html", "News_files/a.txt", "Lone_files/a.css"], "words"))
    assert list(map(shelf.name, shelf.library.filing.destinations())) == [".", "Tax_files"]


def test_an_unknown_mark_is_refused(shelf):
    with pytest.raises(MinerError, match="no mark 'closed'"):
        shelf.library.filing.mark(shelf.root, "closed")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere names are always Unicode")
def test_names_that_are_not_utf8_do_not_stop_filing(shelf):
    odd = os.fsdecode("café".encode("latin-1"))
    files = {name.replace("Recipes/", f"{odd}/"): text for name, text in household().items()}
    files |= {f"{odd}/{odd} {year}.txt": f"1 March {year}\n{paper('Recipes', year)}" for year in (2021, 2022, 2023)}
    loose = {f"{odd}.txt": STRANGER, f"{odd}.png": b"\0\1", f"{odd}/a.txt": "words"}
    loose["scan0001.txt"] = f"1 March 2024\n{odd[:3]}é {paper('Recipes', 1)}"
    (shelf.root / f"Empty {odd}").mkdir()
    shelf.fill(files | {f"Downloads/{name}": content for name, content in loose.items()})
    filing, inbox = shelf.library.filing, shelf.root / "Downloads"
    assert len(filing.survey(inbox).steps) == len(filing.suggest(inbox)) == 4
    filing.apply(filing.organize(inbox, everything=True, new_folders=True, rename=True))
    assert os.listdir(inbox) == [] and (shelf.root / odd / "café 2024.txt").exists()
