"""What helps where folders hold few files or none: meaning, names, issuers, and a confidence that is honest."""

from pathlib import Path

from desktop_miner.features.filing import training_set
from tests.fake_model import turn_on_meaning
from tests.features.filing.household import STRANGER, household, paper, papers


def advice(shelf):
    return {Path(one.path).name: one for one in shelf.library.filing.suggest(shelf.root / "Inbox")}


def first(shelf, one):
    return shelf.name(one.suggestions[0].folder) if one.suggestions else None


def test_an_empty_folder_is_suggested_by_its_name_as_soon_as_it_is_made(shelf):
    shelf.fill(household() | {"Inbox/letter.txt": "Your pension: the pension fund writes about your retirement."})
    assert not advice(shelf)["letter.txt"].suggestions
    for name in ("Pensions", "Sailing", "node_modules/pension", "Downloads/Pension"):
        (shelf.root / name).mkdir(parents=True)
    found = advice(shelf)["letter.txt"]
    assert first(shelf, found) == "Pensions" and not found.sure and not found.suggestions[0].because
    assert sum("ension" in shelf.name(one.folder) or "Sailing" in one.folder for one in found.suggestions) == 1
    (shelf.root / "Pensions").rmdir()
    assert not advice(shelf)["letter.txt"].suggestions


def test_meaning_finds_a_folder_that_shares_no_word(shelf):
    files = {f"Teeth/{n}.txt": f"dentist tooth filling visit{n}" for n in range(3)}
    files |= {f"Motor/{n}.txt": f"garage brake clutch job{n}" for n in range(3)}
    files |= {f"Kitchen/{n}.txt": f"lentils cumin onions dish{n}" for n in range(3)}
    shelf.fill(files | {"Inbox/a.txt": "zahnarzt molar", "Inbox/b.txt": "terrier vaccinated"})
    (shelf.root / "Dog").mkdir()
    assert not advice(shelf)["a.txt"].suggestions
    turn_on_meaning(shelf.library)
    shelf.write("Inbox/c.txt", "werkstatt mechanic")
    found = advice(shelf)
    assert [first(shelf, found[name]) for name in ("a.txt", "b.txt", "c.txt")] == ["Teeth", "Dog", "Motor"]
    assert not found["a.txt"].suggestions[0].because
    assert not any(one.sure for one in found.values())
    assert "(by its subject)" in shelf.run("suggest", shelf.root / "Inbox")[1]


def test_the_issuer_decides_between_folders_with_the_same_words(shelf):
    files = {f"{folder}/{n}.txt": paper("Bank", n) for folder in ("North", "South") for n in range(3)}
    shelf.fill(files | papers("Garden", "Garden", 4) | {"Inbox/new.txt": paper("Bank", 9)})
    for folder in ("North", "South"):
        for path in (shelf.root / folder).iterdir():
            shelf.library.facts.correct(path, {"from": f"{folder}ern Lenders"})
    for folder in ("North", "South"):
        shelf.library.facts.correct(shelf.root / "Inbox/new.txt", {"from": f"{folder}ern Lenders"})
        assert first(shelf, advice(shelf)["new.txt"]) == folder


def test_nothing_is_certain_and_a_stranger_gets_no_folder(shelf):
    shelf.fill(household() | {"Inbox/cake.txt": paper("Recipes", 1), "Inbox/ferry.txt": STRANGER})
    found = advice(shelf)
    assert found["cake.txt"].sure and found["cake.txt"].suggestions[0].confidence <= 0.98
    assert found["ferry.txt"].stray and not found["ferry.txt"].suggestions


def test_a_large_library_is_calibrated_on_its_own_files_and_cuts_only_large_folders(shelf, monkeypatch):
    files = papers("Bank", "Bank", 300) | papers("Garden", "Garden", 300) | papers("Recipes", "Recipes", 4)
    shelf.fill(files | {"Inbox/cake.txt": paper("Recipes", 1), "Inbox/song.txt": paper("Choir", 1)})
    monkeypatch.setattr(training_set, "_MOST_POSTINGS", 80 * 404)
    found = advice(shelf)
    assert first(shelf, found["cake.txt"]) == "Recipes" and found["cake.txt"].sure
    assert not found["song.txt"].suggestions
    sizes = {shelf.name(one.folder): one.files for one in shelf.library.filing.evaluate(folds=2).folders}
    assert sizes == {"Bank": 200, "Garden": 200, "Recipes": 4}


def test_a_long_text_that_mentions_a_folders_name_in_passing_is_a_stray(shelf):
    thesis = " ".join(f"lemma{n % 300}x" for n in range(3000)) + " garden garden garden hedge"
    shelf.fill(household() | {"Inbox/thesis.txt": thesis})
    found = advice(shelf)["thesis.txt"]
    assert found.stray and all(one.confidence < 0.3 for one in found.suggestions)
