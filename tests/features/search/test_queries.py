from contextlib import suppress
from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_miner.errors import QueryError
from desktop_miner.model import Place
from tests.shelf import allowed

MAIL = (
    "From: Ada Byrne <ada@example.org>\nTo: leo@example.org\nSubject: Re: piano lessons\n"
    "Date: Tue, 04 Feb 2014 12:00:00 +0000\n\nThe timetable is at https://example.org/plan?week=7 as agreed.\n"
)


@pytest.fixture(scope="module")
def shelf(shared_shelf):
    def write(name, text, year):
        shared_shelf.write(name, text, datetime(year, 6, 15).timestamp() if year else None)

    write("Taxes/2020/a.txt", "The roof repair estimate is signed. Order KX-2210.", 2020)
    write("Taxes/b.md", "Draft: repair the flat roof, and then send an estimate.", 2021)
    write(allowed('My "Old" House/c.txt'), "Roofs and gutters. We believe so. " + "filler " * 3000, 2024)
    write("d.eml", MAIL, 2024)
    write("e QuarterlyBudget7.csv", "month,total\nMay,2210", None)
    write("f.txt", "To be or not to be", 2019)
    shared_shelf.index()
    return shared_shelf


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("roofing", "abc"),
        ('"roof"', "ab"),
        ('"roof repair"', "a"),
        ("“roof repair”", "a"),
        ('"estimate roof"~1', "a"),
        ('"estimate roof"~4', "ab"),
        ('"estimate repair roof"~0', "a"),
        ("roof AND estimate", "ab"),
        ("gutters OR timetable", "cd"),
        ("roof -draft", "ac"),
        ("roof NOT (draft OR gutters)", "a"),
        ("+gutters estimate", "c"),
        ("NOT roof", "def"),
        ("(gutters OR timetable) AND NOT believe", "d"),
        ("gut*", "c"),
        ("beleive~", "c"),
        ("KX-2210", "a"),
        ("to be", "f"),
        ("taxes", "ab"),
        ("tax", "ab"),
        ("budget 7", "de"),
        ("terlybud", "e"),
        ("name:budget", "e"),
        ("name:roof", ""),
        ("title:lesson", "d"),
        ('title:"piano lessons"', "d"),
        ("from:ada@example.org", "d"),
        ("to:ada", ""),
        ("from:(ada OR bob)", "d"),
        ("EXT:.MD", "b"),
        ("ext:md ext:csv", "be"),
        ("roof (ext:md OR ext:csv)", "b"),
        ("roof -ext:md", "ac"),
        ("kind:spreadsheets", "e"),
        ("folder:taxes", "ab"),
        ("folder:Taxes/2020", "a"),
        ("folder:Tax", ""),
        ("size:>10kb", "c"),
        ("size:>0.01 MB", "c"),
        ("size:[1kb to 1mb]", "c"),
        ("modified:2024", "cd"),
        ("modified:[2020 to 2021]", "ab"),
        ("modified:<2020", "f"),
        ("modified:2021-06-15", "b"),
        ("modified:15.06.2021", "b"),
        ("modified:6/15/2021", "b"),
        ('modified:"June 2020"', "a"),
        ("modified:today", "e"),
        ('modified:"last month"', ""),
        ("date:2014", "d"),
        ("https://example.org/plan?week=7", "d"),
        ("Re: piano", "d"),
        ('"timetable', "d"),
        ("timetable)?", "d"),
        ("???", ""),
        ("", "abcdef"),
    ],
)
def test_language(shelf, query, wanted):
    assert "".join(sorted(name.rpartition("/")[2][0] for name in shelf.found(query))) == wanted


@pytest.mark.parametrize(
    "value", ["modified:soon", "date:01/02/2024", "date:2024-13", "size:big", "size:>1,500kb", "kind:thing", "ext:?"]
)
def test_an_unreadable_filter_is_an_error_that_names_it(shelf, value):
    with pytest.raises(QueryError) as raised:
        shelf.found(f"roof {value}")
    assert value in str(raised.value)


def test_yesterday_ends_at_midnight(shelf):
    tomorrow = date.today() + timedelta(1)
    assert shelf.found(f"modified:[yesterday to {tomorrow}]") == ["e QuarterlyBudget7.csv"]
    assert shelf.found("modified:yesterday") == []


PIECES = [
    *'()"~*-+:[] \0é東\udcff',
    " AND ",
    " OR ",
    "NOT ",
    "roof",
    "the",
    "name:",
    "size:",
    "date:",
    "folder:",
    "9",
    "/",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(), st.booleans(), st.data())
def test_no_typed_text_raises(shelf, text, typing, data):
    ranker, search = data.draw(st.sampled_from(["best", "cosine", "bm25", "lsi"])), shelf.library.search
    assert all(completed.startswith(text[:1]) or len(text) <= 41 for completed in search.complete(text))
    try:
        results = search.find(text, typing=typing, ranker=ranker, explain=True)
    except QueryError as error:
        assert ":" in text, error
        return
    assert len(results.hits) == results.total
    assert all(0 <= start < end <= len(hit.snippet) for hit in results.hits for start, end in hit.marks)
    assert search.preview(Place(str(shelf.root / "d.eml")), text, typing=typing).text


@pytest.mark.parametrize("query", ["(" * 60 + "roof", "roof " * 3000, "NOT " * 2000 + "roof", "a OR " * 1900 + "roof"])
def test_huge_queries_are_answered_or_refused(shelf, query):
    with suppress(QueryError):
        assert shelf.library.search.find(query).query == query


def test_the_last_word_is_a_prefix_only_while_typing(shelf):
    assert shelf.found("timeta", typing=True) == ["d.eml"]
    assert shelf.found("timeta ", typing=True) == shelf.found("timeta") == []


def test_suggestions_come_from_the_library(shelf):
    search = shelf.library.search
    assert search.find("flat guttres ext:txt").did_you_mean == "flat gutters ext:txt"
    assert search.find("tiemtabel").did_you_mean == "timetable"
    assert search.find('"guttres"').did_you_mean is None
    assert search.find("gutters").did_you_mean is None
    assert search.complete("roof est") == ["roof estimate"]


def test_each_facet_narrows_to_its_count(shelf):
    facets = shelf.library.search.facets("roof")
    assert {facet.label for facet in facets.folders} == {"Taxes", allowed('My "Old" House')}
    assert [facet.label for facet in facets.dates] == ["2024", "2021", "2020"]
    for facet in facets.kinds + facets.folders + facets.dates:
        assert len(shelf.found(f"roof {facet.filter}")) == facet.count


def test_sorting_scope_and_pages(shelf):
    assert [name[-5:] for name in shelf.found("roof", sort="date")] == ["c.txt", "/b.md", "a.txt"]
    assert [name[-5:] for name in shelf.found("roof", sort="name")] == ["a.txt", "/b.md", "c.txt"]
    assert shelf.found("roof", sort="size")[0].endswith("c.txt")
    assert shelf.found("roof", under=shelf.root / "Taxes/2020") == ["Taxes/2020/a.txt"]
    assert [shelf.found("", limit=1, offset=offset)[0] for offset in range(6)] == shelf.found("")
