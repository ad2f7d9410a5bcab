import io
import json
import os
import zipfile
from contextlib import closing
from pathlib import Path

import apsw
import pytest
from PIL import Image

from desktop_miner import Library
from desktop_miner.engine.indexing.pool import Pool
from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import MinerError, QueryError, SettingsError
from desktop_miner.features.filing import auto_filing, learning, periods
from tests.features.filing.household import STRANGER, WORDS, household, paper, papers

METHODS = ["auto", "knn", "centroid", "bayes", "svm"]


def zipped(text):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("inner.txt", text)
    return data.getvalue()


def scan():
    Image.new("L", (850, 1100), 200).save(data := io.BytesIO(), "PDF")
    return data.getvalue()


@pytest.fixture(scope="module")
def home(shared_shelf):
    files = household() | papers("Taxes/2023", "Tax", 5, "2023") | papers("Taxes/2024", "Tax", 5, "2024")
    files |= {f"Cars/{car}/{n}.txt": paper("Car", 10 + n, f"{car}{n}") for car in ("Red", "Blue") for n in range(6)}
    files |= papers("code/app/notes", "Choir", 5) | {"code/app/pyproject.toml": ""} | papers("Zotero", "Choir", 5)
    files |= (
        {"Zotero/zotero.sqlite": "x"} | papers("Downloads", "Choir", 5) | {"Garden/all.zip": zipped(paper("Choir", 1))}
    )
    files |= {f"Clips/MVI_{number}.mov": bytes([number]) * 9 for number in range(8)}
    files |= {
        "Inbox/cake.txt": paper("Recipes", 1),
        "Inbox/ferry.txt": STRANGER,
        "Inbox/song.txt": paper("Choir", 2),
        "Inbox/service.txt": paper("Car", 3),
        "Inbox/return 2024.txt": paper("Tax", 4, "for 2024"),
        "Inbox/new return.txt": paper("Tax", 5, "for 2025, due 15.04.2025"),
        "Inbox/return 2023.txt": paper("Tax", 6, "for 2024"),
        "Inbox/MVI_99.mov": b"no text",
        "Inbox/again.txt": files["Bank/bank3.txt"],
        "Inbox/scan.pdf": scan(),
        "Inbox/bundle.zip": zipped("allotment lease"),
        "Inbox/lease.txt": "The leases of the allotment, 2021",
        "Inbox/plot.txt": "Only the allotment",
        **papers("Inbox/Beds", "Garden", 3),
    }
    return shared_shelf.fill(files)


def advice(shelf, *paths, **options):
    found = shelf.library.filing.suggest(*(shelf.root / path for path in paths or ["Inbox"]), **options)
    return {Path(one.path).name: one for one in found}


def folders(shelf, one):
    return [shelf.name(each.folder) for each in one.suggestions]


@pytest.mark.parametrize("method", METHODS)
def test_a_small_folder_wins_and_shows_its_neighbours(home, method):
    found = advice(home, method=method)
    best = found["cake.txt"].suggestions[0]
    assert home.name(best.folder) == "Recipes"
    assert best.because and all(os.path.dirname(path) == best.folder for path in best.because)
    assert not found["ferry.txt"].sure and not found["ferry.txt"].suggestions
    for one in found.values():
        confidences = [each.confidence for each in one.suggestions]
        assert confidences == sorted(confidences, reverse=True) and all(0 <= each <= 1 for each in confidences)


def test_years_pick_or_propose_a_folder(home):
    found = advice(home)
    assert (folders(home, found["return 2024.txt"])[0], found["return 2024.txt"].sure) == ("Taxes/2024", True)
    assert (folders(home, found["new return.txt"])[0], found["new return.txt"].suggestions[0].new) == (
        "Taxes/2025",
        True,
    )
    assert not found["return 2023.txt"].sure and "year is unclear" in found["return 2023.txt"].reason


def test_torn_between_siblings_it_offers_the_parent(home):
    service = advice(home)["service.txt"]
    assert folders(home, service)[0] == "Cars" and not service.sure
    assert sorted(folders(home, service)[1:3]) == ["Cars/Blue", "Cars/Red"]


