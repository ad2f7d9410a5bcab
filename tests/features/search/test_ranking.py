import math
import os
import zipfile
from collections import Counter

import pytest

from desktop_miner.errors import CancelledError, MinerError
from desktop_miner.model import Place
from tests.shelf import Shelf

FILLER = " ".join(f"filler{number % 977}" for number in range(60_000))
FILES = {
    "Chapter 9.txt": "Snow fell all night.",
    "DO NOT DELETE.txt": "Keys of the shed.",
    "outline.txt": "chapter 9 " * 20,
    "short.txt": "The kiln thermostat failed.",
    "book.txt": f"kiln {FILLER} kiln thermostat manual by Ottoline {FILLER} kiln glaze thermostat",
    "kiln only.txt": "kiln " * 30,
    "steuer.txt": "Der Steuerbescheid ist da, und wir zahlen ihn nicht. Die Server sind bei Müller.",
    "einkommen.txt": "Der Einkommensteuerbescheid ist noch nicht bei uns, und wir warten auf ihn.",
    "mueller.txt": "Dinner is served at the Mueller farm, where old trees die.",
    "copy/one.txt": "A walnut sideboard with brass handles.",
    "copy/two.txt": "A walnut sideboard with brass handles.",
    "cake.txt": "Pecan cake: flour, butter, sugar and eggs.",
    "tart.txt": "Pecan tart: flour, butter, sugar and cream.",
    "tree.txt": "Pecan tree: bark, roots, leaves and timber.",
    "oak.txt": "Oak: bark, roots, leaves, acorns, timber.",
    "router.txt": "Router login\npassword: zebrawood99x",
    "codes.txt": "Send £1,234.56 by e-mail to O'Brien, NW1 6XE, +44 20 7946 0958, ref QX-4471. Don’t use wifi.",
    "loose.txt": "Version 3 of part 11 has 2 faults; getUserName is one.",
    "version.txt": "Now at 3.11.2, to be or not to be shipped.",
    "stops.txt": "be not, to or, be to " * 9,
    "sent.eml": "From: anna@example.org\nDate: Tue, 04 Feb 2014 12:00:00 +0000\nMIME-Version: 1.0\n"
    "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nSee inside.\n--b\n"
    "Content-Disposition: attachment; filename=menu.txt\n\ngnocchi\n--b--\n",
    "escape.txt": "before \x07\x9b quince\n\n\tafter",
}


@pytest.fixture(scope="module")
def shelf(shared_shelf):
    with zipfile.ZipFile(shared_shelf.root / "box.zip", "w") as archive:
        archive.writestr("inner/lease.txt", "The allotment lease ends in May.")
    return shared_shelf.fill(FILES)


def place(shelf, name):
    return Place(str(shelf.root / name))


def test_cosine_is_augmented_tf_idf(tmp_path):
    texts = {
        "1.txt": "plum plum plum fig",
        "2.txt": "fig fig kiwi",
        "3.txt": "kiwi lime " * 300 + "fig",
        "4.txt": "yam",
    }
    holding = Counter(word for text in texts.values() for word in set(text.split()))

    def weights(text):
        counts = Counter(text.split())
        raw = {w: (0.5 + 0.5 * f / max(counts.values())) * math.log(4 / holding[w]) for w, f in counts.items()}
        return {word: weight / math.hypot(*raw.values()) for word, weight in raw.items()}

    shelf, query = Shelf(tmp_path).fill({**texts, "fig.bin": b"\0\1\2"}), "fig fig lime plum"
    for hit in shelf.hits(query, ranker="cosine"):
        document = weights(texts[hit.name]) if hit.name in texts else {}
        assert hit.score == pytest.approx(sum(document.get(w, 0) * x for w, x in weights(query).items()), abs=1e-6)


@pytest.mark.parametrize("query", ["Chapter 9", "chapter 9.TXT", "chapter 9 ext:txt", "DO NOT DELETE"])
def test_an_exact_name_comes_first(shelf, query):
    assert shelf.found(query)[0].lower().startswith(query[:9].lower())


def test_full_matches_come_first_and_short_before_long(shelf):
    hits = shelf.hits("the kiln thermostat")
    assert [(hit.name, hit.missing) for hit in hits] == [
        ("short.txt", []),
        ("book.txt", []),
        ("kiln only.txt", ["thermostat"]),
    ]


def test_other_spellings_and_compounds_come_lower_down(shelf):
    assert shelf.found("Steuerbescheid") == ["steuer.txt", "einkommen.txt"]
    assert set(shelf.found("Mueller")) == set(shelf.found("Müller")) == {"mueller.txt", "steuer.txt"}


@pytest.mark.parametrize(
    "query", ["1234.56", "1234", "email", "OBrien", "NW16XE", "+442079460958", "qx4471", "dont", "wi-fi"]
)
def test_punctuation_may_stand_elsewhere(shelf, query):
    (hit,) = shelf.hits(query, as_text=["email"])
    assert hit.name == "codes.txt" and hit.marks


def test_what_people_paste(shelf):
    assert shelf.found("3.11.2") == ["version.txt"]
    assert shelf.found("getUser") == ["loose.txt"]
    assert shelf.found("to be or not to be")[0] == "version.txt"
    assert (
        shelf.found(str(shelf.root / "copy/two.txt"))[0]
        == shelf.found((shelf.root / "copy/two.txt").as_uri())[0]
        == "copy/two.txt"
    )
    assert shelf.found("gnocchi *.txt") == ["sent.eml"]


