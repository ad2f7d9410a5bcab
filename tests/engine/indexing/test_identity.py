"""What the user says about a file stays with that file, and what they left out stays out."""

import os
import shutil
from itertools import product

import pytest

from desktop_miner.engine.indexing import following, hashing, left_out
from desktop_miner.engine.indexing.indexer import Indexer
from desktop_miner.engine.store.database import Database
from desktop_miner.engine.store.user import MIGRATIONS
from desktop_miner.engine.store.user_filing import Journal
from desktop_miner.engine.workspace import Workspace
from desktop_miner.model import Place


def marked(shelf):
    return sorted(shelf.name(file.path) for file in shelf.library.documents.sensitive.files())


def opened(shelf):
    return sorted(
        shelf.name(hit.path) for hit in shelf.hits("walrus", explain=True) if "(opened before)" in hit.explanation
    )


def rebuild(shelf):
    shelf.library.close()
    for path in shelf.home.glob("index.db*"):
        path.unlink()


def scan(shelf, *names):
    """As the watcher does when it hears of these paths."""
    space = Workspace(shelf.home)
    indexer = Indexer(space.index, space.settings, lambda progress: None)
    indexer.scan([str(shelf.root / name) for name in names])
    while indexer.busy:
        indexer.step(0.1)
    indexer.rest()
    space.close()


def edit(path):
    path.write_text(path.read_text() + " amended")
    return path


def save_by_rename(path):
    path.with_name("tmp").write_text(path.read_text() + " saved")
    return path.with_name("tmp").replace(path)


def save_with_backup(path):
    backup = path.rename(path.with_name(path.name + "~"))
    path.write_text(backup.read_text() + " newer")
    return path


def move(path):
    (path.parent / "Sub").mkdir()
    return path.rename(path.parent / "Sub" / path.name)


def rename(path):
    return path.rename(path.with_name("new " + path.name))


def rename_parent(path):
    return path.parent.rename(f"{path.parent} renamed") / path.name


def change_volume(path):
    (path.parent / "Drive").mkdir()
    copy = shutil.copy2(path, path.parent / "Drive" / path.name)
    path.unlink()
    return copy


STEPS = [edit, save_by_rename, save_with_backup, move, rename, rename_parent, change_volume]


@pytest.mark.parametrize("between", ["scan", "nothing", "rebuild"])
def test_any_two_changes_keep_the_identity(shelf, between):
    pairs = list(product(STEPS, STEPS))
    if between == "rebuild":
        # With a new inode, new bytes, a new name and the old text gone, nothing is left to know a file by.
        blind = [{rename, save_by_rename}, {rename, save_with_backup}]
        pairs = [pair for pair in pairs if set(pair) not in blind]
    paths = [shelf.write(f"{n}/In/{n}.txt", f"walrus number {n}", 1.6e9 + n + 0.5) for n in range(len(pairs))]
    shelf.index()
    for path in paths:
        shelf.library.history.opened(Place(str(path)))
    paths = [first(path) for (first, _), path in zip(pairs, paths, strict=True)]
    if between == "scan":
        shelf.index()
    paths = [second(path) for (_, second), path in zip(pairs, paths, strict=True)]
    if between == "rebuild":
        rebuild(shelf)
    shelf.index()
    found = opened(shelf)
    assert [
        (a.__name__, b.__name__) for (a, b), path in zip(pairs, paths, strict=True) if shelf.name(path) not in found
    ] == []
    assert len(found) == len(pairs)


@pytest.fixture
def will(shelf):
    shelf.fill({"Top/will.txt": "walrus testament", "Top/other.txt": "walrus plain", "Filed/b.txt": "birch"})
    path = shelf.root / "Top/will.txt"
    shelf.library.documents.sensitive.mark(path)
    shelf.library.history.opened(Place(str(path)))
    return path


def test_a_mark_survives_an_edit_and_then_a_move(shelf, will):
    edit(will)
    shelf.index()
    edit(rename(will))
    shelf.index()
    assert marked(shelf) == ["Top/new will.txt"]


def test_copies_links_and_reused_inodes_are_other_files(shelf, will):
    shutil.copy(will, shelf.root / "copy.txt")
    os.link(will, shelf.root / "link.txt")
    shelf.index()
    assert opened(shelf) == ["Top/will.txt"]
    (shelf.root / "link.txt").unlink()
    will.unlink()
    shelf.fill({"Top/unrelated.txt": "walrus stranger"})
    assert opened(shelf) == []


def test_a_new_file_under_the_old_name_is_another_file(shelf, will):
    rename(will)
    shelf.fill({"Top/will.txt": "walrus stranger"})
    assert opened(shelf) == marked(shelf) == ["Top/new will.txt"]


def test_next_months_bill_is_another_file(shelf):
    bill = "walrus water company, your bill for {} is due within thirty days"
    shelf.fill({"may.txt": bill.format("May")})
    shelf.library.history.opened(Place(str(shelf.root / "may.txt")))
    (shelf.root / "may.txt").unlink()
    shelf.fill({"june.txt": bill.format("June")})
    assert opened(shelf) == []


