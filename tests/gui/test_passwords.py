from tests.engine.readers.locked_samples import locked_pdf


def test_a_locked_file_is_unlocked_in_the_preview_and_locked_again(start, library, tmp_path, keyring):
    (tmp_path / "Bank").mkdir()
    (tmp_path / "Bank/statement.pdf").write_bytes(locked_pdf("Your overdraft", "sesame"))
    library.index(tmp_path / "Bank")
    user = start()
    user.search("statement")
    user.select("statement.pdf")
    user.click("Enter password…")
    user.wait_to_see("enters the index")
    user.type("barley")
    user.press("Return")
    user.wait_to_see("does not open statement.pdf")
    with user.qtbot.waitSignal(user.preview.page_view.drawn, timeout=30_000):
        user.type("sesame")
        user.press("Return")
    assert library.search.find("overdraft").total == 1

    user.context.go_to("Library", "Not read")
    user.click("Remove Password 1")
    user.click("Remove")
    user.wait(lambda: not list(keyring.iterdir()))
    assert library.search.find('"overdraft"').total == 0
    user.click("Enter password…")
    user.wait_to_see("Password for statement.pdf")
