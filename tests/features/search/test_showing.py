"""What a search marks and suggests, each on a library of its own."""

GERMAN = "Das ist nicht der Garten und die Wiese, aber that ist ein Wort."


def test_a_stop_word_is_marked_only_where_it_is_none(shelf):
    shelf.fill({"a.txt": "That is the garden that we saw", "b.txt": "Another garden", "de.txt": GERMAN})
    marked = {hit.name: [hit.snippet[slice(*mark)] for mark in hit.marks] for hit in shelf.hits("that garden")}
    assert marked == {"a.txt": ["garden"], "b.txt": ["garden"], "de.txt": ["that"]}


def test_a_typo_is_corrected_although_one_document_has_it_too(shelf):
    shelf.fill({f"{number}.txt": f"harbour dues {number}" for number in range(30)} | {"odd.txt": "harbuor"})
    assert shelf.library.search.find("harbuor dues").did_you_mean == "harbour dues"
    assert shelf.library.search.find("harbuor").did_you_mean is None


def test_a_field_that_is_being_typed_changes_nothing(shelf):
    shelf.fill({"a.txt": "harbour", "b.txt": "author"})
    assert shelf.found("harbour author:", typing=True) == ["a.txt"]


def test_a_secret_in_a_subject_is_no_completion(shelf):
    shelf.fill({"a.eml": "From: it@example.org\nSubject: Your password is Okapi7x9 today\n\nWelcome aboard.\n"})
    assert (shelf.library.search.complete("okap"), shelf.library.search.complete("tod")) == ([], ["today"])
