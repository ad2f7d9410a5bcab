from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_miner.engine.facts.file_names import date_in_name
from desktop_miner.engine.facts.reading import Paper, read_paper
from desktop_miner.engine.facts.senders import issuer_key, sender_name
from desktop_miner.engine.facts.settling import Context
from desktop_miner.engine.facts.types import TYPE_WORDS, type_named
from desktop_miner.values.facts import TYPES

_TEXT = Path(__file__).with_name("papers.txt").read_text(encoding="utf-8")
PAPERS = [part.replace("»", "\t").split("\n", 1) for part in _TEXT.split("\n== ")[1:]]


def facts_of(text, language="en"):
    clues = read_paper(Paper(text, language))
    return Context([clues]).settle(clues)


def as_line(facts):
    values = (facts.type, facts.issuer, facts.date, facts.total, facts.due, facts.reference)
    return " | ".join(str(value or "-") for value in values)


@pytest.mark.parametrize(("expected", "text"), PAPERS, ids=[head[:40] for head, _ in PAPERS])
def test_a_paper_gives_its_facts(expected, text):
    assert as_line(facts_of(text, expected[:2])) == expected[5:]


@pytest.mark.parametrize(("expected", "text"), PAPERS[::3], ids=[head[:40] for head, _ in PAPERS[::3]])
def test_line_ends_and_odd_spaces_change_nothing(expected, text):
    odd = text.replace("\n", " \r\n\r\n").replace(" €", "\xa0€")
    assert facts_of(odd, expected[:2]) == facts_of(text, expected[:2])


@settings(max_examples=150)
@given(st.lists(st.sampled_from(_TEXT.splitlines()) | st.text("19/.,-: \t€$AaéTtotal&(", max_size=25), max_size=25))
def test_any_mix_of_lines_is_read(lines):
    facts = facts_of("\n".join(lines).replace("»", "\t"))
    assert facts.type in (None, *TYPES[1:])
    assert not (facts.due and facts.date) or facts.due >= facts.date


def test_a_card_number_is_no_reference():
    facts = facts_of("Corner Shop\n1 High Street\nReceipt\nReference: 4111 1111 1111 1111\nTotal £3.00")
    assert (facts.issuer, facts.reference) == ("Corner Shop", None)


def test_a_long_text_is_read_only_if_it_starts_as_a_paper():
    body = "The committee went on to weigh the matter at some length, as it had done before.\n" * 400
    assert facts_of(f"Mill & Co Ltd\nInvoice 12\n{body}Total £90.00").total.amount == "90.00"
    assert facts_of(f"A history of mills\n{body}Total £90.00").total is None


@pytest.mark.parametrize(
    ("name", "days"),
    [
        ("IMG-20240305-WA0001.jpg", ["2024-03-05"]),
        ("PXL_20231224_181500123.jpg", ["2023-12-24"]),
        ("Screenshot 2022-07-01 at 10.15.00.png", ["2022-07-01"]),
        ("Miete 05.03.2024.pdf", ["2024-03-05"]),
        ("Minutes_5_March_2024.docx", ["2024-03-05"]),
        ("bill 05-03-2024.pdf", ["2024-03-05", "2024-05-03"]),
        ("Statement 2024-11.pdf", []),
        ("order 8820240305.pdf", []),
        ("20241345.pdf", []),
    ],
)
def test_the_date_in_a_name(name, days):
    assert date_in_name(name) == days


def test_spellings_of_one_name_share_a_key():
    assert len(set(map(issuer_key, ["Müller & Söhne GmbH", "MULLER UND SOHNE", "Müller & Söhne GmbH & Co. KG"]))) == 1
    assert issuer_key("Vale Water") != issuer_key("Vale Energy")


def test_a_senders_name():
    assert sender_name('"Kite Studio (no-reply)" <a@kite.example>') == "Kite Studio"
    assert sender_name("kim@example.org") == "kim@example.org"


def test_every_type_has_words_and_plurals_name_it():
    assert set(TYPE_WORDS) == set(TYPES[1:])
    assert {type_named(word) for word in ("Rechnungen", "invoices", "fatture", "Facturas", "bills")} == {"invoice"}
    assert (type_named("policies"), type_named("garden")) == ("policy", None)


@pytest.mark.parametrize(
    "written", ["15.3.24", "15\u201103\u20112024", "\u200e15/\u200e03/\u200e2024", "15.\u200903.2024"]
)
def test_a_labelled_date_may_be_short_or_hold_invisible_marks(written):
    assert facts_of(f"Mill & Co Ltd\nInvoice\nDate: {written}\nTotal £90.00").date == "2024-03-15"


@pytest.mark.parametrize(
    ("row", "currency"),
    [
        ("Total (3 items) £45.00", "GBP"),
        ("Total £45.00 M", "GBP"),
        ("Totaal €\t45,-", "EUR"),
        ("Total Fr. 45.-", "CHF"),
        ("Totale da pagare euro 45,00", "EUR"),
    ],
)
def test_ways_to_print_a_total(row, currency):
    total = facts_of(f"Mill & Co Ltd\nInvoice\n{row}").total
    assert (total.amount, total.currency) == ("45.00", currency)


@pytest.mark.parametrize(
    "name", ["Rechnung-15.03.2024.pdf", "Scan15-03-2024.pdf", "Miete 15. Ma\u0308rz 2024.pdf", "Rechnung 15.03.2024"]
)
def test_a_date_in_a_name_may_touch_a_word_or_end_the_name(name):
    assert date_in_name(name) == ["2024-03-15"]


@pytest.mark.parametrize(
    ("terms", "due"),
    [
        ("Der Versand erfolgt innerhalb von 3 Tagen.", None),
        ("Die Versicherung kann innerhalb von 14 Tagen widerrufen werden.", None),
        ("Wij versturen uw bestelling binnen 2 dagen, zie pagina 2", None),
        ("Return the goods within 14 days and we will refund what you paid.", None),
        ("Zahlbar innerhalb von 8 Tagen mit 2% Skonto, innerhalb von 14 Tagen netto.", "2024-03-29"),
        ("Zahlungsziel: 14 Tage", "2024-03-29"),
        ("Betalingstermijn: 14 dagen", "2024-03-29"),
        ("Paiement sous 14 jours", "2024-03-29"),
        ("Règlement à 14 jours", "2024-03-29"),
        ("Da versare entro 14 giorni", "2024-03-29"),
        ("Due within 14 days", "2024-03-29"),
    ],
)
def test_only_terms_of_payment_give_a_due_date(terms, due):
    assert facts_of(f"Mill & Co Ltd\nInvoice\nDate: 15.03.2024\nTotal £90.00\n{terms}").due == due
