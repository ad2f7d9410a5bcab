from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_miner.features.documents.entities.extraction import extract
from desktop_miner.values.documents import Event, Relation

MONDAY = date(2025, 3, 3)


def values(text, kind, language="en"):
    return [entity.value for entity in extract(text, language, MONDAY)[0] if entity.type == kind]


def event(text, language="en", title=""):
    return extract(text, language, MONDAY, title)[2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Due 5 March 2024, paid March 6th, 2024.", ["2024-03-05", "2024-03-06"]),
        ("On the 1st of Feb. 2024 and 2024-02-02T10:00", ["2024-02-01", "2024-02-02"]),
        ("From 29-Oct-93 to 14.02.2024", ["1993-10-29", "2024-02-14"]),
        ("Am 3. März 2024, le 1er août 2024, 2024年5月6日", ["2024-03-03", "2024-08-01", "2024-05-06"]),
        ("Since June 2019", ["2019-06"]),
        ("Come on Dec. 30 or April 2.", ["2024-12-30", "2025-04-02"]),
        ("Come on Tuesday 30 December.", ["2025-12-30"]),
        ("Come on Saturday 30 December.", ["--12-30"]),
        ("Sent 01/02/2024.", [None]),
        ("Sent 01/02/2024, due 25/02/2024.", ["2024-02-01", "2024-02-25"]),
        ("Sent 01/02/2024, due 02/25/2024.", ["2024-01-02", "2024-02-25"]),
        ("All 20 may march 5 miles; 31 February 2024; version 1.2.3; 10.11.12.13; 3 days ago", []),
    ],
)
def test_dates(text, expected):
    assert values(text, "date") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Heure : 18h - 19h30, ou à 9h, durée 2h", ["18:00", "19:30", "09:00"]),
        ("at 3:30 pm, 9 a.m. or 12am", ["15:30", "09:00", "00:00"]),
        ("from 2-4 pm", ["14:00", "16:00"]),
        ("11:30 to 1 p.m.", ["11:30", "13:00"]),
        ("by noon, um 18.30 Uhr, à 14h30, at 07:15", ["12:00", "18:30", "14:30", "07:15"]),
        ("John 3:16 says so; it costs 3.30; pages 2-4; I am 5 amps", []),
    ],
)
def test_times(text, expected):
    assert values(text, "time") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("£1,200.50, or 1.200,50 € or CHF 1'200.50", ["1200.50 GBP", "1200.50 EUR", "1200.50 CHF"]),
        ("$4.5 million and €1.234bn and 30k USD", ["4500000 $", "1234000000 EUR", "30000 USD"]),
        ("It is $1,200. Or 12 euros. A refund of -£5.", ["1200 $", "12 EUR", "-5 GBP"]),
        ("Item 3 $20 each", ["20 $"]),
        ("4.5 thousand people ran 100 m", []),
    ],
)
def test_amounts(text, expected):
    assert values(text, "amount") == expected


def test_names_and_their_counts():
    text = (
        "Yesterday Mrs Adaeze Nwosu met Bill Baker and J. R. van der Merwe in New York. Nwosu said that Acme Tools Ltd "
        "and the Bank of England had left Lake Bled and Tiverton, Devon. The Annual Report is late."
    )
    found = {(entity.type, entity.value): entity.count for entity in extract(text, "en")[0]}
    assert found == {
        ("person", "Adaeze Nwosu"): 2,
        ("person", "Bill Baker"): 1,
        ("person", "J. R. van der Merwe"): 1,
        ("organisation", "Acme Tools Ltd"): 1,
        ("organisation", "Bank of England"): 1,
        **{("place", name): 1 for name in ("New York", "Lake Bled", "Tiverton", "Devon")},
    }


def test_german_nouns_are_not_taken_for_names():
    text = "Die Firma Müller GmbH schickt Herrn Schulze die Rechnung nach Berlin. Vielen Dank für Ihren Auftrag."
    assert values(text, "person", "de") == ["Schulze"]
    assert values(text, "place", "de") == ["Berlin"]
    assert values(text, "organisation", "de")[0].endswith("Müller GmbH")


def test_addresses():
    text = "Write to 12 Mill Lane\nCambridge CB2 1RX, 500 Oak St., Springfield, IL 62701, Hauptstraße 5, 10115 Berlin"
    assert values(text + " or Kim@Example.org.", "email") == ["kim@example.org"]
    assert values(text, "address") == [
        "12 Mill Lane, Cambridge CB2 1RX",
        "500 Oak St., Springfield, IL 62701",
        "Hauptstraße 5, 10115 Berlin",
    ]


