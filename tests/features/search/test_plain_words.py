"""Queries as people ask them: passages, understood words, corrections, series and answers."""

import json
from datetime import date, datetime

import pytest

from desktop_miner.errors import QueryError

YEAR = date.today().year
FILLER = " ".join(f"filler{number % 977}" for number in range(9000))


def bill(year, item="Peat briquettes"):
    return (
        f"Fernhollow Fuels Ltd\n3 Wharf Lane\nLudlow SY8 1AA\n\nInvoice\nDate: 14 March {year}\n\n"
        f"{item}, delivered and stacked  {year % 100}.50\nTotal £{year % 100}.50\n"
        "Thank you for your custom. Goods remain ours until they are paid for. Keep them dry and away from heat.\n"
    )


FILES = {
    "scattered.txt": f"{'canoe ' * 9}{FILLER} {'mooring ' * 9}{FILLER} {'permit ' * 9}",
    "together.txt": f"{FILLER} A canoe needs a mooring permit. {FILLER}",
    "slip.txt": "Mooring permit, berth 12.",
    "rare.txt": f"{FILLER} ZX90817 {FILLER}",
    f"Heating/fuel {YEAR - 4}.txt": bill(YEAR - 4),
    f"Heating/fuel {YEAR - 3}.txt": bill(YEAR - 3, "Kindling"),
    "Heating/a.txt": bill(YEAR - 2),
    "Downloads/b.txt": bill(YEAR - 1),
    "review.txt": "Fernhollow sells good briquettes, says my neighbour.",
    "walk.txt": "A morning walk, and another morning swim.",
    "tide.txt": "Morning tide.",
    "stock.csv": "item,count\nbriquettes,12\n",
    "ines.eml": "From: Ines Brandt <ines@example.org>\nSubject: Regatta\n\nThe regatta is on.\n",
    "tom.eml": "From: tom@example.org\nSubject: Regatta, regatta\n\nInes says that the regatta is on.\n",
    "studio.txt": "Studio lease\n2 May 2021\n"
    + "The tenant keeps the rooms clean and tells the owner of any damage.\n" * 6
    + "The term runs from 1 June 2021 to 31 May 2033.\n"
    + "Bicycles are left in the yard, and never in the hall or on the stairs.\n" * 6
    + "Guests may stay for 12 nights.\n"
    + "The owner looks after the roof, the drains and the outside walls.\n" * 6
    + "The deposit is £1,450.00.\n",
    "zelt.txt": "Garantie für das Zelt\nDatum: 02.05.2021\n"
    + "Wir danken Ihnen für den Kauf und wünschen Ihnen viel Freude auf der Reise.\n" * 6
    + "Sie gilt bis 01.05.2033.\n",
}


@pytest.fixture(scope="module")
def shelf(shared_shelf):
    shared_shelf.write("july.txt", "Regatta results", datetime(YEAR - 6, 7, 9).timestamp())
    return shared_shelf.fill(FILES)


def understood(shelf, query, **options):
    return [(one.words, one.filter) for one in shelf.library.search.find(query, **options).understood]


def test_words_that_stand_together_beat_scattered_ones(shelf):
    found = shelf.found("canoe mooring permit")
    assert found[-1] == "scattered.txt" and set(found[:2]) == {"slip.txt", "together.txt"}
    assert {hit.name: hit.missing for hit in shelf.hits("canoe mooring permit")}["slip.txt"] == ["canoe"]


def test_a_rare_word_wins_even_in_a_book(shelf):
    assert shelf.found("zx90817 stacked")[0] == "rare.txt"


@pytest.mark.parametrize("time", [f"march {YEAR - 2}", f"vom März {YEAR - 2}", "two years ago", f"{YEAR - 2}-03"])
def test_a_time_lifts_and_excludes_nothing(shelf, time):
    hits = shelf.hits(f"briquettes {time}")
    assert (hits[0].name, hits[0].missing) == ("a.txt", [])
    assert {shelf.name(hit.path) for hit in hits} >= set(shelf.found("briquettes"))


