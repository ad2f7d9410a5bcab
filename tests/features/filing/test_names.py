import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_miner.engine.workspace import Workspace
from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.features.filing import auto_filing
from desktop_miner.features.filing.generic_names import is_generic
from desktop_miner.features.filing.name_patterns import name_like, patterns_of
from desktop_miner.features.filing.placeholders import name_part
from desktop_miner.values.facts import Facts
from tests.features.filing.household import household, paper, statement, statements, tree

GENERIC = """scan0001.pdf|document (24).pdf|8f3a31143713.txt|51324_1.pdf|Unbenannt 3.odt|Sans titre.docx|Mappe1.xlsx
Scan 2024-03-05 at 10.22.31.pdf|20240305_102233.pdf|Документ1.docx|download - Copy.pdf|IMG_2231.jpg
3f2504e0-4f89-11d3-9a0c-0305e82c3301.pdf|aB3xK9pQz27LmN4v.pdf|Numérisation 12.pdf|download"""
CHOSEN = """For the mortgage adviser.txt|P60.pdf|1099.pdf|1984.epub|2024-03.pdf|20240305.pdf|scan of passport.pdf
Rechnung.pdf|договор 2.pdf|Book 1.epub|map1.png|cafe2024.pdf|decade.txt|W2.pdf|Q1FY24BudgetV2Final.xlsx|🎂 1.pdf|03.pdf
Invoice_83749201.pdf|عقد.pdf|税金.pdf|facade2024.pdf"""


def test_only_a_machines_name_is_generic():
    assert [name for name in GENERIC.replace("\n", "|").split("|") if not is_generic(name)] == []
    assert [name for name in CHOSEN.replace("\n", "|").split("|") if is_generic(name)] == []


@given(st.text())
def test_a_papers_words_add_no_folder_or_placeholder(text):
    part = name_part(text)
    assert not set(part) & set("/\\{}\n\0") and not part.startswith(".")


def bill(day, issuer="Acme", type="invoice"):
    return Facts(day, issuer, type)


@pytest.mark.parametrize(
    ("neighbours", "text", "expected"),
    [
        ({"Gas_2024-01": bill("2024-01-09"), "Gas_2024-02": bill("2024-02-09")}, "", "Gas_2025-01"),
        ({"Gas 2023-12": bill("2024-01-09"), "Gas 2024-01": bill("2024-02-09")}, "", "Gas 2024-12"),
        ({"Rates 2022-23": bill("2022-03-09"), "Rates 2023-24": bill("2023-03-09")}, "", "Rates 2025-26"),
        ({"09.03.2024 Gas": bill("2024-03-09"), "09.04.2024 Gas": bill("2024-04-09")}, "", "07.01.2025 Gas"),
        ({"Gas 03-09-2024": bill("2024-03-09"), "Gas 04-09-2024": bill("2024-04-09")}, "", "Gas 01-07-2025"),
        ({"Gas Mar 2024": bill("2024-03-09"), "Gas Apr 2024": bill("2024-04-09")}, "", "Gas Jan 2025"),
        ({"Gas März 2024": bill("2024-03-09"), "Gas Juni 2024": bill("2024-06-09")}, "Januar", "Gas Januar 2025"),
        ({"2024 Bolt": bill("2024-03-09", "Bolt"), "2023 Cog": bill("2023-04-09", "Cog")}, "", "2025 Acme"),
        ({"Boiler service 2023": bill("2023-03-09")}, "Yearly boiler service", "Boiler service 2025"),
        ({"Clutch 2023": bill("2023-03-09")}, "New tyres", None),
        ({"Gas 2023": bill("2023-03-09", "Bolt"), "Gas 2024": bill("2024-03-09", "Bolt")}, "gas", None),
        ({"Gas 2023 no 17": bill("2023-03-09")}, "gas no", None),
    ],
)
def test_a_pattern_is_used_only_where_it_is_true(neighbours, text, expected):
    assert name_like(patterns_of(neighbours.items()), bill("2025-01-07"), text) == expected


@pytest.fixture
def filing(shelf):
    inbox = {"Inbox/8f3a31143713.txt": statement(11), "Inbox/Für den Berater.txt": statement(12)}
    shelf.fill(household() | statements() | inbox)
    return shelf.library.filing


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def test_generic_names_follow_the_folder_and_come_back(shelf, filing):
    assert [one.name for one in filing.suggest(shelf.root / "Inbox")] == ["Statement_2024-11.txt", None]
    plain = filing.organize(shelf.root / "Inbox", everything=True)
    assert {os.path.basename(move.target) for move in plain.moves} == names_in(shelf.root / "Inbox")
    before = tree(shelf.root)
    filing.apply(filing.organize(shelf.root / "Inbox", everything=True, rename=True))
    assert {"Statement_2024-11.txt", "Für den Berater.txt"} <= names_in(shelf.root / "Statements")
    filing.undo()
    assert tree(shelf.root) == before


