"""What understood words do to the results of a query that has no other words."""

from tests.bills import bill


def test_papers_of_the_type_asked_for_come_before_those_that_mention_it(shelf):
    receipt = bill("Fern Garden Ltd", "Cash sale", "3 August 2024", "£9.70", "G-12")
    invoice = bill("Slate Roofing Ltd", "Invoice", "2 May 2024", "£300.00", "S-41")
    shelf.fill({"a.txt": invoice + "\nWe will send you a receipt for your tax return.", "b.txt": receipt})
    assert shelf.found("receipts 2024") == ["b.txt", "a.txt"]
    assert shelf.found("receipts roofing")[0] == "a.txt"


def test_the_preposition_before_a_time_finds_nothing_on_its_own(shelf):
    shelf.fill({"a.txt": "Regata 2019", "b.txt": "Rio de Janeiro"})
    assert shelf.found("regata de 2019") == ["a.txt"]


def test_a_short_word_is_not_respelt_by_two_letters(shelf):
    search = shelf.fill({"a.txt": "A basket of marmalade"}).library.search
    assert [search.find(word).did_you_mean for word in ("ballet", "baskit", "marmelode")] == [
        None,
        "basket",
        "marmalade",
    ]
