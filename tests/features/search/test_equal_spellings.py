"""What is equal to a person is equal to search, and is marked."""

import pytest

from tests.shelf import Shelf

# Each is a file's only text, after a word that is the same in all.
GROUPS = [
    ["48213", "٤٨٢١٣", "۴۸۲۱۳", "४८२१३", "๔๘๒๑๓", "４８２１３"],
    ["長崎と青森", "⻑崎と⻘森"],
    ["神戸の高速", "神⼾の⾼速"],
    ["کتاب‌های", "كتابهاي"],
    ["مدرسة", "مدرسه", "ﻣﺪﺭﺳﺔ"],
    ["GB33BUKB20201555555555", "GB33 BUKB 2020 1555 5555 55", "GB33 BUKB 202015 55555555"],
    ["+44 20 7946 0958", "020 7946 0958", "(020) 79460958", "02079460958", "+442079460958", "+44 (0)20 7946 0958"],
    ["06 12 34 56 78", "0612345678", "+33 6 12 34 56 78", "0033612345678"],
    ["0000731", "731", "0731"],
    ["KD0064462", "KD64462", "KD-64462", "0064462", "64462"],
    ["POL 000 812 377", "POL000812377", "POL-812377"],
    ["DE 811907980", "DE811907980"],
    ["RE-2031-00917", "RE2031/917"],
    ["312.4", "312.40", "312,40"],
    ["9,871.5", "9871.50", "9 871,50"],
    ["1.7.2029", "01.07.2029"],
    ["C++", "c++", "Ｃ＋＋"],
    ["C#", "c#", "C♯"],
]
OTHERS = {
    "vitamin.txt": "Vitamin C, and count++ in a loop",
    "standard.txt": "C++17 and 熟悉F#开发",
    "whole.txt": "31240 parts, 312 boxes on 4 shelves, at 1.50",
    "time.txt": "at 19:88, in room 07, on A9 paper, order XY-5581",
    "year.txt": "in 1988, order AB-5581, 1,050 of them",
}


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    shelf = Shelf(tmp_path_factory.mktemp("spellings"))
    for group, spellings in zip("abcdefghijklmnopqrstuvwxyz", GROUPS, strict=False):
        for letter, spelling in zip("abcdefgh", spellings, strict=False):
            shelf.write(f"z{group}{letter}.txt", f"Reference {spelling} follows")
    for name, text in OTHERS.items():
        shelf.write(name, text)
    shelf.index()
    yield shelf.library.search
    shelf.library.close()


def complete_hits(search, query):
    return [hit for hit in search.find(query, limit=100).hits if not hit.missing]


def texts(search, query):
    return {
        search.preview(hit.place, reveal=True).text.removeprefix("Reference ").removesuffix(" follows")
        for hit in complete_hits(search, query)
    }


@pytest.mark.parametrize(("query", "spellings"), [(query, group) for group in GROUPS for query in group])
def test_each_spelling_finds_and_marks_all_others(search, query, spellings):
    assert texts(search, query) - {OTHERS["standard.txt"]} == set(spellings)
    for hit in complete_hits(search, query):
        shown = search.preview(hit.place, query)
        for text, marks in ((hit.snippet, hit.marks), (shown.text, shown.marks)):
            if hit.name not in OTHERS:
                assert marks and marks[-1][1] == text.index(" follows") and marks[0][0] >= len("Reference ")


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("C", {"vitamin.txt"}),
        ("count", {"vitamin.txt"}),
        ("F#", {"standard.txt"}),
        ("1988", {"year.txt"}),
        ("1,050", {"year.txt"}),
        ("AB-5581", {"year.txt"}),
        ("AB5581", {"year.txt"}),
        ('"0000731"', {"zia.txt"}),
        ('"GB33 BUKB 2020 1555 5555 55"', {"zfa.txt", "zfb.txt", "zfc.txt"}),
        ("reference GB33 BUKB 2020 1555 5555 55 follows", {"zfa.txt", "zfb.txt", "zfc.txt"}),
    ],
)
def test_other_numbers_and_letters_stay_apart(search, query, names):
    assert {hit.name for hit in complete_hits(search, query)} == names


def test_a_short_number_is_not_found_in_dates_or_paper_sizes(search):
    assert "time.txt" not in {hit.name for query in ("7", "9") for hit in complete_hits(search, query)}


def test_the_typed_spelling_comes_before_one_with_another_prefix(search):
    names = [hit.name for hit in search.find("64462").hits]
    assert names.index("zje.txt") < names.index("zjd.txt") < names.index("zjb.txt")
