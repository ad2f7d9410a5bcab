from desktop_miner.gui.files.hit_model import badges
from tests.fake_model import turn_on_meaning


def test_related_hits_say_so_and_are_counted(start, own_files, library):
    own_files({"card.txt": "The dentist is on Monday.", "bill.txt": "A filling in one molar.", "soup.txt": "Lentils"})
    turn_on_meaning(library)
    user = start()
    assert user.search("dentist") == ["card.txt", "bill.txt"]
    user.wait_to_see("2 results, 1 by meaning")
    assert [list(badges(hit)) for hit in user.page.files.rows.hits] == [[], ["Related by meaning"]]
    first, second = (user.page.files.visualRect(user.page.files.rows.index(row)) for row in (0, 1))
    assert first.top() == 0 and second.top() > first.bottom() + 10, "a heading stands between them"


def test_a_report_is_on_the_results_that_are_shown(start, own_files, library):
    own_files({"card.txt": "The dentist is on Monday.", "bill.txt": "A filling in one molar.", "soup.txt": "Lentils"})
    turn_on_meaning(library)
    user = start()
    for query, files in (("dentist", 2), ("lenti", 1)):
        assert len(user.search(query)) == files
        stats = library.reports.stats(user.page.searcher.request.selection)
        assert stats.files == library.search.find(stats.query).total == files
