import csv
import json
from datetime import date, timedelta

import pytest

from desktop_miner.errors import QueryError
from desktop_miner.features.reports.purchases import Evidence, purchases
from desktop_miner.values.facts import Facts, Money
from desktop_miner.values.reports import SPENDING_PARTS, Selection
from tests.bills import bill, mail
from tests.shelf import Shelf

SOON = date.today() + timedelta(10)


def paper(type, day, reference=None, issuer="Acme Ltd", total="30.00 EUR", is_mail=False, text=0):
    return text, is_mail, Facts(day and f"2024-{day}", issuer, type, Money(*total.split()), None, reference)


@pytest.mark.parametrize(
    ("papers", "expected"),
    [
        ([paper("invoice", "03-01"), paper("receipt", "03-09"), paper("order", "02-25")], 1),
        ([paper("invoice", "03-01"), paper("reminder", "04-20"), paper("reminder", "05-20")], 1),
        ([paper("invoice", "03-01", "A-1"), paper("receipt", "03-02", "A1", issuer="Payfriend")], 1),
        ([paper("invoice", "03-01"), paper("invoice", "03-02", issuer="Acme Billing", is_mail=True)], 1),
        ([paper("invoice", "03-01", "A-1"), paper("invoice", "03-01", None, total="30.00")], 1),
        ([paper("receipt", None, issuer=None, text=7), paper("receipt", None, issuer=None, text=7)], 1),
        ([paper("receipt", None, issuer=None), paper("receipt", None, issuer=None)], 2),
        ([paper("invoice", "03-01", "A-1"), paper("invoice", "03-01", "A-2")], 2),
        ([paper("invoice", "03-01"), paper("receipt", "03-02", issuer="Borealis")], 2),
        ([paper("invoice", "03-01"), paper("receipt", "03-01", total="30.00 GBP")], 2),
        ([paper("invoice", "03-01"), paper("receipt", "09-01")], 2),
        ([paper("receipt", day, is_mail=True, text=7) for day in ("03-01", "04-01", "04-01")], 2),
        # A monthly bill, whose reference is the number of the account.
        (
            [
                paper(type, f"{m:02}-{d}", "K-7")
                for m in range(1, 13)
                for type, d in (("invoice", "01"), ("receipt", 20))
            ],
            12,
        ),
    ],
)
def test_the_papers_of_one_purchase_count_once(papers, expected):
    evidence = [Evidence(number, number, *one) for number, one in enumerate(papers, 1)]
    assert len(purchases(evidence)) == len(purchases(reversed(evidence))) == expected


@pytest.mark.parametrize(
    ("second", "lines", "expected"),
    [
        ("b.md", "16:40\nLatte", 2),
        ("b.txt", "9:05\nMuffin", 2),
        ("b.txt", "09:05\nLatle", 1),
        ("b.txt", "9:05\nLatte COPY", 1),
    ],
)
def test_two_receipts_of_one_day_are_told_apart_by_their_time_or_their_items(tmp_path, second, lines, expected):
    receipt = "Corner Cafe Ltd\n\nReceipt\nOpen 07:00 to 18:00\nDate: 5 March 2024\n{}\nTotal paid £3.50\n"
    with (
        Shelf(tmp_path).fill({"a.txt": receipt.format("9:05\nLatte"), second: receipt.format(lines)}).library as library
    ):
        assert library.reports.spending().totals[0].purchases == expected


@pytest.fixture(scope="module")
def shelf(shared_shelf):
    water = bill("Riverside Water Ltd", "Invoice", "5 March 2023", "£120.10", "W-1001")
    files = {
        "water.txt": water,
        "water copy.txt": water,
        "water paid.txt": bill("Riverside Water Ltd", "Receipt", "9 March 2023", "£120.10", "R-77"),
        "water later.txt": bill("Riverside Water Ltd", "Invoice", "5 March 2024", "£80.20", "W-1002", SOON),
        "roof.txt": bill("Slate Roofing Ltd", "Invoice", "2 May 2024", "£300.00", "S-41", SOON),
        "roof paid.txt": bill("Slate Roofing Ltd", "Receipt", "4 May 2024", "£300.00", "S-41"),
        "hotel.eml": mail("Seeblick Hotel", bill("Seeblick Hotel GmbH", "Invoice", "1 June 2024", "€210.00", "H-900")),
        "quote.txt": bill("Slate Roofing Ltd", "Quotation", "1 April 2024", "£900.00", "Q-3"),
        "credit.txt": bill("Slate Roofing Ltd", "Credit note", "1 July 2024", "£15.00", "C-3"),
        "shop.txt": bill("Fern Garden Ltd", "Receipt", "3 August 2024", "£9.70", "G-12"),
        "my invoice.txt": "Quill Tutoring Ltd\n14 Alder Road\nLeeds LS6 2QT\n\nInvoice\nTotal due £500.00",
    }
    shared_shelf.fill(files).library.facts.correct(shared_shelf.root / "shop.txt", {"from": "=SUM(A1) <b>"})
    return shared_shelf


@pytest.fixture
def library(shelf):
    return shelf.library


