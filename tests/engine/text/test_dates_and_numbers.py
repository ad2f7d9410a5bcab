from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_miner.engine.readers.dates import printed_date
from desktop_miner.engine.text.dates import find_dates, full_year, parse_date, parse_period, resolve_dates
from desktop_miner.engine.text.numbers import digit_groups, find_amounts, parse_number

quick = settings(max_examples=100, derandomize=True, deadline=None, database=None)
TODAY = date(2025, 6, 1)


def test_a_date_has_its_span_and_every_reading():
    text = "Sent:05/03/2024, due 25/03/2024, paid March 3, 2024, not 31.02.2024"
    assert [(text[each.start : each.end], each.readings(), each.day_first) for each in find_dates(text)] == [
        ("05/03/2024", [date(2024, 3, 5), date(2024, 5, 3)], None),
        ("25/03/2024", [date(2024, 3, 25)], True),
        ("March 3, 2024", [date(2024, 3, 3)], None),
        ("31.02.2024", [], None),
    ]


def test_a_short_year_is_the_same_in_fields_entities_and_series():
    assert [full_year(digits, TODAY) for digits in ("45", "46", "60")] == [2045, 1946, 1960]
    day = date(full_year("60"), 3, 1)
    assert printed_date("Date: 01.03.60").date() == parse_date("01.03.60", "dmy") == day
    assert [value for _, value in resolve_dates("on 01.03.60", None, "en")] == [day.isoformat()]


@quick
@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d-{}-%Y", "{} %d, %Y"]))
def test_every_reader_agrees_on_a_full_date(day, form):
    name = ["Jan", "Februar", "mars", "April", "mayo", "giugno", "juli", "Aug", "Sept", "outubro", "Nov", "Dec"]
    text = day.strftime(form).format(name[day.month - 1])
    assert [each.readings() for each in find_dates(f"on {text} we met")] == [[day]]
    assert printed_date(text).date() == parse_date(text, "dmy") == parse_period(text.lower(), TODAY)[0] == day


@quick
@given(st.lists(st.sampled_from([*"0123/.-, €", "12", "31", "2024", "9999", "may", "٣", "²"])).map("".join))
def test_any_text_is_read_without_an_error(text):
    assert all(0 <= match.start < match.end <= len(text) for match, _ in resolve_dates(text, TODAY, "de"))
    assert all(0 <= amount.start < amount.end <= len(text) for amount in find_amounts(text, "de"))
    assert isinstance(parse_date(text, "ymd"), date | None)
    assert isinstance(parse_number(text, ","), float | None)


@pytest.mark.parametrize(
    ("digits", "mark", "value"),
    [("1,234.50", ".", "1234.50"), ("1 234,50", ",", "1234.50"), ("1,00,000", ".", "100000"), ("٣٤", ".", "34")],
)
def test_amounts_and_cells_agree(digits, mark, value):
    text = f"Pay {digits} € now"
    (amount,) = find_amounts(text, "en")
    assert (text[amount.start : amount.end], amount.value, amount.currency) == (f"{digits} €", Decimal(value), "EUR")
    assert parse_number(digits, mark) == float(value)


def test_digits_group_from_the_right_except_in_a_code():
    assert (digit_groups("1234567"), digit_groups("01234")) == (["1", "234", "567"], ["01234"])


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("15TH MARCH 2024", date(2024, 3, 15)),
        ("MARCH 15TH, 2024", date(2024, 3, 15)),
        ("March 15,2024", date(2024, 3, 15)),
        ("15.März 2024", date(2024, 3, 15)),
        ("15.Mar.2024", date(2024, 3, 15)),
        ("1ER DECEMBRE 2024", date(2024, 12, 1)),
        ("15 fév. 2024", date(2024, 2, 15)),
        ("15 DE MARZO DEL 2024", date(2024, 3, 15)),
        ("15/marzo/2024", date(2024, 3, 15)),
        ("15 ott 2024", date(2024, 10, 15)),
        ("15-mrt-24", date(2024, 3, 15)),
        ("1.º de set. de 2024", date(2024, 9, 1)),
    ],
)
def test_dates_in_capitals_with_short_months_or_without_spaces(text, day):
    assert [each.readings(TODAY) for each in find_dates(text)] == [[day]]


def test_ordinary_words_and_versions_are_no_dates():
    assert not list(resolve_dates("3 out of 5, a 2 set match, sold out 2024, version 10.3.24, 1/Mar", TODAY, "en"))


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("1 234€50", "1234.50 EUR"),
        ("1.234'50 €", "1234.50 EUR"),
        ("1\u2009234,50\u2009€", "1234.50 EUR"),
        ("1.234,-- €", "1234 EUR"),
        ("45,– €", "45 EUR"),
        ("–45,00 €", "-45.00 EUR"),
    ],
)
def test_an_amount_is_read_whole_however_its_cents_are_written(text, amount):
    assert [(each.start, each.end, str(each)) for each in find_amounts(text, "fr")] == [(0, len(text), amount)]
