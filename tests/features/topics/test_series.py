from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_miner.errors import MinerError
from desktop_miner.features.topics.series_csv import parse_series, read_series
from desktop_miner.values.trends import Reading

DAYS = [date(2023, 12, 28), date(2024, 1, 2), date(2024, 2, 13)]


def read(text, encoding="utf-8", **options):
    return parse_series(text.encode(encoding), Reading(**options))


def table(dates, values):
    return "Date;Spent\n" + "".join(f"{day};{value}\n" for day, value in zip(dates, values, strict=True))


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_titles_totals_and_any_separator(separator, encoding):
    rows = [["Café spending"], ["2024-05-01", "4471"], [], ["Date", "Note", "Spent"]]
    rows += [[str(day), "lunch", f'"{at},5"'] for at, day in reversed(list(enumerate(DAYS)))] + [["Total", "", "4"]]
    series = read("\r\n".join(map(separator.join, rows)), encoding)
    assert (series.name, series.dates, series.values) == ("Spent", DAYS, [0.5, 1.5, 2.5])
    assert series.notes == ["Skipped with no date: line 8."]


@pytest.mark.parametrize(
    "form",
    ["%d.%m.%Y", "%d/%m/%y", "%m/%d/%Y", "%Y%m%d", "%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y", "%Y-%m-%dT09:30:00Z"],
)
def test_date_spellings(form):
    assert read(table([day.strftime(form) for day in DAYS], "123")).dates == DAYS


@pytest.mark.parametrize(
    "dates",
    [
        ["2023-10", "2024-01", "2024-04"],
        ["Oct-23", "Jan-24", "Apr-24"],
        ["Q4 2023", "2024Q1", "2024-Q2"],
        ["1. Oktober 2023", "1er janvier 2024", "1 de abril de 2024"],
        ["45200", "45292", "45383"],
        ["01/10/2023", "01/01/2024", "01/04/2024"],
    ],
)
def test_periods_start_on_their_first_day(dates):
    order = "dmy" if "/" in dates[0] else None
    assert read(table(dates, "123"), dates=order).dates == [date(2023, 10, 1), date(2024, 1, 1), date(2024, 4, 1)]


@pytest.mark.parametrize(
    "values",
    [
        ["1.234,50 €", "-3", "7,5"],
        ["$1,234.50", "($3)", "7:30"],
        ["1\u00a0234,5", "−3", "7,5 h"],
        ["1'234.5", "3-", "７.５"],
        ["1.2345k", "3 DR", "75e-1"],
    ],
)
def test_number_spellings(values):
    assert read(table(DAYS, values)).values == pytest.approx([1234.5, -3, 7.5])


def test_what_could_be_read_two_ways_is_asked_about():
    text = table(["01/02/2024", "01/03/2024", "01/04/2024"], ["1.234", "2", "3"])
    with pytest.raises(MinerError, match="Line 2.*01/02/2024.*--dates dmy or mdy"):
        read(text)
    with pytest.raises(MinerError, match="Line 2.*1.234.*--decimal"):
        read(text, dates="mdy")
    series = read(text, dates="mdy", decimal="comma")
    assert (series.dates[0], series.values[0]) == (date(2024, 1, 2), 1234)


def test_the_first_of_each_month_is_told_by_its_spacing():
    series = read(table(["01/11/2023", "01/12/2023", "01/01/2024", "01/02/2024"], "1234"))
    assert series.dates[0] == date(2023, 11, 1) and "evenly" in series.notes[0]


def test_the_column_is_chosen_by_its_heading_unless_it_is_named():
    text = "No,Date,Open,Close\n" + "".join(f"{at},{day},1{at},2{at}\n" for at, day in enumerate(DAYS))
    assert read(text).values == [20, 21, 22] and "also has No, Open" in read(text).notes[0]
    assert read(text, column="open").values == read(text, column="3").values == [10, 11, 12]
    with pytest.raises(MinerError, match="No, Open, Close"):
        read(text, column="Volume")


def test_year_and_month_in_two_columns():
    assert read("Year,Month,Hours\n2023,12,5\n2024,1,6\n2024,2,7").dates[1:] == [date(2024, 1, 1), date(2024, 2, 1)]


def test_repeats_and_gaps_are_told():
    text = table([date(2023, 1, 1), DAYS[0], *DAYS], ["n/a", 1, 3, 5, 7])
    assert read(text).values == [4, 5, 7] and len(read(text).notes) == 2
    assert read(text.replace("Spent", "Price")).values[0] == 2 and read(text, repeats="last").values[0] == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No line has a date"),
        ("PK\x03\x04", "workbook"),
        (table(DAYS[:2], "12"), "three days"),
        (table(DAYS, ["about 1", 2, 3]), "Line 2: 'about 1' is not a number"),
        (table(DAYS, ["1,5", "2.5", 3]), "Line 3.*decimal mark"),
        (table([*DAYS, "2024-02-30"], "1234"), "Line 5.*not a date"),
        (table(["13/01/2024", "01/14/2024", "15/01/2024"], "123"), "Line 3.*another order"),
        (table(DAYS, ["1,5"] * 3).replace(";", ","), "too many cells"),
    ],
)
def test_a_fault_is_named(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(MinerError, match=cause):
        read_series(str(tmp_path / "a.csv"), Reading())


_CELLS = ["2024-01-02", "3/4/05", "2020", "45000", "1,5", "2.5", "", "x", "Year", "Month", "Mar", "9" * 30, "²", '"']


@given(st.lists(st.lists(st.sampled_from(_CELLS) | st.text(max_size=4), max_size=4), max_size=7), st.sampled_from(",;"))
def test_any_table_is_read_in_order_or_refused_in_words(rows, separator):
    with suppress(MinerError):
        series = read("\n".join(map(separator.join, rows)))
        assert series.dates == sorted(set(series.dates)) and len(series.values) == len(series.dates)


@pytest.mark.parametrize("amount", ["CHF 1’219.50", "Fr. 1219.50", "£1219.50", "1219,50 €"])
def test_a_sign_in_the_windows_encoding_is_all_that_is_not_ascii(amount):
    days = [date(2024, 1, day) for day in range(1, 29)]
    assert read(table(days, [amount] * 28), "cp1252").values == [1219.5] * 28


@pytest.mark.parametrize("sign", "—‑▼ー")
def test_a_sign_that_may_be_a_minus_is_never_dropped(sign):
    with pytest.raises(MinerError, match="Line 3.*not a number"):
        read(table(DAYS, ["4", f"{sign}5", "6"]))