def test_an_attachment_has_its_mails_sender_and_date(shelf):
    assert [(hit.member, hit.kind) for hit in shelf.hits("gnocchi from:anna date:2014")] == [("menu.txt", "document")]


def test_sorting_keeps_full_matches_first(shelf):
    assert shelf.found("kiln thermostat", sort="name") == ["book.txt", "short.txt", "kiln only.txt"]


def test_each_document_is_matched_in_its_own_language(shelf):
    assert shelf.found("server") == ["steuer.txt"]
    assert shelf.found("die")[0] == "mueller.txt"


def test_identical_copies_are_one_hit(shelf):
    results = shelf.library.search.find("sideboard")
    assert (results.total, len(results.hits)) == (2, 1)
    assert sorted(map(shelf.name, [results.hits[0].path, *results.hits[0].copies])) == ["copy/one.txt", "copy/two.txt"]


def test_a_snippet_comes_from_the_best_place_in_a_long_text(shelf):
    for query, marked in (
        ("ottoline kiln", ["kiln", "Ottoline"]),
        ('"glaze thermostat"', ["glaze thermostat"]),
        ("ottol*", ["Ottoline"]),
    ):
        hit = next(hit for hit in shelf.hits(query) if hit.name == "book.txt")
        assert [hit.snippet[start:end] for start, end in hit.marks] == marked


def test_a_snippet_is_one_line_without_control_characters(shelf):
    assert shelf.hits("quince")[0].snippet == "before quince after"


def test_secrets_are_masked_and_never_suggested(shelf):
    search = shelf.library.search
    assert "zebra" not in shelf.hits("router")[0].snippet + search.preview(place(shelf, "router.txt")).text
    assert "zebra" in search.preview(place(shelf, "router.txt"), reveal=True).text
    assert (search.complete("zebra"), search.complete("rout")) == ([], ["router"])


def test_the_preview_opens_at_the_match_and_knows_the_other_parts(shelf):
    preview = shelf.library.search.preview(place(shelf, "book.txt"), "kiln ottoline")
    assert [preview.text[start:end] for start, end in preview.marks] == ["kiln", "Ottoline"]
    assert preview.marked_parts == [0, preview.part, preview.parts - 1]
    parts = [shelf.library.search.preview(place(shelf, "book.txt"), part=part).text for part in range(preview.parts)]
    assert "".join(parts) == FILES["book.txt"]


@pytest.mark.parametrize("ranker", ["best", "cosine", "bm25", "lsi"])
def test_the_explanation_adds_up_to_the_score(shelf, ranker):
    hits = shelf.hits("pecan timber", ranker=ranker, explain=True)
    assert hits[0].name in ("tree.txt", "oak.txt")
    assert all(sum(hit.explanation.values()) == pytest.approx(hit.score, abs=1e-4) for hit in hits)


def test_lsi_adds_documents_without_the_word(shelf):
    assert "tree.txt" in shelf.found("acorns", ranker="lsi")
    assert shelf.found("acorns") == ["oak.txt"]


def test_feedback_reorders_and_adds_nothing(shelf):
    assert shelf.found("pecan", like=[place(shelf, "oak.txt")])[0] == "tree.txt"
    assert shelf.found("pecan", unlike=[place(shelf, "cake.txt")]) == ["tree.txt", "tart.txt", "cake.txt"]


def test_opened_files_get_a_boost_that_can_be_erased(shelf):
    before = shelf.found("flour")
    shelf.library.history.opened(place(shelf, before[1]))
    assert shelf.found("flour") == before[::-1]
    shelf.library.history.erase()
    assert shelf.found("flour") == before


def test_similar_takes_any_file(shelf, tmp_path):
    similar = shelf.library.search.similar
    assert [hit.name for hit in similar(shelf.root / "cake.txt").hits] == ["tart.txt", "tree.txt"]
    (tmp_path / "outside.txt").write_text("Acorns and the bark of oaks")
    assert similar(tmp_path / "outside.txt").hits[0].name == "oak.txt"
    with pytest.raises(MinerError, match="no file"):
        similar(tmp_path / "missing.txt")


def test_a_member_opens_as_a_read_only_copy_that_is_removed(shelf):
    copy = shelf.library.search.file_for(shelf.hits("allotment")[0].place)
    closed = 0o277 if os.name == "posix" else 0o222
    assert (copy.name, copy.read_text()[:13], copy.stat().st_mode & closed) == ("lease.txt", "The allotment", 0)
    shelf.library.close()
    assert not copy.exists()


@pytest.mark.parametrize("ranker", ["best", "bm25", "cosine", "lsi"])
def test_a_search_can_be_stopped_at_every_step_and_the_next_is_unharmed(shelf, ranker):
    steps = []
    expected = shelf.hits("pecan butter", ranker=ranker, cancelled=lambda: steps.append(False))
    assert expected
    assert len(steps) > 3
    for step in range(len(steps)):
        with pytest.raises(CancelledError):
            shelf.hits("pecan butter", ranker=ranker, cancelled=iter([*steps[:step], True]).__next__)
        assert shelf.hits("pecan butter", ranker=ranker) == expected