def test_names_copies_scans_and_subfolders(home):
    found = advice(home)
    assert folders(home, found["MVI_99.mov"])[0] == "Clips"
    assert (home.name(found["again.txt"].copy_of), found["again.txt"].sure) == ("Bank/bank3.txt", False)
    assert found["scan.pdf"].waiting and "OCR" in found["scan.pdf"].reason
    assert found["Beds"].is_folder and folders(home, found["Beds"])[0] == "Garden"


def test_source_trees_libraries_inboxes_and_members_teach_nothing(home):
    assert not advice(home)["song.txt"].suggestions
    assert not {"code/app/notes", "Zotero", "Downloads"} & set(map(home.name, home.library.filing.destinations()))


@pytest.mark.parametrize(("mark", "folder"), [("barred", "Recipes"), ("only", "Bank"), ("backup", "Recipes")])
def test_marks_limit_destinations(home, mark, folder):
    home.library.filing.mark(home.root / folder, mark)
    try:
        assert "Recipes" not in folders(home, advice(home)["cake.txt"])
    finally:
        home.library.filing.unmark(home.root / folder)
    assert advice(home)["cake.txt"].sure


def test_a_rule_needs_all_its_words_in_the_file_itself(home):
    filing = home.library.filing
    filing.add_rule("lease allotment", home.root / "Leases/{year}")
    filing.add_rule("nutmegg", home.root / "Typos")
    filing.add_rule("knead ext:txt ext:md", home.root / "Bank")
    try:
        ruled = {
            name: folders(home, one)[0]
            for name, one in advice(home).items()
            if one.suggestions[:1] and one.suggestions[0].rule
        }
        assert ruled == {"lease.txt": "Leases/2021", "cake.txt": "Bank"}
    finally:
        for _ in range(3):
            filing.remove_rule(1)
    with pytest.raises(QueryError):
        filing.add_rule("size:huge", home.root)
    with pytest.raises(MinerError, match="placeholder"):
        filing.add_rule("lease", home.root / "{month}")


def test_a_file_outside_the_library_and_one_that_is_filed(home):
    (outside := home.base / "loaf.txt").write_text(paper("Recipes", 9))
    assert folders(home, home.library.filing.suggest(outside)[0])[0] == "Recipes"
    own = home.library.filing.second_opinion(home.root / "Garden/garden1.txt")
    assert folders(home, own)[0] == "Garden" and own.path not in own.suggestions[0].because


def test_the_saved_model_is_reused_holds_no_words_and_may_be_damaged(home, monkeypatch):
    expected = advice(home)
    with monkeypatch.context() as patch, Library(home.home) as other:
        other.filing.suggest(home.root / "Inbox")
        other.filing.close()
        patch.setattr(learning.Learner, "_learn", None)
        assert other.filing.suggest(home.root / "Inbox") == list(expected.values())
    saved = home.home / "cache/filing-auto.npz"
    assert b"Recipes" not in saved.read_bytes() and b"nutmeg" not in saved.read_bytes()
    saved.write_bytes(saved.read_bytes()[:999])
    with Library(home.home) as other:
        assert other.filing.suggest(home.root / "Inbox") == list(expected.values())


@pytest.mark.parametrize(
    "options",
    [{"weighting": name} for name in ("tf", "augmented", "log-entropy", "lsi")]
    + [{"selection": name, "terms": 40} for name in ("chi-square", "information-gain", "entropy")],
    ids=str,
)
def test_evaluate_finds_the_folders_that_get_confused(home, options):
    result = home.library.filing.evaluate(folds=2, **options)
    scores = {home.name(one.folder): one.f1 for one in result.folders}
    assert scores["Bank"] > 0.9 and scores["Taxes/{year}"] > 0.9 and scores["Cars/Red"] < 0.9
    assert all(home.name(one.folder).startswith("Cars/") for one in result.confused[:1])
    assert result.confused or "selection" in options


def test_commands(home):
    def run(*arguments):
        status, output, messages = home.run(*arguments)
        assert "Traceback" not in messages and "Unexpected" not in messages
        return status, json.loads(output) if "--json" in arguments else output + messages

    status, done = run("organize", home.root / "Inbox", "--apply", "--json")
    assert status == 0 and str(home.root / "Recipes/cake.txt") in [move["to"] for move in done["moves"]]
    assert [(one["batch"], one["undone"]) for one in run("history", "--json")[1]] == [(done["batch"], False)]
    assert len(run("undo", "--json")[1]["restored"]) == len(done["moves"])
    assert "cake.txt: Sure." in run("suggest", home.root / "Inbox")[1]
    assert run("undo", "99") == (1, "Batch 99 has nothing to undo.\n")


