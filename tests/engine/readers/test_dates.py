from datetime import datetime

import pytest

from desktop_miner.engine.readers.dates import printed_date, stated_date


@pytest.mark.parametrize(
    "head",
    [
        "14 March 2023",
        "Tuesday, March 14th, 2023",
        "Köln, den 14.03.2023",
        "Fait à Lyon, le 14 mars 2023",
        "Madrid, 14 de marzo de 2023",
        "Heron Heating\t\t14/03/2023",
        "03/14/2023",
        "2023年3月14日",
        "**Date:** 2023-03-14",
        "Invoice 4471   Date: 14-Mar-2023",
        "Date:\n14 March 2023",
        "Date of birth: 2 May 1961\nDate: 14 March 2023",
        "Born: 2 May 1961\n14 March 2023",
        "We fit and mend boilers of all makes, by day and by night, in town and on the islands too.\n14 March 2023",
        "Due date: 30 April 2023\nInvoice date: 14 March 2023",
        "Due date\tInvoice date\n30 April 2023\t14 March 2023",
        "Ihre Nachricht vom\tDatum\n02.02.2023\t14.03.2023",
        "Ihre Nachricht vom\tDatum\r02.02.2023\t14.03.2023",
        "Date\tNumber\n14 March 2023\t4471",
        "Order date: 20 February 2023\nInvoice date: 14 March 2023",
        "Order date: 14 March 2023",
        "Madame Claire Martin\n3 rue Hugo\n\nLyon, le mardi 14 mars 2023",
        "Patient: Kim Okafor\n\nBonn, den 14.03.23",
        "Date: 14/03/23",
        "Date de facturation : 14/03/2023",
        "Rechnung Nr. 2023-17 vom 14.03.2023",
        "Minutes of the meeting held on Tuesday 14 March 2023 at 7.30pm",
    ],
)
def test_the_date_at_the_head_is_found(head):
    assert printed_date(f"Heron Heating\n{head}\nDear Kim,").date().isoformat() == "2023-03-14"


@pytest.mark.parametrize(
    "head",
    [
        "01/02/2024",
        "Date of birth: 2 May 1961",
        "Birth date: 2 May 1961",
        "Date of birth\n2 May 1961",
        "Date of birth\t2 May 1961",
        "Geburtsdatum: 02.05.1961",
        "Née le 2 mai 1961",
        "Curriculum vitae\nKim Okafor\n2 May 1961",
        "Start date: 2 May 2024",
        "We met on 2 May 2024 at the harbour.",
        "2 May 2024 was a wet day.",
        "The rules are in the notice, dated 2 May 1974, on boilers.",
        "Dear Kim,\nGran wrote this:\n2 May 1961",
        "I found this in an old diary, and thought that you would like it as much as we all did here.\n\n2 May 1961",
        "31 February 2024",
        "1.10.12",
        "Date: 01/02/24",
        "Geburtsdatum\tDatum der Aufnahme\n02.05.61\t03.04.2020",
        "a line\n" * 200 + "2 May 2024",
    ],
)
def test_other_dates_are_not_taken(head):
    assert printed_date(head) is None


@pytest.mark.parametrize("value", ["", "soon", "0101-01-01T00:00:00Z", "1970-01-01T00:00:00Z", "1601-01-01"])
def test_an_unset_clock_gives_no_date(value):
    assert stated_date(value) is None


def test_a_historical_letter_keeps_its_date():
    assert printed_date("Philadelphia, December 8, 1790\n\nGentlemen,") == datetime(1790, 12, 8)
    assert stated_date("1899-12-30T00:00:00") is None