@pytest.mark.parametrize(
    ("old", "new", "name", "followed"),
    [
        ("rather long ", "", "letter.txt", True),
        ("polite", "firm", "letter.txt", True),
        ("40", "55", "Draft final.txt", True),
        ("40", "55", "letter.txt", False),
        (
            "polite note to the landlord about the roof and its",
            "recipe with soup, beans, onions or leeks:",
            "x.txt",
            False,
        ),
    ],
)
def test_a_file_that_is_rewritten_and_renamed_unwatched_keeps_its_tags(shelf, old, new, name, followed):
    text = "A rather long polite note to the landlord about the roof and its 40 broken tiles"
    shelf.fill({"draft.txt": text}).library.tags.change([shelf.root / "draft.txt"], add=["house"])
    shelf.write(name, text.replace(old, new), mtime=None)
    (shelf.root / "draft.txt").unlink()
    shelf.index()
    assert shelf.found("tag:house") == [name] * followed


def test_two_files_swap_names(shelf, will):
    other = shelf.root / "Top/other.txt"
    aside = will.rename(shelf.root / "aside")
    other.rename(will)
    aside.rename(other)
    shelf.index()
    assert marked(shelf) == ["Top/other.txt"]


def test_a_file_that_replaces_a_marked_one_is_marked(shelf, will):
    shelf.library.history.opened(Place(str(shelf.root / "Top/other.txt")))
    (shelf.root / "Top/other.txt").replace(will)
    shelf.index()
    assert opened(shelf) == marked(shelf) == ["Top/will.txt"]


@pytest.mark.parametrize("order", [("Top", "Filed"), ("Filed", "Top")])
def test_the_two_ends_of_a_move_between_volumes_are_heard_apart(shelf, will, order):
    shutil.copy2(will, shelf.root / "Filed")
    will.unlink()
    for name in order:
        scan(shelf, name)
    assert opened(shelf) == ["Filed/will.txt"]


def test_a_slow_save_with_a_backup_comes_back(shelf, will):
    will.rename(will.with_suffix(".bak"))
    shelf.index()
    shelf.fill({"Top/will.txt": "walrus second version"})
    assert opened(shelf) == ["Top/will.txt"]


def test_without_birth_times_a_rename_is_followed(shelf, monkeypatch):
    for module in ("desktop_miner.system.birth", following.__name__, left_out.__name__):
        monkeypatch.setattr(f"{module}.birth_time", lambda path: None)
    shelf.fill({"a.txt": "walrus", "Top/Private/diary.txt": "okapi"})
    shelf.library.history.opened(Place(str(shelf.root / "a.txt")))
    shelf.library.folders.forget(shelf.root / "Top/Private")
    rename(shelf.root / "a.txt")
    rename(shelf.root / "Top/Private")
    shelf.index()
    assert opened(shelf) == shelf.found("") == ["new a.txt"]


def test_corrections_and_examples_follow_our_move_an_edit_and_the_users_move(shelf, will):
    filing = shelf.library.filing
    shelf.library.profiles.learn("Law", [will])
    filing.apply(filing.plan([(will, shelf.root / "Filed")]), suggested={str(will): str(shelf.root / "Wrong")})
    path = str(edit(rename(shelf.root / "Filed/will.txt")))
    shelf.index()
    space = Workspace(shelf.home)
    assert Journal(space.user.database).corrections() == [(path, str(shelf.root / "Wrong"))]
    space.close()
    (profile,) = shelf.library.profiles.all()
    assert ([place.path for place in profile.like], profile.missing) == ([path], [])


def test_forget_takes_a_files_paths_out_of_the_home(shelf):
    shelf.fill({"In/biopsy.txt": "walrus result", "In/a.txt": "almond", "Step/b.txt": "birch", "Health/c.txt": "cedar"})
    library, path = shelf.library, shelf.root / "In/biopsy.txt"
    library.documents.sensitive.mark(path)
    library.history.opened(Place(str(path)))
    library.profiles.learn("Health", [path, shelf.root / "In/a.txt"])
    library.filing.apply(library.filing.plan([(shelf.root / "In/a.txt", shelf.root / "Step")]))
    library.filing.apply(
        library.filing.plan([(path, shelf.root / "Step")]), suggested={str(path): str(shelf.root / "X")}
    )
    library.filing.apply(library.filing.plan([(shelf.root / "Step/biopsy.txt", shelf.root)]))
    (shelf.root / "biopsy.txt").rename(shelf.root / "Health/biopsy.txt")
    shelf.index()
    library.folders.forget(shelf.root / "Health")
    assert shelf.traces_of("biopsy") == []
    library.filing.undo()
    assert (shelf.root / "In/a.txt").exists()


def across_volumes(source, target):
    shutil.copytree(source, target)
    shutil.rmtree(source)


