import json


def test_a_secret_in_a_note_is_masked_in_results_and_exports(shelf, tmp_path):
    path = shelf.write("portal.txt", "The wombat portal")
    shelf.index()
    shelf.run("tag", path, "--note", "Password: Bl4ckbirdZ73")
    (hit,) = json.loads(shelf.run("search", "wombat", "--json")[1])["hits"]
    assert hit["note"] == "Password: " + "•" * 12
    assert shelf.run("export", "wombat", "--to", tmp_path / "list.csv")[0] == 0
    assert "Password: •" in (tmp_path / "list.csv").read_text(encoding="utf-8")
    assert "Bl4ckbirdZ73" in shelf.run("tag", path, "--json")[1]


def test_undoing_an_export_names_the_file(shelf, tmp_path):
    shelf.write("portal.txt", "The wombat portal")
    shelf.index()
    shelf.run("export", "wombat", "--to", tmp_path / "list.csv")
    assert shelf.run("undo")[1].endswith(f"Now in the trash:\n{tmp_path / 'list.csv'}\n")
