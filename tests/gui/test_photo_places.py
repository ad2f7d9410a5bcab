from tests.features.search.test_places import photo


def test_a_place_is_a_chip_and_a_detail(start, library, tmp_path):
    (album := tmp_path / "Album").mkdir()
    (album / "tower.jpg").write_bytes(photo(48.8584, 2.2945))
    (album / "walls.jpg").write_bytes(photo(53.96, -1.08))
    library.index(album)
    user = start()
    assert len(user.search("kind:picture")) == 2
    user.click("Place: Paris (1)")
    user.wait(lambda: user.names() == ["tower.jpg"])
    user.select("tower.jpg")
    user.click("Details")
    user.wait_to_see("Paris, Île-de-France, France")