@pytest.mark.parametrize("how", [os.rename, across_volumes])
@pytest.mark.parametrize("what", ["Top", "Top/Private"])
@pytest.mark.parametrize("rebuilt", [False, True])
def test_a_forgotten_folder_stays_out_wherever_it_goes(shelf, monkeypatch, how, what, rebuilt):
    shelf.fill({"Top/Private/diary.txt": "okapi", "Top/Private/Old/notes.txt": "okapi", "Top/a.txt": "birch"})
    shelf.library.folders.forget(shelf.root / "Top/Private")
    how(shelf.root / what, shelf.root / "Moved")
    if rebuilt:
        rebuild(shelf)
    hashed, of_path = [], hashing.of_path
    monkeypatch.setattr(hashing, "of_path", lambda path: hashed.append(path) or of_path(path))
    assert shelf.index().get("added", 0) == rebuilt
    assert shelf.traces_of("okapi") == shelf.traces_of("diary") == []
    assert all(path.endswith("a.txt") for path in hashed)
    assert len(shelf.library.folders.exclusions()) == 1
    assert shelf.library.index(shelf.root / ("Moved/Private" if what == "Top" else "Moved")).added == 2


@pytest.mark.parametrize("start", ["whole", "half a file", "file by file", "other files"])
def test_a_forgotten_folder_is_not_read_while_it_moves_to_another_drive(shelf, monkeypatch, start):
    monkeypatch.setattr(left_out.renaming, "volume_of", lambda path: "Drive" in shelf.name(path))
    shelf.fill({"Private/diary.txt": "okapi diary", "Private/Old/notes.txt": "okapi", "Drive/a.txt": "birch"})
    private, copy = shelf.root / "Private", shelf.root / "Drive/Private"
    os.utime(private, (1.6e9, 1.6e9))
    shelf.library.folders.forget(private)
    if start == "whole":
        shutil.copytree(private, copy)
    elif start == "file by file":
        copy.mkdir()
        across_volumes(private / "Old", copy / "Old")
    else:
        shelf.write(copy / ("diary.txt" if start == "half a file" else "own.txt"), "okapi")
    scan(shelf, "Drive/Private")
    assert bool(shelf.traces_of("okapi")) == (start == "other files")
    shelf.library.index(copy)
    assert shelf.found("okapi") and all(path.startswith("Drive") for path in shelf.found("okapi"))


def test_the_watcher_hears_of_a_forgotten_folders_new_name(shelf):
    shelf.fill({"Private/diary.txt": "okapi", "a.txt": "birch"})
    shelf.library.folders.forget(shelf.root / "Private")
    (shelf.root / "Private").rename(shelf.root / "Secret")
    scan(shelf, "Secret")
    shelf.fill({"Private/new.txt": "cedar"})
    assert sorted(shelf.found("")) == ["Private/new.txt", "a.txt"]


def test_the_twin_of_a_forgotten_and_deleted_folder_stays_in(shelf):
    shelf.fill({"Photos/a.txt": "almond", "Backup/Photos/a.txt": "almond"})
    shelf.library.folders.forget(shelf.root / "Backup/Photos")
    shutil.rmtree(shelf.root / "Backup")
    rebuild(shelf)
    shelf.index()
    assert shelf.found("almond") == ["Photos/a.txt"]


def test_a_folder_that_a_typed_exclusion_names_stays_out_too(shelf):
    shelf.fill({"Top/Private/diary.txt": "okapi", "a.txt": "birch"})
    shelf.library.folders.set_exclusions(["Top/Private/"])
    (shelf.root / "Top").rename(shelf.root / "Renamed")
    shelf.index()
    assert shelf.found("") == ["a.txt"]


def test_rows_of_version_1_find_files_that_moved_before_the_upgrade(shelf):
    shelf.fill({"New/a.txt": "walrus almond", "New/b.txt": "walrus birch", "New/c.txt": "walrus cedar"})
    shelf.library.close()
    space = Workspace(shelf.home)
    with space.reading() as index:
        digest = index.catalog.file(str(shelf.root / "New/a.txt")).hash
        text = index.catalog.documents([index.catalog.document_id(str(shelf.root / "New/c.txt"), None)])[0].text_hash
    for path in shelf.home.glob("user.db*"):
        path.unlink()
    old, (a, b, c) = (
        Database(space.home, space.home.user, MIGRATIONS[:1]),
        [bytes(shelf.root / f"{n}.txt") for n in "abc"],
    )
    with old.writing():
        old.run("INSERT INTO sensitive_marks VALUES (?, ?, 1)", a, digest)
        old.run("INSERT INTO corrections VALUES (?, ?, 12, 0)", b, bytes(shelf.root / "Wrong"))
        old.run(
            "INSERT INTO profiles VALUES ('Trees', 0, 0); INSERT INTO profile_examples VALUES ('Trees', ?, '', ?, 1)",
            c,
            text,
        )
    old.close()
    shelf.index()
    edit(rename(shelf.root / "New/a.txt"))
    shelf.index()
    assert marked(shelf) == ["New/new a.txt"]
    assert Journal(space.user.database).corrections() == [(str(shelf.root / "New/b.txt"), str(shelf.root / "Wrong"))]
    assert shelf.library.profiles.all()[0].like == [Place(str(shelf.root / "New/c.txt"))]
    space.close()
