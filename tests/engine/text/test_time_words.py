from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from desktop_miner.engine.text.characters import fold
from desktop_miner.engine.text.time_words import read_time

TODAY = date(2026, 7, 15)


def read(text):
    found = read_time(fold(text).split(), TODAY)
    return found and " ".join(map(str, found))


@pytest.mark.parametrize(
    ("phrases", "expected"),
    [
        (
            "last year|letztes Jahr|l'année dernière|año pasado|l'anno scorso|vorig jaar|ano passado",
            "2025-01-01 2026-01-01",
        ),
        ("march 2024|März 2024|mars 2024|marzo de 2024|maart 2024|março de 2024", "2024-03-01 2024-04-01"),
        ("last summer|letzten Sommer|été dernier|verano pasado|summer last year", "2025-06-01 2025-09-01"),
        ("this summer|cet été|quest'estate", "2026-06-01 2026-09-01"),
        ("winter 2023|inverno 2023", "2023-12-01 2024-03-01"),
        ("3rd of March 2024|3. März 2024", "2024-03-03 2024-03-04"),
        ("two years ago|vor zwei Jahren|il y a deux ans|hace 2 años|2 anni fa", "2024-01-01 2025-01-01"),
        ("yesterday|gestern|ayer", "2026-07-14 2026-07-15"),
        ("last 7 days|letzten 7 Tage", "2026-07-08 2026-07-16"),
        ("july|Juli|juillet", "7"),
        ("winter|hiver", "12 1 2"),
    ],
)
def test_times_are_read_in_each_language(phrases, expected):
    assert {phrase: read(phrase) for phrase in phrases.split("|")} == dict.fromkeys(phrases.split("|"), expected)


@pytest.mark.parametrize("text", ["may", "spring", "estate", "jan", "last", "4417", "31 february 2024", "march bill"])
def test_other_words_name_no_time(text):
    assert read(text) is None


WORDS = "last this ago 0 99 31 2024 1900 year day week month may winter of"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=4))
def test_a_period_always_ends_after_it_starts(words):
    found = read_time(words, TODAY)
    assert not (found and isinstance(found[0], date)) or found[0] < found[1]