def test_it_learns_from_corrections(shelf):
    similar = {f"Inbox/{name}.txt": paper("Bank", 1, name) for name in ("one", "two")}
    shelf.fill(household() | similar)
    filing = shelf.library.filing
    before = advice(shelf)["two.txt"].suggestions[0].confidence
    filing.apply(filing.plan([(shelf.root / "Inbox/one.txt", shelf.root / "Bank")]))
    filing.undo()
    found = advice(shelf)
    assert not found["one.txt"].sure and "corrected" in found["one.txt"].reason
    assert found["two.txt"].suggestions[0].confidence < before and not found["two.txt"].sure
    source = str(shelf.root / "Inbox/one.txt")
    filing.apply(filing.plan([(source, shelf.root / "Loans")]), suggested={source: str(shelf.root / "Bank")})
    assert folders(shelf, advice(shelf)["two.txt"])[0] == "Loans"


def test_a_few_changes_reach_the_neighbours_without_learning_again(shelf, monkeypatch):
    shelf.fill(household() | {"Inbox/song.txt": paper("Choir", 1), "Inbox/cake.txt": paper("Recipes", 1)})
    gone = advice(shelf)["cake.txt"].suggestions[0].because[0]
    monkeypatch.setattr(learning, "_DRIFT", 0.5)
    monkeypatch.setattr(learning, "_QUICK_TO_LEARN", 0)
    monkeypatch.setattr(learning.Learner, "_learn", None)
    os.renames(gone, shelf.root / "Baking/best.txt")
    shelf.fill({"Recipes/twin.txt": paper("Recipes", 1, "again")})
    reasons = {
        shelf.name(one.folder): list(map(shelf.name, one.because)) for one in advice(shelf)["cake.txt"].suggestions
    }
    assert reasons["Recipes"][0] == "Recipes/twin.txt" and reasons["Baking"] == ["Baking/best.txt"]


def test_what_fits_nowhere_gets_new_folders(shelf):
    shelf.fill(household() | papers("Inbox", "Choir", 6) | papers("Inbox", "Car", 6))
    plan = shelf.library.filing.organize(shelf.root / "Inbox", new_folders=True)
    made = {(Path(move.source).name[:3], Path(move.target).parent) for move in plan.moves}
    assert len(made) == 2 and all(folder.parent == shelf.root for _, folder in made)
    assert any(word in dict(made)["cho"].name.lower() for word in WORDS["Choir"].split())


def test_auto_filing(shelf, monkeypatch):
    waiting = {"ferry.txt": STRANGER, "bill.txt.part": paper("Bank", 2), "bill.txt": "", "brakes.txt": paper("Car", 3)}
    shelf.fill(
        household() | papers("Dropbox/Car", "Car", 5) | {f"Inbox/{name}": text for name, text in waiting.items()}
    )
    cake, filing, space = (
        shelf.write("Inbox/cake.txt", paper("Recipes", 1)),
        shelf.library.filing,
        Workspace(shelf.home),
    )

    def staying():
        auto_filing.run(space, lambda progress: None)
        return set(os.listdir(cake.parent)) - set(waiting) | {"brakes.txt"} & set(os.listdir(cake.parent))

    filing.set_inbox(cake.parent)
    assert not auto_filing.is_due(space)
    filing.set_inbox(cake.parent, auto=True)
    assert auto_filing.is_due(space)
    assert auto_filing.run(space, lambda progress: None) == auto_filing.AT_REST and cake.exists()
    monkeypatch.setattr(auto_filing, "AT_REST", 0)
    assert staying() == {"brakes.txt"} and set(os.listdir(cake.parent)) == set(waiting)
    assert not auto_filing.is_due(space) or (staying() and not auto_filing.is_due(space))
    assert [len(batch.moves) for batch in filing.news()] == [1] and not filing.news()
    assert not filing.undo().moves
    shelf.write("Inbox/loaf.txt", paper("Recipes", 1, "loaf"))
    assert str(shelf.root / "Recipes/cake.txt") not in advice(shelf)["loaf.txt"].suggestions[0].because
    os.rename(shelf.root / "Recipes/cake.txt", cake.with_name("mine.txt"))
    filing.mark(shelf.root / "Dropbox", "allowed")
    shelf.index()
    assert staying() == {"mine.txt"}
    filing.undo(filing.news()[0].batch)
    assert staying() == {"mine.txt", "loaf.txt", "brakes.txt"}
    space.close()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[[inboxes]]\npath = "/in"\nauot = true', "line 3: there is no setting 'auot'"),
        ('\n[[rules]]\nquery = "bill"\nto = "Bills"', "line 4: each rule needs an absolute"),
        ('rules = [{to = "/Bills"}]', "line 1: each rule needs a 'query'"),
        ("\nbarred_destinations = [3]", "line 2: each destination"),
    ],
)
def test_a_typo_in_the_settings_names_its_line(shelf, text, complaint):
    shelf.home.mkdir()
    (shelf.home / "settings.toml").write_text(text.replace('"/in"', json.dumps(str(shelf.root))))
    with pytest.raises(SettingsError, match=complaint):
        shelf.library.filing.choices()


