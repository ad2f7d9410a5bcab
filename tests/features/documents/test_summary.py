from desktop_miner.features.documents.keyphrases import key_phrases
from desktop_miner.features.documents.summary import summarize

HIVE = [
    "The bees left the hive in May because the hive had grown too small for the colony.",
    "A van went past the gate.",
    "The keeper caught the bees and gave the colony a larger hive near the orchard.",
    "The keeper caught the bees and gave the colony a larger hive near the old orchard.",
    "Honey sold at the market for nine pounds a jar.",
]


def even(stems):
    return dict.fromkeys(stems, 1.0)


def summary(text, length, query=""):
    return [sentence for _, sentence in summarize([(text, "en")], length, even, query)]


def test_a_summary_is_on_the_subject_in_order_and_without_repeats():
    assert summary(" ".join(HIVE), 2) == [HIVE[0], HIVE[2]]
    assert len(summary(" ".join(HIVE), 99)) == 4


def test_a_query_draws_its_sentence_in():
    assert summary(" ".join(HIVE), 1, "honey") == [HIVE[4]]


def test_slides_give_their_lines_and_figures_give_nothing():
    assert summary("Hive plans\n\n- Build a larger hive\n- Paint it\n- Move the hive to the orchard", 1)[0].count(
        "hive"
    )
    assert summary("12 13 14\n15 16 17", 3) == []


def test_a_set_is_summarized_by_what_its_documents_share():
    texts = [HIVE[0], "Tax forms are due. Tax forms are long. Tax forms cost time. " * 9, HIVE[2]]
    assert [number for number, _ in summarize([(text, "en") for text in texts], 2, even)] == [0, 2]


def test_variants_merge_into_the_dictionary_form():
    text = (
        "Solar Panels\n\nWe fitted solar panels in Leeds. Each solar-panel feeds two storage batteries. "
        "The storage batteries quickly charge. A heat pump (HP) runs at night, and the HP is quiet."
    )
    phrases = key_phrases(text, "en", 10, even)
    assert set(phrases[:3]) == {"solar panel", "storage battery", "heat pump"}
    assert "Leeds" in phrases
    assert not {"HP", "solar-panel", "panel", "quickly", "fitted"} & set(phrases)


def test_what_the_whole_library_says_counts_for_less():
    text = "We discussed the council tax and the slate roof."
    rare_roof = key_phrases(text, "en", 1, lambda stems: {stem: 5 if stem == "roof" else 1 for stem in stems})
    rare_tax = key_phrases(text, "en", 1, lambda stems: {stem: 5 if stem == "tax" else 1 for stem in stems})
    assert (rare_roof, rare_tax) == (["slate roof"], ["council tax"])


def test_other_languages_get_recurring_runs_of_words():
    french = "La pompe thermique est en panne. Nous avons une pompe thermique dans la cave."
    assert key_phrases(french, "fr", 1, even) == ["pompe thermique"]
    german = "Gestern kam die Rechnung für die Heizung. Leider ist die Heizung noch kalt."
    assert key_phrases(german, "de", 5, even) == ["Heizung", "Rechnung"]


def test_a_letter_is_summarized_without_its_head_and_farewell():
    body = "the colony was moved to the orchard on Monday."
    assert summary(f"Hill Farm Honey\n3 Pond Road\nDear Mr. Okafor,\n{body}\nKind regards\nSam Reyes", 3) == [body]


def test_a_sentence_about_copyright_stays_and_a_notice_goes():
    about = "The copyright in the photographs stays with the photographer."
    assert summary(f"{about} Copyright 2024 by the studio and its partners.", 5) == [about]


def test_a_phrase_keeps_an_everyday_adjective():
    text = "New York is far. We flew to New York with a first aid kit. Pay it from the current account."
    assert {"New York", "first aid kit", "current account"} <= set(key_phrases(text, "en", 10, even))