def sums(rows):
    return [(row.name, str(row.total)) for row in rows]


def test_sums_keep_currencies_apart_and_leave_out_what_was_not_spent(library):
    spending = library.reports.spending()
    assert sums(spending.totals) == [(None, "495.00 GBP"), (None, "210.00 EUR")]
    assert sums(spending.years) == [("2023", "120.10 GBP"), ("2024", "374.90 GBP"), ("2024", "210.00 EUR")]
    assert sums(spending.senders)[:2] == [("Slate Roofing Ltd", "285.00 GBP"), ("Riverside Water Ltd", "200.30 GBP")]
    assert sums(spending.types)[:2] == [("invoice", "500.30 GBP"), ("receipt", "9.70 GBP")]
    assert sum(spending.not_counted.values()) == 2
    assert spending.totals[0].purchases == 4
    assert spending.not_counted["quote"] == spending.not_counted["own-invoice"] == 1
    assert sums(library.reports.spending(Selection(query="from:riverside")).totals) == [(None, "200.30 GBP")]


def test_a_credit_note_is_subtracted_from_a_selection_and_alone_is_no_spending(library):
    roof = library.search.places("name:(roof OR credit) -type:receipt")
    assert list(map(str, library.actions.tally(roof).totals)) == ["285.00 GBP"]
    alone = library.reports.spending(Selection(query="type:credit-note"))
    assert (alone.totals, alone.not_counted) == ([], {"refund": 1})


def test_a_tax_paper_counts_only_with_a_day_to_pay_by():
    taxes = (Facts(type="tax", total=Money("90.00", "EUR"), due=due) for due in ("2024-05-01", None))
    assert [Evidence(1, 1, 0, False, facts).is_spent for facts in taxes] == [True, False]


def test_a_bill_is_due_until_its_receipt_is_there_and_each_row_finds_its_paper(library):
    spending = library.reports.spending()
    assert [(paper.name, paper.due) for paper in spending.due] == [("water later.txt", SOON.isoformat())]
    for one in spending.papers:
        assert (one.path, one.member) in [(hit.path, hit.member) for hit in library.search.find(one.query).hits]


def test_exports_tell_of_money_only_when_asked_and_names_stay_text(shelf, tmp_path):
    for ending in ("csv", "html"):
        assert shelf.run("stats", "--by", ",".join(SPENDING_PARTS), "--export", tmp_path / f"spent.{ending}")[0] == 0
    rows = list(csv.DictReader((tmp_path / "spent.csv").read_text("utf-8-sig").splitlines()))
    assert ("from", "'=SUM(A1) <b>", "9.70", "GBP") in [
        (r["breakdown"], r["name"], r["amount"], r["currency"]) for r in rows
    ]
    assert not any(cell.startswith("=") for row in rows for cell in row.values())
    page = (tmp_path / "spent.html").read_text("utf-8")
    assert "£200.30" in page and "<b>" not in page
    shelf.run("stats", "--export", tmp_path / "files.html")
    assert "£" not in (tmp_path / "files.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("type:quote", {"quote.txt"}),
        ("type:Angebote type:credit-note", {"quote.txt", "credit.txt"}),
        ("total:>300", {"quote.txt", "my invoice.txt"}),
        ("total:>=300 -type:invoice", {"quote.txt", "roof paid.txt"}),
        ("total:80,20", {"water later.txt"}),
        ("total:80", {"water later.txt"}),
        ("total:[9.70 to 80.20]", {"shop.txt", "water later.txt", "credit.txt"}),
        ("total:>0eur", {"bill.txt"}),
        ("total:<£10", {"shop.txt"}),
        ('due:"next 30 days"', {"water later.txt", "roof.txt"}),
        ("due:<today", set()),
        ("from:roof* type:receipt", {"roof paid.txt"}),
        ('from:"slate roofing" type:quote', {"quote.txt"}),
        ("from:roof", set()),
        ('issuer:"riverside water ltd" date:2024', {"water later.txt"}),
        ("issuer:riverside", set()),
    ],
)
def test_filters_on_facts(library, query, names):
    assert {hit.name for hit in library.search.find(query).hits} == names


@pytest.mark.parametrize("query", ["type:pdf", "total:lots", "total:[5eur to 9gbp]", "total:9..5", "due:someday"])
def test_a_value_that_cannot_be_read_is_an_error(library, query):
    with pytest.raises(QueryError, match="Cannot understand"):
        library.search.find(query)


def test_the_command_line_prints_facts_and_sums(shelf):
    def run(*arguments):
        return json.loads(shelf.run(*arguments, "--json")[1])

    (hit,) = run("search", "type:quote")["hits"]
    assert (hit["from"], hit["type"], hit["total"]) == (
        "Slate Roofing Ltd",
        "quote",
        {"amount": "900.00", "currency": "GBP"},
    )
    first = run("stats", "--by", "from,type")["spending"]["senders"][0]
    assert first == {"from": "Slate Roofing Ltd", "total": {"amount": "285.00", "currency": "GBP"}, "purchases": 1}