def test_without_a_pattern_the_facts_give_the_name(shelf, filing):
    shelf.fill(
        {"Inbox/scan0002.txt": paper("Recipes", 5), "Inbox/doc3.txt": "Plum cake for six\n" + paper("Recipes", 6)}
    )
    names = filing.names((path, shelf.root / "Garden") for path in (shelf.root / "Inbox").iterdir())
    assert sorted(names.values()) == ["2024-11-16 Millbrook Savings Bank Statement.txt", "Plum cake for six.txt"]


def test_notes_without_facts_form_a_series_too(shelf, filing):
    def notes(month):
        return f"Choir practice on 20.{month:02}.2024\n" + paper("Choir", month)

    shelf.fill(
        {f"Choir/practice 2024-0{month}-20.txt": notes(month) for month in (1, 2)} | {"Inbox/doc1.txt": notes(9)}
    )
    assert list(filing.names([(shelf.root / "Inbox/doc1.txt", shelf.root / "Choir")]).values()) == [
        "practice 2024-09-20.txt"
    ]


@pytest.mark.parametrize(("told", "name"), [(False, "8f3a31143713.txt"), (True, "Statement_2024-11.txt")])
def test_auto_filing_renames_only_if_told_to(shelf, filing, monkeypatch, told, name):
    filing.add_rule("type:statement", shelf.root / "Statements")
    filing.set_inbox(shelf.root / "Inbox", rename=told)
    filing.set_inbox(shelf.root / "Inbox", auto=True)
    monkeypatch.setattr(auto_filing, "AT_REST", 0)
    auto_filing.run(space := Workspace(shelf.home), lambda progress: None)
    space.close()
    assert name in names_in(shelf.root / "Statements")


def test_rules_tag_rename_and_use_facts(shelf, filing):
    folder = shelf.root / "{from}/{year}"
    trial = filing.try_rule("type:statement", folder, name="{month} {type}")
    assert (trial.in_inboxes, trial.elsewhere, filing.choices().rules) == (2, 8, ())
    filing.add_rule("salary", tags=["money, to check"])
    filing.add_rule("type:statement", folder, name="{month} {type}")
    done = filing.apply(filing.organize(shelf.root / "Inbox"))
    targets = sorted(move.target for move in done.moves)
    assert list(map(shelf.name, targets)) == [
        f"Millbrook Savings Bank/2024/{month} Statement.txt" for month in (11, 12)
    ]
    assert targets == sorted(os.path.join(one.folder, one.name) for one in trial.matches if one.in_inbox)
    assert [sorted(one.tags) for one in shelf.library.tags.of(*targets)] == [["money", "to check"]] * 2
    filing.undo()
    assert len(names_in(shelf.root / "Inbox")) == 2 and not shelf.library.tags.counts()


def test_a_rule_is_not_sure_of_a_file_that_lacks_its_fact(shelf, filing):
    filing.add_rule("yeast OR oven", shelf.root / "Post/{from}", name="{date}")
    [advice] = filing.suggest(shelf.write("Inbox/cake.txt", paper("Recipes", 1)))
    assert not advice.sure and "sender" in advice.reason and advice.name is None


@pytest.mark.parametrize("rule", [{}, {"name": "../{date}"}, {"name": "{sender}"}, {"folder": "Post/{month}"}])
def test_a_bad_rule_is_refused(shelf, rule):
    with pytest.raises(MinerError):
        shelf.library.filing.add_rule("bill", **rule)


def test_files_that_moved_before_a_stop_have_their_tags(shelf, filing):
    def stop_at_the_second(now):
        if now.phase == "filing" and now.done:
            raise CancelledError("Stopped.")

    filing.add_rule("type:statement", shelf.root / "Kept", tags=["money"])
    with pytest.raises(CancelledError):
        filing.apply(filing.organize(shelf.root / "Inbox"), stop_at_the_second)
    (moved,) = names_in(shelf.root / "Kept")
    assert shelf.found("tag:money") == [f"Kept/{moved}"]
    filing.undo()
    assert not shelf.library.tags.counts()


def test_a_rule_follows_a_corrected_fact(shelf, filing):
    path = shelf.root / "Inbox/8f3a31143713.txt"
    filing.add_rule("total:987654", shelf.root / "Kept")
    for total, rule in (("987654.00", "total:987654"), ("12.00", None)):
        shelf.library.facts.correct(path, {"total": total})
        assert filing.suggest(path)[0].suggestions[0].rule == rule