def test_a_paper_of_another_time_lacks_the_whole_phrase(shelf):
    assert shelf.hits("briquettes two years ago")[-1].missing == ["two years ago"]


def test_a_month_alone_is_of_any_year(shelf):
    assert shelf.found("regatta juillet")[0] == "july.txt"
    assert shelf.found("month:july") == shelf.found("month:6,7") == ["july.txt"]
    with pytest.raises(QueryError, match="month:13"):
        shelf.found("month:13")


@pytest.mark.parametrize("kind", ["spreadsheet", "excel file", "hoja de cálculo"])
def test_a_kind_lifts_and_alone_lists_its_files(shelf, kind):
    assert shelf.found(f"briquettes {kind}")[0] == shelf.found(kind)[0] == "stock.csv"
    assert understood(shelf, f"briquettes {kind}") == [(kind, "kind:spreadsheet")]


def test_senders_and_types_are_understood(shelf):
    assert shelf.found("mail from Ines regatta")[0] == "ines.eml"
    assert understood(shelf, "Rechnungen von Fernhollow") == [
        ("Rechnungen", "type:invoice"),
        ("von Fernhollow", "from:Fernhollow"),
    ]
    assert shelf.found("Fernhollow facture")[0] == "Downloads/b.txt"


def test_each_understood_filter_can_be_searched_and_counts_agree(shelf):
    search, query = shelf.library.search, "invoices from Fernhollow Fuels last year"
    results = search.find(query)
    assert shelf.found(" ".join(one.filter for one in results.understood)) == ["Downloads/b.txt"]
    assert sum(facet.count for facet in search.facets(query).kinds) == results.total


def test_words_can_be_kept_as_text_and_other_rankers_understand_nothing(shelf):
    assert understood(shelf, "briquettes Spreadsheet", as_text=["spreadsheet"]) == []
    assert understood(shelf, "briquettes spreadsheet", ranker="bm25") == []
    assert shelf.found("brikettes", as_text=["brikettes"]) == []


def test_an_unknown_word_is_corrected_but_not_in_quotes_or_a_number(shelf):
    results = shelf.library.search.find("regata results")
    assert (results.corrected, results.did_you_mean, results.hits[0].name) == (True, "regatta results", "july.txt")
    assert shelf.found('"regata"') == shelf.found("ZX90818") == []


def test_a_correction_fits_the_other_words(shelf):
    corrections = [shelf.library.search.find(f"moorning {other}").did_you_mean for other in ("berth", "tide")]
    assert corrections == ["mooring berth", "morning tide"]


def test_the_newest_of_a_series_comes_first_even_if_it_is_not_filed_yet(shelf):
    assert shelf.found("heating invoice")[:2] == ["Downloads/b.txt", "Heating/a.txt"]
    assert shelf.found("kindling invoice")[0] == f"Heating/fuel {YEAR - 3}.txt"
    assert shelf.found(f"heating invoice {YEAR - 4}")[0] == f"Heating/fuel {YEAR - 4}.txt"


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("when does the studio lease end?", "31 May 2033"),
        ("how much is the studio deposit", "£1,450.00"),
        ("how long is the studio lease", "31 May 2033"),
        ("how many nights may studio guests stay", "12 nights"),
        ("wann endet die Garantie für das Zelt", "01.05.2033"),
    ],
)
def test_the_snippet_answers_in_the_documents_own_words(shelf, question, answer):
    hit = shelf.hits(question)[0]
    assert answer in hit.snippet and hit.missing == []
    assert all(piece.strip() in " ".join(FILES[hit.name].split()) for piece in hit.snippet.split("…"))
    assert all(hit.snippet[start:end].lower() in question.lower() for start, end in hit.marks)


def test_the_command_says_what_it_understood_and_corrected(shelf):
    output = shelf.run("search", "regata", "mail")[1]
    assert "Understood: mail (kind:mail)" in output and "Showing results for: regatta mail" in output
    answer = json.loads(shelf.run("search", "regatta", "mail", "july", "--as-text", "july", "--json")[1])
    assert answer["understood"] == [{"words": "mail", "filter": "kind:mail", "label": "Mail"}]