def test_abbreviations():
    text = (
        "We fit a hidden Markov\nmodel (HMM) for the Automobile Association of America (AAA). VAT (value added tax) "
        "is due (see above), as is deoxyribonucleic acid (DNA) in the table (IV)."
    )
    found = {entity.text: entity.value for entity in extract(text, "en")[0] if entity.type == "abbreviation"}
    assert found == {
        "HMM": "hidden Markov model",
        "AAA": "Automobile Association of America",
        "VAT": "value added tax",
        "DNA": "deoxyribonucleic acid",
    }


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("Anna Nwosu, chief executive of Acme Ltd, spoke.", "chief executive"),
        ("Anna Nwosu is a senior engineer at Acme Ltd.", "senior engineer"),
        ("Acme Ltd's finance director, Anna Nwosu, spoke.", "finance director"),
        ("Acme Ltd President Anna Nwosu spoke.", "president"),
        ("So said the founder of Acme Ltd, Anna Nwosu.", "founder"),
        ("Regards,\nAnna Nwosu\nSales Manager\nAcme Ltd\n", "sales manager"),
        ("We met Anna Nwosu of Acme Ltd.", None),
    ],
)
def test_relations(text, role):
    assert extract(text, "en")[1] == [Relation("Anna Nwosu", role, "Acme Ltd")]


def test_standing_near_is_no_relation():
    assert extract("Anna Nwosu sued Acme Ltd.", "en")[1] == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "From: Kim Lee\nDate: Mon, 3 Mar 2025 09:12:44 +0000\n\nTitle: Growing Moss\n       on Walls\n"
            "Speaker: Anna Nwosu, Acme Ltd\nWhen: 7 March, 3:30-5:00\nWhere: Room 12 (bring a mug)\n",
            Event("Growing Moss on Walls", "2025-03-07", "15:30", "17:00", "Room 12", "Anna Nwosu"),
        ),
        (
            'Prof. Ivo Brandt will speak on "The Life of Eels" tomorrow. Coffee is at 10:30. The lecture starts at '
            "11 am in the Darwin Lecture Theatre. Contact Mary Jones.",
            Event("The Life of Eels", "2025-03-04", "11:00", None, "Darwin Lecture Theatre", "Prof. Ivo Brandt"),
        ),
        (
            "Spring Concert\n\nSaturday 12 April 2025\n7.30pm\nSt Mary's Church\n",
            Event("Spring Concert", "2025-04-12", "19:30", None, "St Mary's Church", None),
        ),
        (
            "Garden party\n\nYou are invited to our party on Friday from 8 to 11 pm at 12 Mill Lane.",
            Event("Garden party", "2025-03-07", "20:00", "23:00", "12 Mill Lane", None),
        ),
        (
            "The budget meeting is scheduled for March 10, 2025 at 14:00 on Zoom.",
            Event("Budget meeting", "2025-03-10", "14:00", None, "Zoom", None),
        ),
    ],
)
def test_events(text, expected):
    assert event(text) == expected


def test_a_german_invitation():
    found = event("Einladung\nThema: Bienen\nDatum: 7. März 2025\nZeit: 19 Uhr\nOrt: Gemeindesaal\n", "de")
    assert found == Event("Bienen", "2025-03-07", "19:00", None, "Gemeindesaal", None)


@pytest.mark.parametrize(
    "text",
    [
        "Mr Lee rang at 3:30 pm on 5 March 2024 about the invoice.",
        "Minutes of the board meeting\nDate: 5 March 2024\nTime: 10:00\nPlace: Room 4\n",
        "Fuel Stop\nDate: 5 March 2024\nTime: 10:42\nLocation: Leeds\nTotal £40.00",
        "We had a meeting on 5 March 2024 at 2 pm in Room 4 and agreed on nothing.",
        "Subject: lunch\nDate: Tue, 5 Mar 2024 10:42\n\nThanks for the report.",
    ],
)
def test_a_text_that_announces_nothing_has_no_event(text):
    assert event(text) is None


PIECES = "Dr. Anna of the and van A. Ltd Hall Room 12 3:30 pm - May 2024 1/2/24 $ 1,2 ( ) Time: Who: Place: talk ٣ ²"


