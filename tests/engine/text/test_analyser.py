from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_miner.engine.text.characters import LINE_HYPHEN, fold, unaccent
from desktop_miner.engine.text.languages import LANGUAGES, detect, stems, stop_words
from desktop_miner.engine.text.marking import FoldedText, Phrase, Words
from desktop_miner.engine.text.tokens import hyphenated_readings, query_words, spaced, split_name, words


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The ﬁnance OFFICE", "the finance office"),
        ("co\u00adoperative Straße", "cooperative strasse"),
        ("don’t scan_0917", "don t scan 0917"),
        ("Acme™ results¹", "acme results"),
        ("gro\u0308ße ＡＢＣ", "grösse abc"),
        ("İstanbul", "istanbul"),
        ("किराया समझौता", "किराया समझौता"),
        ("发给acme公司", "发给 给 acme 公司 司"),
        ("東京\nで", "東京 京で で"),
        ("ｶﾀｶﾅ", "カタ タカ カナ ナ"),
    ],
)
def test_words(text, wanted):
    assert words(text) == wanted.split()


def test_a_query_may_end_inside_a_run_of_pairs():
    assert query_words("東京で") == ["東京", "京で"]
    assert query_words("京") == ["京"]


def test_accents_go_but_marks_that_spell_stay():
    assert unaccent("crème łódź søren किराया мой ёж") == "creme lodz soren किराया мой еж"


def test_names_split_at_capitals_and_digits():
    assert split_name("TaxReturn2023_HTMLPage").split() == ["Tax", "Return", "2023", "_HTML", "Page"]


def test_a_hyphen_at_a_lines_end_has_two_readings():
    text = f"a part{LINE_HYPHEN}time job"
    assert words(text) == ["a", "parttime", "job"]
    assert hyphenated_readings(text) == [(b"part time", b"a part time job")]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The die was cast in Des Moines, and the man from La Paz was there with them."),
        ("en", "invoice 2023"),
        ("ar", "الكتاب الجديد"),
        ("de", "Die Rechnung für das Haus ist noch nicht bezahlt."),
        ("fr", "Nous avons reçu la facture pour les travaux dans le jardin."),
        ("es", "La factura de los muebles no ha llegado y por eso estamos esperando."),
        ("ru", "Мы не получили счёт, но он уже был отправлен."),
        ("pl", "Faktura nie została zapłacona, ale jest już w drodze do nas."),
        ("el", "Το τιμολόγιο για το σπίτι δεν είναι έτοιμο και θα αργήσει."),
    ],
)
def test_language(language, text):
    assert detect(Counter(spaced(text).split())) == language


def test_every_language_has_stop_words_and_a_stemmer():
    assert all(len(stop_words(language)) > 10 and stems(["test"], language)[0] for language in LANGUAGES)
    assert stems(["häuser", "haus"], "de") == ["haus", "haus"]


@given(st.text())
def test_words_are_safe_for_the_inverted_index(text):
    assert all(word and not set(word) & set('"*() \0\\') for word in map(unaccent, words(text)) if word)


@given(st.text(), st.text(), st.sampled_from(["Straße", "ﬁnal", "Müller", "co\u00adop", "plain"]))
def test_a_mark_covers_the_word_as_it_was_written(before, after, word):
    text = f"{before} {word} {after}"
    folded = FoldedText(text)
    for marker in (Words([fold(word)]), Phrase([fold(word)])):
        assert word in [text[slice(*span)] for span in marker.find(folded)]


def test_marks_in_unspaced_text():
    folded = FoldedText("请把合同发给acme公司")
    assert Words(["acme"]).find(folded) == [(6, 10)]
    assert Phrase(query_words("合同发")).find(folded) == [(2, 5)]
