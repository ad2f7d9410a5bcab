"""The user's own names and addresses, and small print, are found from the library alone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_miner.engine.recurring import stored
from desktop_miner.engine.recurring.learning import Sample, learn
from desktop_miner.engine.workspace import Workspace

# The user's lines, and the pattern of a sender's.
POST = {
    "en": ("Mrs Ines Quarmby\n14 Teasel Walk\nBath BA2 4QP", "{n} Mill Road\nLeeds LS{n} 1AA"),
    "us": ("Ines Quarmby\n1400 Teasel Ave\nDayton, OH 45402", "{n}0 Main St\nAustin, TX 7870{n}"),
    "de": ("Frau Ines Quarmby\nTeaselweg 14\n50667 Köln", "Ringstraße {n}\n50667 Köln"),
    "fr": ("Mme Ines Quarmby\n14, rue Teasel\n69003 Lyon", "{n} avenue Foch, 7501{n} Paris"),
    "nl": ("Mevr. Ines Quarmby\nTeasellaan 14\n3511 AB Utrecht", "Kade {n}\n101{n} XZ Amsterdam"),
    "es": ("Sra. Ines Quarmby\nCalle Teasel, 14\n28013 Madrid", "Avenida del Mar {n}\n4600{n} Valencia"),
    "pt": ("Ines Quarmby\nRua Teasel 14\n1100-148 Lisboa", "Rua Nova {n}\n400{n}-100 Porto"),
    "pl": ("Ines Quarmby\nul. Teasel 14/3\n00-950 Warszawa", "ul. Długa {n}\n31-14{n} Kraków"),
}
SUBJECTS = ["boiler valve", "piano tuning", "roof slates", "garden hedge", "bicycle chain"]
FOOTER = "Complaints go to the ombudsman within eight weeks."


def letters(country="en"):
    own, theirs = POST[country]
    return [
        f"Firm {'ABCDE'[n]}\n{theirs.format(n=n + 1)}\n{own}\nYour {subject} invoice\n"
        f"We finished the {subject} on day {copy}, and the {subject} is sound.\n{FOOTER}"
        for n, subject in enumerate(SUBJECTS)
        for copy in range(6 if n == 0 else 2)
    ]


@pytest.mark.parametrize("country", POST)
def test_the_addressee_is_the_user_and_the_commonest_sender_is_not(country):
    texts = letters(country)
    found = learn([Sample(text) for text in texts])
    assert found.names == ["Ines Quarmby"] and len(found.addresses) == 1
    assert found.is_own("MRS I. QUARMBY") and not found.is_own("Quarmby Roofing") and not found.is_own("Firm A")
    rest = found.without(texts[0])
    assert "Firm A" in rest and "We finished the boiler valve" in rest
    assert not any(word in rest for word in ("Quarmby", "Teasel", "ombudsman"))
    assert texts[0][found.opening(texts[0]) :].startswith("Your boiler valve invoice")


def test_a_name_that_ends_in_a_stop_is_no_small_print():
    texts = [f"Fir Tree Tools Inc.\nLost it?\n{text}" for text in letters()]
    assert learn([Sample(text) for text in texts]).without(texts[0]).split()[:5] == [
        "Fir",
        "Tree",
        "Tools",
        "Inc.",
        "Firm",
    ]


def test_one_sender_is_too_few_to_tell_who_the_user_is():
    assert learn([Sample(text) for text in letters()[:6]]).names == []


def test_drafts_keep_their_shared_sentences():
    shared = "The otter lives beside clean rivers. It feeds on eels at night. Its holt is lined with reeds.\n"
    drafts = [f"{shared}Draft {number}" for number in range(5)]
    assert learn([Sample(text) for text in drafts]).without(drafts[0]) == drafts[0]


def test_mail_gives_the_name_and_the_disclaimer_but_not_quoted_text():
    quoted = "\n\n-----Original Message-----\nShall we all meet at the old mill?"
    mails = [
        Sample(
            f"I will bring the {thing} along.\n{FOOTER} {FOOTER}{quoted}",
            f"{n}@x.example",
            "Ines Quarmby <i@q.example>",
        )
        for n, thing in enumerate(SUBJECTS)
    ]
    found = learn(mails)
    assert found.names == ["Ines Quarmby"]
    assert "ombudsman" not in found.without(mails[0].text) and "old mill" in found.without(mails[0].text)


def test_a_namesake_stays_and_so_does_a_sentence_that_is_quoted():
    found = learn([Sample(text) for text in letters()])
    assert "Ines Arrimadas" in found.without("A speech by Ines Arrimadas on the budget")
    sentence = "The estate passes to Ines Quarmby in full."
    assert found.without(sentence, in_sentences=False) == sentence and "Quarmby" not in found.without(sentence)


@given(st.lists(st.sampled_from([*letters()[0].split("\n"), "\n", ", ", "\t", " ", "12345 ", "é", "。"])).map("".join))
def test_spans_are_ordered_and_inside_the_text(text):
    found = learn([Sample(text) for text in letters()])
    edges = [edge for span in found.spans(text) for edge in span]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in [*edges, found.opening(text)])


def test_it_is_searchable_but_never_a_label_phrase_or_topic(shelf):
    shelf.fill({f"{number}.txt": text for number, text in enumerate(letters())})
    library, path = shelf.library, shelf.root / "0.txt"
    assert len(shelf.found("teasel ombudsman")) == len(letters())
    shown = [
        *library.documents.keywords(path).keywords,
        *(sentence.text for sentence in library.documents.summarize(path).sentences),
        *(term for cluster in library.clusters.find(k=1).clusters for term in cluster.terms),
        *(word.word for topic in library.topics.find(k=2).topics for word in topic.words),
    ]
    said = " ".join(shown).lower()
    assert "boiler" in said and not any(word in said for word in ("quarmby", "teasel", "ombudsman"))


def test_a_snippet_opens_with_it_only_if_that_is_all_that_matched(shelf):
    shelf.fill({f"{number}.txt": text for number, text in enumerate(letters())})
    for query in ("ext:txt", "invoice", "quarmby invoice"):
        assert all(hit.snippet.startswith("…Your ") for hit in shelf.hits(query))
    assert all("Teasel" in hit.snippet for hit in shelf.hits("teasel"))


def test_a_bills_snippet_skips_the_addresses_after_its_sender(shelf):
    bills = [text.replace("Firm A", "Hearth Plumbing Ltd") + "\nTotal due £80.00" for text in letters()]
    shelf.fill({f"{number}.txt": text for number, text in enumerate(bills)})
    hits = shelf.hits("hearth")
    assert hits and all("boiler valve" in hit.snippet and "Teasel" not in hit.snippet for hit in hits)
    assert all(hit.snippet[slice(*hit.marks[0])] == "Hearth" for hit in hits)


def test_it_follows_the_library_and_is_erased_with_its_files(shelf):
    shelf.fill({"note.txt": "Buy some more milk and eggs today."})
    shelf.fill({f"post/{number}.txt": text for number, text in enumerate(letters())})
    space = Workspace(shelf.home)
    with space.reading() as index:
        assert stored.known(index).names == ["Ines Quarmby"]
    space.close()
    for path in (shelf.root / "post").iterdir():
        path.unlink()
    shelf.index()
    assert shelf.traces_of("Quarmby") == shelf.traces_of("ombudsman") == []