@given(st.lists(st.tuples(st.sampled_from(PIECES.split()), st.sampled_from([" ", " ", "\n", "", ", "])), max_size=40))
def test_whatever_is_found_stands_in_the_text(pieces):
    text = "".join(word + gap for word, gap in pieces)
    assert all(entity.text in " ".join(text.split()) for entity in extract(text, "en", MONDAY)[0])


def test_the_addressee_is_neither_topic_nor_place():
    head = "Mr Tom Okafor\n3 Pond Road\nLeeds LS1 4AB\n\nDear Mr Okafor,\n"
    found = event(head + "Your appointment with Dr Ana Reyes is on 12 March 2024 at 9.40am.")
    assert (found.topic, found.start, found.location) == ("Appointment with Dr Ana Reyes", "09:40", None)


def test_an_address_that_starts_like_a_salutation_is_no_place():
    head = "Monsieur Tom Okafor\n3 Pond Road\nLeeds LS1 4AB\n\nDear Mr Okafor,\n"
    assert event(head + "Your appointment with Dr Ana Reyes is on 12 March 2024 at 9.40am.").location is None


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Your appointment\nName: Tom Okafor\nDate: 12 March 2025\nTime: 7:30\n", "en", ("2025-03-12", "07:30")),
        ("Appointment\nWho: Tom Okafor\nDate: 12 March 2025\nTime: 3:30\n", "en", ("2025-03-12", "15:30")),
        ("Your table for 4 is booked for Friday 14 March at 7:30.", "en", ("2025-03-14", "19:30")),
        ("Flight XY123 to Nice\nDate: 2 April 2025\nDeparture: 6:15\n", "en", ("2025-04-02", "06:15")),
        (
            "Receipt for your flight\nDate: 1 March 2025\nBooked on 1 March 2025 at 10:02\n"
            "XY123 Leeds to Nice, 2 Apr 18:25 £88.00\n",
            "en",
            ("2025-04-02", "18:25"),
        ),
        ("Ihr Termin ist am 06.03.2025 um 6:45 Uhr.", "de", ("2025-03-06", "06:45")),
        ("Votre réservation du 8 mars 2025 à 20h30 est confirmée.", "fr", ("2025-03-08", "20:30")),
        ("Su cita es el 9 de marzo de 2025 a las 17:10.", "es", ("2025-03-09", "17:10")),
    ],
)
def test_a_booking_has_its_own_day_and_time_and_no_speaker(text, language, expected):
    found = event(text, language)
    assert (found.date, found.start, found.speaker) == (*expected, None)


def test_a_deadline_is_no_event():
    assert event("The offer ends on 9 March 2025 at 5pm. All rights reserved.") is None


def test_companies_on_an_invoice_and_no_labels_as_people():
    text = (
        "Okafor Plumbing\n3 Pond Road\nCardiff Tel: 029 2018 0123\nMr T Brandt\nQuillon\nwww.quillon.example\n"
        "Fontanería Ruiz S.L.\nTulp Fietsen B.V.\n02 ZORVEX QUANDO 12.50\n"
    )
    assert {"Quillon", "Fontanería Ruiz S.L.", "Tulp Fietsen B.V."} <= set(values(text, "organisation"))
    assert values(text, "person") == ["T Brandt"]
    assert values("Okafor Plumbing\n3 Pond Road\nLeeds LS1 4AB\n", "organisation") == ["Okafor Plumbing"]
    assert values("Ines Quarmby\n3 Pond Road\nLeeds LS1 4AB\n", "organisation") == []


@pytest.mark.parametrize(
    ("text", "phones", "references"),
    [
        ("Call +44 (0)20 7946 0018. 3 lines are open.", ["+442079460018"], []),
        ("Tel.: 0761/123456 or (555) 555-0129", ["0761123456", "5555550129"], []),
        ("Paris · 01 99 00 12 34", ["0199001234"], []),
        ("Invoice no. 2024-0117\nCustomer number: 0161 496 0283", [], ["2024-0117", "0161 496 0283"]),
        ("Thank you, and your booking reference is QX4T8M for the trip.", [], ["QX4T8M"]),
        ("Rechnungsnummer: RE-88123", [], ["RE-88123"]),
        ("Call on 05.03.2024 about 1 234 567.00 or ISBN 978-0-306-40615-7", [], []),
    ],
)
def test_telephone_and_reference_numbers(text, phones, references):
    assert (values(text, "phone"), values(text, "reference")) == (phones, references)
