from PySide6.QtWidgets import QDialog, QLabel

from desktop_miner import Library


def test_the_window_says_that_a_backup_was_restored(home, start):
    with Library(home) as library:
        library.history.save("heating", "boiler")
    (home / "user.db").write_bytes(b"")
    with Library(home) as library:
        assert library.history.saved()
    user = start()
    user.wait(lambda: user.window.findChild(QDialog))
    dialog = user.window.findChild(QDialog)
    assert any("restored from its backup" in label.text() for label in dialog.findChildren(QLabel))
    dialog.accept()
