def test_a_large_file_of_no_known_format_is_not_hashed_and_its_move_is_seen(shelf):
    shelf.fill({"server.bak": b"\0\0\1\2" * 1_500_000, "notes.bak": "almond"})
    with shelf.library._space.reading() as index:
        hashed = [bool(index.catalog.file(str(shelf.root / name)).hash) for name in ("server.bak", "notes.bak")]
    assert hashed == [False, True]
    (shelf.root / "server.bak").rename(shelf.root / "old.bak")
    assert shelf.index() == {"moved": 1, "unchanged": 1}