def test_only_a_series_of_years_is_one_subject():
    names = ["T/2023", "T/2024/Bills", "Trip 2019", "Trip 2021", "Rome 2020", "2019-2020", "Order 20231234"]
    subjects = periods.subjects([os.sep + os.path.normpath(name) for name in names])
    assert [Path(subject).as_posix()[1:] for subject in subjects.values()] == [
        *("T/{year}", "T/{year}/Bills", "Trip {year}", "Trip {year}", *names[4:])
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("scan_20220315.pdf", "", (2022, False)),
        ("bill.pdf", "Total $2019 or 2018.50, account 120210, on 3.4.2022", (2022, False)),
        ("2021.pdf", "From 2021 to 2022", (2021, False)),
        ("bill.pdf", "From 2021 to 2022", (2021, True)),
        ("bill.pdf", "", (2001, True)),
    ],
)
def test_the_year_of_a_file(name, text, expected):
    year = periods.year_of(name, text, None, 1e9)
    assert (year.year, bool(year.doubt)) == expected


@pytest.mark.parametrize(
    ("filed", "name", "extra", "expected", "sure"),
    [
        (["2023/01", "2023/02"], "gym 2023-09-01.txt", "", "2023/09", True),
        (["2022/09 September", "2023/02 February"], "gym sep 2023.txt", "", "2023/09 September", True),
        (["2023/2023-01", "2023/2023-02"], "20240305.txt", "", "2024/2024-03", True),
        (["2011-11", "2011-12"], "gym 2012-01.txt", "", "2012-01", True),
        (["2023/01", "2023/02"], "gym 2023.txt", "", "2023/09", False),
        (["2023/01", "2023/02"], "gym.txt", "paid on 2023-07-14", "2023/07", True),
        (["2010-11", "2011-12"], "pension.txt", "for 2012/13", "2012-13", True),
        (["2022-2023", "2023-2024"], "pension.txt", "in 2023", "2023-2024", False),
    ],
)
def test_months_and_tax_years_pick_the_folder(shelf, filed, name, extra, expected, sure):
    series_of = {path: text for folder in filed for path, text in papers(f"Club/{folder}", "Choir", 5).items()}
    shelf.fill(household() | series_of | {f"Inbox/{name}": paper("Choir", 1, extra)})
    found = advice(shelf)[name]
    assert (folders(shelf, found)[0], found.sure) == (f"Club/{expected}", sure)


def test_a_file_outside_the_index_is_read_without_an_open_transaction(home, tmp_path, monkeypatch):
    (outside := tmp_path / "outside.txt").write_text(" ".join(map(str, WORDS.values())))
    read_each, blocked = Pool.read_each, []

    def check_and_read(*arguments):
        with closing(apsw.Connection(str(home.home / "index.db"))) as connection:
            connection.execute("UPDATE counters SET value = value + 1 WHERE name = 'generation'")
            blocked.append(connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()[0][0])
        return read_each(*arguments)

    monkeypatch.setattr(Pool, "read_each", check_and_read)
    assert home.library.filing.suggest(outside)[0].suggestions and blocked == [0]
