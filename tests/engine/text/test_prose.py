import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_miner.engine.text import tagging
from desktop_miner.engine.text.prose import prose
from desktop_miner.engine.text.sentences import paragraphs, sentences

BODY = [
    "Dr. Lee opened the sluice at 4.30 on Jan. 5 and the Severn Estuary flooded the lower meadow within the hour.",
    "Nobody was hurt.",
    "The Environment Agency has promised a new wall for the meadow, e.g. of clay, before the next winter comes.",
]


@pytest.mark.parametrize("width", [38, 60, 72, 1000])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_sentences_are_the_same_at_any_wrapping(width, newline):
    assert sentences(newline.join(["Flood", *textwrap.wrap(" ".join(BODY), width)])) == ["Flood", *BODY]


def test_items_rows_and_greetings_stand_alone():
    text = "Dear Kim,\nPlease bring:\n- a spade\n- two sacks\n\nName\tAge\nKim\t40"
    assert paragraphs(text) == ["Dear Kim,", "Please bring:", "- a spade", "- two sacks", "Name Age", "Kim 40"]


def test_a_printers_hyphen_and_a_break_in_chinese_leave_no_trace():
    assert sentences("The insur\ufffeance pays.") == ["The insurance pays."]
    assert sentences("今天下雨，\n我们在家。明天晴。") == ["今天下雨，我们在家。", "明天晴。"]


@given(st.text(st.sampled_from('aB .?\n\t-1"(é'), max_size=200))
def test_splitting_loses_no_character(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_an_endless_paragraph_is_split_like_a_short_one():
    assert sentences(" ".join(BODY * 300)) == BODY * 300


def test_running_heads_go_and_a_sentence_runs_across_pages():
    bodies = ["The river rose and", "flooded the meadow.", "A wall is planned."]
    pages = [f"Flood report, all sites.\n{body}\nPage {number} of 3" for number, body in enumerate(bodies, 1)]
    assert sentences(prose(pages)) == ["The river rose and flooded the meadow.", "A wall is planned."]


def test_references_go_but_an_appendix_stays():
    text = (
        "Contents\nReferences\n"
        + "Walls hold water. " * 60
        + "\nReferences\nLee, K. On walls. 1999.\nAppendix A\nClay."
    )
    own = prose([text])
    assert "On walls" not in own
    assert own.count("Walls hold water.") == 60
    assert own.endswith("Clay.")


@pytest.mark.parametrize(
    "rest",
    [
        "On Mon, 3 Mar 2025, Kim <kim@example.org> wrote:\n> The boiler is old.\n> Replace it.",
        "On Mon, 3 Mar 2025 at 10:00, Kim wrote:\nThe boiler is old. Replace it.",
        "-----Original Message-----\nFrom: Kim\nSent: Monday\n\nThe boiler is old.",
        "From: Kim\nSent: Monday\nSubject: Heat\n\nThe boiler is old.",
        "-- \nKim Lee\nBoilers for all",
    ],
)
def test_quoted_mail_and_signatures_go(rest):
    assert prose([f"I will call the plumber today.\n\n{rest}"]).strip() == "I will call the plumber today."


def test_a_mail_that_is_only_passed_on_is_about_what_it_passes_on():
    text = "FYI\n\n---------- Forwarded message ----------\nFrom: Kim\nSubject: Heat\n\nThe boiler is very old."
    assert prose([text]).strip() == "The boiler is very old."


def test_neighbours_correct_a_tag():
    tags = dict(zip(*tagging.tag("We plan the transfer of frozen zorbles."), strict=True))
    assert [tags[word] for word in ("plan", "transfer", "frozen", "zorbles")] == ["VB", "NN", "JJ", "NNS"]


def test_singulars():
    plurals = "policies boxes houses movies analyses children matrices leaves series statistics CPUs zorbles"
    singulars = "policy box house movie analysis child matrix leaf series statistics CPU zorble"
    assert [tagging.singular(word) for word in plurals.split()] == singulars.split()


def test_nouns_are_told_from_other_words():
    assert tagging.are_nouns(["boiler", "london", "quickly", "wrote", "green"]) == [True, True, False, False, False]


def test_textblob_still_has_its_lexicon_in_the_place_and_format_that_we_read():
    lexicon = tagging.lexicon()
    assert len(lexicon) > 90_000
    assert [lexicon[word] for word in ("the", "London", "houses", "quickly")] == ["DT", "NNP", "NNS", "RB"]
